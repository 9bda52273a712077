"""Pairs with their agreed annotations, and their open suggestions."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.review.shapes import ReviewSpan
from annotation.review import workbench
from mcgnn.core.jsonl import term_of
from termbank import taxonomy
from termbank.annotations import annotation_of
from termbank.api.conventions import IdFilter, OpenEndedPagination
from termbank.db import search
from termbank.models import Pair, Split
from termbank.models.corpus import STATES
from termbank.people import access


class PairSerializer(serializers.ModelSerializer[Pair]):
    terms = serializers.SerializerMethodField(help_text="What people have decided.")

    class Meta:
        model = Pair
        fields = ["id", "key", "corpus", "document", "zh", "en", "state", "split", "revision", "terms"]
        read_only_fields = fields

    @cached_property
    def categories(self) -> taxonomy.Taxonomy:
        return taxonomy.load()

    @extend_schema_field(ReviewSpan(many=True))
    def get_terms(self, pair: Pair) -> list[dict[str, Any]]:
        return [term_of(span) for span in annotation_of(pair.revision, self.categories).spans]


class PairFilter(FilterSet):
    corpus = IdFilter()
    document = IdFilter()
    key = CharFilter(strip=False, help_text="The id that files know it by.")
    state = ChoiceFilter(choices=STATES)
    split = ChoiceFilter(choices=Split.choices)
    text = CharFilter(method="containing", max_length=200, help_text="On either side.")

    def containing(self, pairs: QuerySet[Pair], name: str, text: str) -> QuerySet[Pair]:
        return search.pairs_containing(pairs, text)


class Pairs(viewsets.ReadOnlyModelViewSet[Pair]):
    """The sentence pairs of your corpora, in reading order."""

    queryset = Pair.objects.none()
    serializer_class = PairSerializer
    filterset_class = PairFilter
    pagination_class = OpenEndedPagination

    @staticmethod
    def rows(pair_ids: list[int]) -> QuerySet[Pair]:
        return Pair.stored.filter(pk__in=pair_ids).select_related("revision").defer("search_text", "extra")

    def get_queryset(self) -> QuerySet[Pair]:
        mine = Pair.objects.filter(corpus__in=access.corpora_of(access.user_of(self.request)))
        return mine.select_related("revision", "document").order_by("corpus_id", "position")

    @extend_schema(responses=ReviewSpan(many=True))
    @action(detail=True, pagination_class=None, filterset_class=None)
    def suggestions(self, request: Request, pk: str) -> Response:
        """The suggestions still open, merged from all suggesters. Empty while the pair is labelled blind."""
        item = workbench.item(access.user_of(request), self.get_object().pk)
        return Response([term_of(span) for span in item.offer.spans])

"""The termbase's concepts, and the categories."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from mcgnn.core.pairs import SIDES
from termbank.api.conventions import Shape, valid
from termbank.api.errors import Refusal
from termbank.concepts import browsing, deleting, editing
from termbank.formats.terms import records
from termbank.models import Category, Concept
from termbank.people import access


def optional_text() -> Any:
    return serializers.CharField(allow_blank=True, default="")


class Term(Shape):
    language = serializers.ChoiceField(SIDES)
    text = serializers.CharField()
    status = serializers.ChoiceField(records.STATUSES, allow_blank=True, default="")
    kind = serializers.ChoiceField(records.KINDS, allow_blank=True, default="", help_text="Empty for a full form.")
    part_of_speech = serializers.ChoiceField(records.PARTS_OF_SPEECH, allow_blank=True, default="")
    pinyin = optional_text()
    traditional = optional_text()
    source = optional_text()
    note = optional_text()
    uid = serializers.CharField(allow_blank=True, default="", max_length=255)


class Passage(Shape):
    language = serializers.ChoiceField(SIDES)
    text = serializers.CharField()
    source = optional_text()
    term = optional_text()


class Relation(Shape):
    kind = serializers.ChoiceField(records.RELATIONS)
    uid = serializers.CharField(help_text="Of the other concept.")


class NewConcept(Shape):
    terms = Term(many=True)
    state = serializers.ChoiceField(records.STATES, default=records.APPROVED)
    categories = serializers.ListField(child=serializers.CharField(), default=list)
    definitions = Passage(many=True, default=list)
    contexts = Passage(many=True, default=list)
    relations = Relation(many=True, default=list)
    note = optional_text()
    source = optional_text()
    everyday = serializers.BooleanField(default=False, help_text="Its terms also have an ordinary sense.")
    no_context = serializers.BooleanField(default=False, help_text="Exports quote only sentences that were cited.")


class ConceptSerializer(NewConcept):
    id = serializers.IntegerField(read_only=True)
    uid = serializers.CharField(read_only=True, help_text="The id in files.")
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1, help_text="Send back the one that you read.")
    mentions = serializers.IntegerField(read_only=True, help_text="Confirmed links in your corpora.")


class ConceptQuery(Shape):
    text = serializers.CharField(default="", max_length=200, help_text="Chinese, pinyin or English.")
    state = serializers.ChoiceField(records.STATES, required=False)
    category = serializers.CharField(default="", help_text="Includes the categories below it.")
    corpus = serializers.IntegerField(
        required=False, min_value=1, max_value=2**63 - 1, help_text="Only the concepts of this corpus's glossary."
    )


class ConceptLoss(Shape):
    terms = serializers.IntegerField()
    definitions = serializers.IntegerField()
    relations = serializers.IntegerField()
    comments = serializers.IntegerField()
    versions = serializers.IntegerField(help_text="In its history.")
    glossaries = serializers.IntegerField(help_text="The corpora for which it was accepted.")


class Concepts(viewsets.GenericViewSet[Concept]):
    """The termbase, in pinyin order. Curators and administrators edit it."""

    queryset = Concept.objects.all()
    serializer_class = ConceptSerializer
    filter_backends = ()

    @extend_schema(parameters=[ConceptQuery])
    def list(self, request: Request) -> Response:
        found = browsing.find(access.user_of(request), **valid(ConceptQuery, request.query_params))
        return self.get_paginated_response(self._shown(self.paginate_queryset(found) or ()))

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(self._shown([self.get_object()])[0])

    @extend_schema(request=NewConcept)
    def create(self, request: Request) -> Response:
        user = access.user_of(request)
        access.require_editor(user)
        concept_id = editing.create(_record(valid(NewConcept, request.data)), user)
        return Response(self._shown([Concept.objects.get(pk=concept_id)])[0], status=201)

    def update(self, request: Request, pk: str) -> Response:
        """Replace the concept. If it changed after you read it, the answer is 409."""
        user = access.user_of(request)
        access.require_editor(user)
        concept, given = self.get_object(), valid(ConceptSerializer, request.data)
        version = given.pop("version")
        try:
            editing.update(concept.pk, _record(given), user, version=version)
        except editing.Stale as error:
            raise Refusal(409, "conflict", str(error)) from None
        return self.retrieve(request, pk)

    @extend_schema(responses=ConceptLoss)
    @action(detail=True)
    def deletion(self, request: Request, pk: str) -> Response:
        """What deleting the concept would remove."""
        access.require_editor(access.user_of(request))
        return Response(ConceptLoss(deleting.loss([self.get_object().pk])).data)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete the concept for good. Its confirmed links stay, and do not propose it again."""
        user = access.user_of(request)
        access.require_editor(user)
        deleting.delete([self.get_object().pk], user)
        return Response(status=204)

    def _shown(self, concepts: Sequence[Concept]) -> Any:
        rows = {row.pk: row for row in browsing.rows([c.pk for c in concepts], access.user_of(self.request))}
        values = [
            {
                **row.record.to_json(),
                "relations": [{"kind": kind, "uid": uid} for kind, uid in row.record.relations],
                "id": concept.pk,
                "version": concept.version,
                "mentions": row.count,
            }
            for concept in concepts
            if (row := rows.get(concept.pk))
        ]
        return ConceptSerializer(values, many=True).data


class CategorySerializer(serializers.ModelSerializer[Category]):
    class Meta:
        model = Category
        fields = [
            *("code", "name_zh", "name_en", "parent", "colour", "retired", "merged_into"),
            *("definition_zh", "definition_en", "examples_zh", "examples_en"),
        ]


class Categories(viewsets.ReadOnlyModelViewSet[Category]):
    """The taxonomy. An administrator edits it in the admin, which shows what a change would touch."""

    queryset: QuerySet[Category] = Category.objects.all()
    serializer_class = CategorySerializer
    filterset_fields = ["retired"]
    lookup_value_regex = r"\w+"


def _record(values: dict[str, Any]) -> records.ConceptRecord:
    relations = [(relation["kind"], relation["uid"]) for relation in values["relations"]]
    return records.ConceptRecord.from_json({**values, "relations": relations, "cited": []})

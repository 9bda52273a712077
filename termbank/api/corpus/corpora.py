"""Corpora and their documents."""

from dataclasses import asdict

from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet
from rest_framework import serializers, viewsets

from termbank.api.conventions import IdFilter
from termbank.corpus import corpora
from termbank.models import Corpus, Document
from termbank.people import access


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    pairs = serializers.SerializerMethodField(help_text="How many are in each state.")

    class Meta:
        model = Corpus
        fields = ["id", "name", "is_demo", "created", "pairs"]

    def get_pairs(self, corpus: Corpus) -> dict[str, int]:
        return asdict(corpora.progress([corpus])[corpus.pk])


class CorpusFilter(FilterSet):
    name = CharFilter()


class Corpora(viewsets.ReadOnlyModelViewSet[Corpus]):
    """The corpora in which you have a role. An import makes a new one."""

    queryset = Corpus.objects.none()
    serializer_class = CorpusSerializer
    filterset_class = CorpusFilter

    def get_queryset(self) -> QuerySet[Corpus]:
        return access.corpora_of(access.user_of(self.request))


class DocumentSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = ["id", "corpus", "name"]


class DocumentFilter(FilterSet):
    corpus = IdFilter()


class Documents(viewsets.ReadOnlyModelViewSet[Document]):
    """The documents of your corpora."""

    queryset = Document.objects.none()
    serializer_class = DocumentSerializer
    filterset_class = DocumentFilter

    def get_queryset(self) -> QuerySet[Document]:
        return Document.objects.filter(corpus__in=access.corpora_of(access.user_of(self.request)))

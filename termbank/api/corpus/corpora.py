"""Corpora and their documents."""

from dataclasses import asdict

from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.conventions import IdFilter, Shape, valid
from termbank.api.jobs import JobSerializer, accepted
from termbank.corpus import corpora, managing
from termbank.models import Corpus, Document, Role
from termbank.models.corpus import NAME_LENGTH
from termbank.people import access


class NewName(Shape):
    name = serializers.CharField(max_length=NAME_LENGTH)


class Loss(Shape):
    documents = serializers.IntegerField()
    pairs = serializers.IntegerField()
    reviewed = serializers.IntegerField(help_text="Those of the pairs that are wholly or partly reviewed.")
    concepts = serializers.IntegerField(help_text="Proposals that occur nowhere else, and that no editor has touched.")
    moved = serializers.IntegerField(help_text="Pairs that another document also has, and that go there.")


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    pairs = serializers.SerializerMethodField(help_text="How many are in each state, or set aside.")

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

    @extend_schema(request=NewName)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Rename it."""
        corpus = self._administered()
        managing.rename_corpus(corpus, valid(NewName, request.data)["name"], access.user_of(request))
        return Response(CorpusSerializer(corpus).data)

    @extend_schema(responses=Loss)
    @action(detail=True)
    def deletion(self, request: Request, pk: str) -> Response:
        """What deleting it would take."""
        return Response(asdict(managing.loss_of(self._administered())))

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it for good, with its pairs and their labels. Concepts that an editor has touched stay."""
        return accepted(managing.delete_corpus(self.get_object(), access.user_of(request)))

    def _administered(self) -> Corpus:
        return access.get_corpus(access.user_of(self.request), self.get_object().pk, Role.ADMINISTRATOR)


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

    @extend_schema(request=NewName)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Rename it."""
        document = self._curated()
        managing.rename_document(document, valid(NewName, request.data)["name"], access.user_of(request))
        return Response(DocumentSerializer(document).data)

    @extend_schema(responses=Loss)
    @action(detail=True)
    def deletion(self, request: Request, pk: str) -> Response:
        """What deleting it would take."""
        return Response(asdict(managing.loss_of(self._curated())))

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it for good, with its pairs and their labels."""
        return accepted(managing.delete_document(self.get_object(), access.user_of(request)))

    def _curated(self) -> Document:
        document: Document = self.get_object()
        access.require(access.user_of(self.request), document.corpus_id, Role.CURATOR)
        return document

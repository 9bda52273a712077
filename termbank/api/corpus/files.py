"""Importing into a corpus, and exporting one."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.encoding import iri_to_uri
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from termbank.api.conventions import IdFilter, Shape, valid
from termbank.api.jobs import JobSerializer, accepted
from termbank.corpus import exporting
from termbank.corpus.importing import reading, undo
from termbank.files import uploads
from termbank.models import Corpus, Import, Role, Split
from termbank.models.corpus import NAME_LENGTH, STATES
from termbank.people import access


class ImportSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = ["id", "corpus", "source", "report", "created"]


class NewImport(Shape):
    files = serializers.ListField(child=serializers.FileField(), help_text="Aligned files, or texts to align.")
    corpus = serializers.CharField(max_length=NAME_LENGTH, help_text="Its name. It is made if there is none.")
    reviewed = serializers.BooleanField(default=False, help_text="Take the files' labels as decisions.")
    ignore_ids = serializers.BooleanField(default=False, help_text="For files that each number their rows anew.")


class ImportFilter(FilterSet):
    corpus = IdFilter()


class Imports(viewsets.ReadOnlyModelViewSet[Import]):
    """The finished imports into the corpora that you curate, newest first."""

    queryset = Import.objects.none()
    serializer_class = ImportSerializer
    filterset_class = ImportFilter
    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Import]:
        mine = access.corpora_of(access.user_of(self.request), Role.CURATOR)
        return Import.objects.filter(corpus__in=mine, complete=True).order_by("-pk")

    @extend_schema(request=NewImport, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Start an import. It is stored whole or not at all; the job's message says which."""
        user = access.user_of(request)
        access.require_editor(user)
        asked = valid(NewImport, request.data)
        upload = uploads.receive([(file.name, file) for file in asked["files"]], user)
        try:
            choices = reading.Choices(asked["corpus"], asked["reviewed"], ids=not asked["ignore_ids"])
            return accepted(reading.start(upload, choices))
        except BaseException:
            uploads.remove(upload)
            raise

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Remove its pairs, except those that someone has worked on or another import has too."""
        return accepted(undo.start(self.get_object(), access.user_of(request)))


class ExportQuery(Shape):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="jsonl")
    labels = serializers.ChoiceField(["best", "reviewed"], default="best")
    document = serializers.ListField(child=serializers.CharField(), default=list, help_text="By name.")
    state = serializers.ListField(child=serializers.ChoiceField(STATES), default=list)
    split = serializers.ListField(child=serializers.ChoiceField(Split.choices), default=list)
    category = serializers.ListField(child=serializers.CharField(), default=list)


class AnyMediaType(DefaultContentNegotiation):
    """The query chooses the file's format, and errors are JSON whatever the client accepts."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Export(APIView):
    content_negotiation_class = AnyMediaType

    @extend_schema(parameters=[ExportQuery], responses={(200, "*/*"): bytes})
    def get(self, request: Request, corpus_id: int) -> FileResponse:
        """The corpus as a file. The header Termbank-Notes says, percent-encoded, what the format could not hold."""
        corpus, format_name, selection = self._asked(corpus_id, request.query_params)
        exporting.await_suggestions(selection)
        response, summary = exporting.download(corpus, format_name, selection, access.user_of(request))
        response["Termbank-Notes"] = iri_to_uri(" ".join(summary.notes)[:1000])
        return response

    @extend_schema(request=ExportQuery, responses={202: JobSerializer})
    def post(self, request: Request, corpus_id: int) -> Response:
        """The same as a job with progress, for a large corpus. Then fetch jobs/ID/file/."""
        return accepted(exporting.start(*self._asked(corpus_id, request.data), access.user_of(request)))

    def _asked(self, corpus_id: int, data: Any) -> tuple[Corpus, str, exporting.Selection]:
        corpus, asked = access.get_corpus(access.user_of(self.request), corpus_id), valid(ExportQuery, data)
        filters = (asked[key] for key in ("labels", "document", "state", "split", "category"))
        return corpus, asked["format"], exporting.Selection(*filters)

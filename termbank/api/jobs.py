"""Background jobs."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django_filters import ChoiceFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.conventions import IdFilter
from termbank.files import downloads
from termbank.jobs import queue, visibility
from termbank.models import Job
from termbank.people import access


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = [
            *("id", "title", "corpus", "status", "stage", "done", "total", "seconds_left"),
            *("message", "result", "log", "created", "started", "finished"),
        ]
        read_only_fields = fields

    def to_representation(self, job: Job) -> dict[str, Any]:
        shown = super().to_representation(job)
        return {**shown, "result": {**job.result, "url": job.url}} if job.url else shown


def accepted(job: Job) -> Response:
    """The answer of every route that starts a job."""
    return Response(JobSerializer(job).data, status=202)


class JobFilter(FilterSet):
    corpus = IdFilter()
    status = ChoiceFilter(choices=Job.Status.choices)


class Jobs(viewsets.ReadOnlyModelViewSet[Job]):
    """Newest first. Poll a job until its status is succeeded, failed or cancelled."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer
    filterset_class = JobFilter

    def get_queryset(self) -> QuerySet[Job]:
        return visibility.visible_to(access.user_of(self.request))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """A running job stops at its next report of progress."""
        queue.cancel(self.get_object())
        return accepted(self.get_object())

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Queue a failed or cancelled job again."""
        queue.retry(self.get_object())
        return accepted(self.get_object())

    @extend_schema(responses={(200, "*/*"): bytes})
    @action(detail=True)
    def file(self, request: Request, pk: str) -> FileResponse:
        """The file that a job of yours wrote. It is kept for a day."""
        return downloads.of_job(self.get_object(), access.user_of(request))

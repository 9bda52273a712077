"""Trained models, and asking for suggestions."""

from django.db.models import QuerySet
from django_filters import BooleanFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.models import ModelVersion
from annotation.suggesters import preannotation
from annotation.training import gate, retraining, versions
from termbank.api.jobs import JobSerializer, accepted
from termbank.models import Role
from termbank.people import access


class ModelSerializer(serializers.ModelSerializer[ModelVersion]):
    reason = serializers.SerializerMethodField()
    size = serializers.IntegerField(help_text="In bytes; 0 once pruned.")

    class Meta:
        model = ModelVersion
        fields = [
            *("id", "live", "uploaded", "created", "size", "verdict", "reason", "rival"),
            *("evaluation", "data", "config", "training"),
        ]

    def get_reason(self, version: ModelVersion) -> str:
        return gate.reason(version)


class ModelFilter(FilterSet):
    live = BooleanFilter()


class Models(viewsets.ReadOnlyModelViewSet[ModelVersion]):
    """Trained and uploaded models, newest first. For administrators."""

    queryset = ModelVersion.objects.none()
    serializer_class = ModelSerializer
    filterset_class = ModelFilter

    def get_queryset(self) -> QuerySet[ModelVersion]:
        access.require_administrator(access.user_of(self.request))
        return ModelVersion.objects.order_by("-pk")

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Train a new model. It goes live if it passes the gate."""
        user = access.user_of(request)
        access.require_administrator(user)
        return accepted(retraining.request(user))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def activate(self, request: Request, pk: str) -> Response:
        """Make this model live, whatever its verdict."""
        return Response(ModelSerializer(versions.activate(self.get_object().pk, access.user_of(request))).data)


class Preannotate(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, corpus_id: int) -> Response:
        """Suggest terms for every pair that awaits review. For curators."""
        user = access.user_of(request)
        return accepted(preannotation.request(access.get_corpus(user, corpus_id, Role.CURATOR), user))

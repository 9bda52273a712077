"""Deciding the findings of a corpus's check."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from termbank.api.conventions import Shape, valid
from termbank.api.errors import Refusal
from termbank.deliverables.check import deciding, findings
from termbank.models import Role
from termbank.models.deliverables import Ruling
from termbank.people import access


class FindingDecision(Shape):
    decision = serializers.ChoiceField(
        Ruling.Action.values,
        allow_blank=True,
        help_text="`replace` keeps the glossary's rendering and `adopt` takes this one instead. Empty takes it back.",
    )
    comment = serializers.CharField(allow_blank=True, default="")
    author = serializers.CharField(required=False, help_text="Refused if this is not your name.")


class FindingCounts(Shape):
    open = serializers.IntegerField()
    doubtful = serializers.IntegerField()
    decided = serializers.IntegerField()


class DecisionView(APIView):
    @extend_schema(
        tags=["concepts"],
        summary="Decide a finding of the check, in place of any earlier decision",
        request=FindingDecision,
        responses=FindingCounts,
    )
    def post(self, request: Request, corpus_id: int, finding_id: int) -> Response:
        user = access.user_of(request)
        access.get_corpus(user, corpus_id, Role.CURATOR)
        given = valid(FindingDecision, request.data)
        if (author := given.get("author", user.username)) != user.username:
            raise Refusal(403, "other_author", _("Log in as %(name)s to save this work.") % {"name": author})
        deciding.decide(corpus_id, finding_id, user, given["decision"], given["comment"])
        return Response(findings.counts(corpus_id)._asdict())

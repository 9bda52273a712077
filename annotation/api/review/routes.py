"""The queue, saving, history and flags. The editor uses nothing but these routes and those for batches."""

import uuid
from dataclasses import fields

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.review import shapes as shapes
from annotation.models import Flag
from annotation.repair import carrying
from annotation.review import blind, claims, counterparts, precedents, queues, saving, workbench
from mcgnn.core import pairs as core
from mcgnn.core.validation import validate
from termbank.annotations import Annotation, Place
from termbank.api.conventions import shown, valid
from termbank.api.errors import Refusal
from termbank.corpus import revisions
from termbank.models import Pair, Role, User
from termbank.people import access

TAGS = ["review"]


def require_author(user: User, name: str) -> None:
    """Work that waited in a browser must not be saved under whoever logs in there next."""
    if name and name != user.username:
        raise Refusal(403, "other_author", _("Log in as %(name)s to save this work.") % {"name": name})


def _place(request: Request) -> Place:
    asked = valid(shapes.Offsets, request.query_params)
    return asked["side"], asked["start"], asked["end"]


def _pair_with_mode(request: Request, pair_id: int) -> Pair:
    return access.get_pair(access.user_of(request), pair_id, among=blind.pairs_with_mode())


class QueueView(APIView):
    @extend_schema(
        tags=TAGS, summary="Claim the next pairs to review", request=shapes.QueueRequest, responses=shapes.Queue
    )
    def post(self, request: Request, corpus_id: int) -> Response:
        """Those that await review go to nobody else for ten minutes, or until you save or release them.

        A pair that is labelled twice goes to two people.
        """
        user = access.user_of(request)
        role = access.require_on(access.get_corpus(user, corpus_id), Role.REVIEWER)
        asked = valid(shapes.QueueRequest, request.data)
        wish = queues.Wish(**{field.name: asked.pop(field.name) for field in fields(queues.Wish)})
        claims.release(user, wish.tab, asked.pop("release"))
        current, pairs = queues.hand_out(user, corpus_id, queues.Selection(**asked), wish)
        items = workbench.items(user, role, [current, *pairs] if current else pairs)
        return Response(shown(shapes.Queue, {"current": items.pop(0) if current else None, "pairs": items}))


class WorkbenchView(APIView):
    @extend_schema(tags=TAGS, summary="A pair as the editor shows it", responses=shapes.WorkbenchItem)
    def get(self, request: Request, pair_id: int) -> Response:
        return Response(shown(shapes.WorkbenchItem, workbench.item(access.user_of(request), pair_id)))


class WorkView(APIView):
    """Where a person's work arrives. If its pair is no more, they are told so, in the words that a stranger gets."""

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Http404 | revisions.Gone):
            exc = Refusal(404, "gone", str(revisions.Gone()))
        return super().handle_exception(exc)


class RevisionsView(WorkView):
    @extend_schema(tags=TAGS, summary="A pair's history, newest first", responses=shapes.PairRevision(many=True))
    def get(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        history = blind.visible_revisions(user, _pair_with_mode(request, pair_id))
        return Response(shapes.PairRevision(history.select_related("author").order_by("-pk"), many=True).data)

    @extend_schema(
        tags=TAGS,
        summary="Save a pair's whole annotation",
        request=shapes.Save,
        responses={
            201: shapes.Saved,
            404: OpenApiResponse(description="With the code `gone`: the pair has been removed."),
            409: OpenApiResponse(description="The base is stale. The details hold `kept`, yours, and `agreed`."),
        },
    )
    def post(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        try:
            sent = valid(shapes.Save, request.data)
        except ValidationError:
            access.get_pair(user, pair_id, Role.REVIEWER)  # saving checks the role, which is the first thing to tell
            raise
        require_author(user, sent["author"])
        submission = saving.Submission(
            id=sent.get("id") or uuid.uuid4(),
            annotation=Annotation(tuple(sent["terms"]), core.State(sent["state"]), frozenset(sent["rejected"])),
            shown=tuple(sent["shown"]) if "shown" in sent else None,
            **{name: sent[name] for name in ("base", "follows", "model_version", "settles", "seconds")},
        )
        try:
            revision = saving.submit(user, pair_id, submission)
        except revisions.Conflict as conflict:
            pair = conflict.kept.pair
            details = {
                "kept": shapes.PairRevision(conflict.kept).data,
                "agreed": conflict.agreed and shapes.PairRevision(conflict.agreed).data,
                "successors": list(pair.successors.values_list("pk", flat=True)),
                "superseded": pair.superseded,
            }
            raise Refusal(409, "conflict", str(conflict), details) from None
        return Response(shown(shapes.Saved, revision), status=201)


class CarryView(WorkView):
    @extend_schema(
        tags=TAGS,
        summary="Where terms of an earlier text stand in this pair",
        request=shapes.Carry,
        responses=shapes.ReviewSpan(many=True),
    )
    def post(self, request: Request, pair_id: int) -> Response:
        """For work on a pair that has since been repaired. Terms whose text is gone are left out. Nothing is saved."""
        pair = access.get_pair(access.user_of(request), pair_id, Role.REVIEWER)
        sent = valid(shapes.Carry, request.data)
        validate(earlier := core.Pair(sent["zh"], sent["en"], tuple(sent["terms"])))
        draft = {side: carrying.corrected(earlier.text(side), getattr(pair, side)) for side in core.SIDES}
        return Response(shapes.ReviewSpan(carrying.carry([earlier.spans], [draft]).spans[0], many=True).data)


class FlagsView(WorkView):
    @extend_schema(tags=TAGS, summary="Flag a pair", request=shapes.Flag, responses={201: shapes.Flag})
    def post(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        pair = access.get_pair(user, pair_id, Role.REVIEWER)
        sent = valid(shapes.Flag, request.data)
        require_author(user, sent["author"])
        flag = saving.flag(user, pair, sent.get("id") or uuid.uuid4(), sent["comment"])
        return Response(shapes.Flag(flag).data, status=201)


class FlagView(APIView):
    @extend_schema(tags=TAGS, summary="Resolve a flag", responses={204: None})
    def delete(self, request: Request, flag_id: uuid.UUID) -> Response:
        saving.resolve(access.user_of(request), get_object_or_404(Flag, pk=flag_id))
        return Response(status=204)


class CounterpartsView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="What the termbase proposes for a span",
        parameters=[shapes.Offsets],
        responses=shapes.Counterparts,
    )
    def get(self, request: Request, pair_id: int) -> Response:
        pair = _pair_with_mode(request, pair_id)
        return Response(shapes.Counterparts(counterparts.known(pair, _place(request))).data)


class PrecedentsView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="How a span's text was decided elsewhere in the corpus",
        parameters=[shapes.Offsets],
        responses=shapes.Precedent(many=True),
    )
    def get(self, request: Request, pair_id: int) -> Response:
        pair = _pair_with_mode(request, pair_id)
        side, start, end = _place(request)
        found = [] if blind.hides_help(pair) else precedents.precedents(pair, side, getattr(pair, side)[start:end])
        return Response(shapes.Precedent(found, many=True).data)

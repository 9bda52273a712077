"""The queue, saving, history and flags. The editor uses nothing but these routes and those for batches."""

import uuid

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.review import shapes as shapes
from annotation.models import Flag
from annotation.review import blind, claims, counterparts, precedents, queues, saving, workbench
from mcgnn.core.pairs import State
from termbank.annotations import Annotation, Place
from termbank.api.conventions import shown, valid
from termbank.api.errors import Refusal
from termbank.corpus import revisions
from termbank.models import Role, User
from termbank.people import access

TAGS = ["review"]


def _require_author(user: User, name: str) -> None:
    """Work that waited in a browser must not be saved under whoever logs in there next."""
    if name and name != user.username:
        raise Refusal(403, "other_author", _("Log in as %(name)s to save this work.") % {"name": name})


def _place(request: Request) -> Place:
    asked = valid(shapes.Offsets, request.query_params)
    return asked["side"], asked["start"], asked["end"]


class QueueView(APIView):
    @extend_schema(
        tags=TAGS, summary="Claim the next pairs to review", request=shapes.QueueRequest, responses=shapes.Queue
    )
    def post(self, request: Request, corpus_id: int) -> Response:
        """Nobody else is handed these pairs for ten minutes, or until you save or release them."""
        user = access.user_of(request)
        access.get_corpus(user, corpus_id, Role.REVIEWER)
        asked = valid(shapes.QueueRequest, request.data)
        count, current, after, exclude = map(asked.pop, ("count", "current", "after", "exclude"))
        claims.release(user.pk, asked.pop("release"))
        kept = queues.keep(user, corpus_id, current) if current else []
        exclude = [*exclude, *(pair.pk for pair in kept)]
        pairs = queues.hand_out(user, corpus_id, queues.Selection(**asked), count, after=after, exclude=exclude)
        items = workbench.items(user, kept + pairs)
        return Response(shown(shapes.Queue, {"current": items[0] if kept else None, "pairs": items[len(kept) :]}))


class WorkbenchView(APIView):
    @extend_schema(tags=TAGS, summary="A pair as the editor shows it", responses=shapes.WorkbenchItem)
    def get(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        [item] = workbench.items(user, [access.get_pair(user, pair_id)])
        return Response(shown(shapes.WorkbenchItem, item))


class RevisionsView(APIView):
    @extend_schema(tags=TAGS, summary="A pair's history, newest first", responses=shapes.PairRevision(many=True))
    def get(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        history = blind.visible_revisions(user, access.get_pair(user, pair_id))
        return Response(shapes.PairRevision(history.select_related("author").order_by("-pk"), many=True).data)

    @extend_schema(
        tags=TAGS,
        summary="Save a pair's whole annotation",
        request=shapes.Save,
        responses={
            201: shapes.PairRevision,
            409: OpenApiResponse(description="The base is stale. The details hold `kept`, yours, and `agreed`."),
        },
    )
    def post(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        pair = access.get_pair(user, pair_id, Role.REVIEWER)
        sent = valid(shapes.Save, request.data)
        _require_author(user, sent["author"])
        submission = saving.Submission(
            id=sent.get("id") or uuid.uuid4(),
            annotation=Annotation(tuple(sent["terms"]), State(sent["state"]), frozenset(sent["rejected"])),
            shown=tuple(sent["shown"]) if "shown" in sent else None,
            **{name: sent[name] for name in ("base", "follows", "model_version", "settles", "seconds")},
        )
        try:
            revision = saving.submit(user, pair.pk, submission)
        except revisions.Conflict as conflict:
            details = {
                "kept": shapes.PairRevision(conflict.kept).data,
                "agreed": conflict.agreed and shapes.PairRevision(conflict.agreed).data,
                "successors": list(pair.successors.values_list("pk", flat=True)),
                "superseded": pair.superseded,
            }
            raise Refusal(409, "conflict", str(conflict), details) from None
        return Response(shown(shapes.PairRevision, revision), status=201)


class FlagsView(APIView):
    @extend_schema(tags=TAGS, summary="Flag a pair", request=shapes.Flag, responses={201: shapes.Flag})
    def post(self, request: Request, pair_id: int) -> Response:
        user = access.user_of(request)
        pair = access.get_pair(user, pair_id, Role.REVIEWER)
        sent = valid(shapes.Flag, request.data)
        _require_author(user, sent["author"])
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
        pair = access.get_pair(access.user_of(request), pair_id)
        return Response(shapes.Counterparts(counterparts.known(pair, _place(request))).data)


class PrecedentsView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="How a span's text was decided elsewhere in the corpus",
        parameters=[shapes.Offsets],
        responses=shapes.Precedent(many=True),
    )
    def get(self, request: Request, pair_id: int) -> Response:
        pair = access.get_pair(access.user_of(request), pair_id)
        side, start, end = _place(request)
        found = [] if blind.hides_help(pair) else precedents.precedents(pair, side, getattr(pair, side)[start:end])
        return Response(shapes.Precedent(found, many=True).data)

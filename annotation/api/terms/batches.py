"""Candidates, occurrences and batches."""

import uuid
from collections import defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.review.routes import TAGS
from annotation.api.terms import shapes
from annotation.models import Batch
from annotation.terms import batches, decisions, frequencies, occurrences
from termbank import suggestions
from termbank.annotations import Place
from termbank.api.conventions import valid
from termbank.models import Role
from termbank.people import access

CANDIDATES = 100
RECENT = 50


class CandidatesView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Suggested term pairs that are still open",
        parameters=[shapes.CandidateQuery],
        responses=shapes.Candidates,
    )
    def get(self, request: Request, corpus_id: int) -> Response:
        access.get_corpus(access.user_of(request), corpus_id)
        asked = valid(shapes.CandidateQuery, request.query_params)
        if suggestions.is_behind():
            suggestions.request_update(None)
        rows = frequencies.candidates(corpus_id, CANDIDATES + 1, **asked)
        return Response(shapes.Candidates({"results": rows[:CANDIDATES], "more": len(rows) > CANDIDATES}).data)


class OccurrencesView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Every occurrence of a term pair",
        parameters=[shapes.OccurrenceQuery],
        responses=shapes.Occurrences,
    )
    def get(self, request: Request, corpus_id: int) -> Response:
        access.get_corpus(access.user_of(request), corpus_id)
        asked = valid(shapes.OccurrenceQuery, request.query_params)
        term = occurrences.Term(asked.pop("zh"), asked.pop("en"))
        found, after = occurrences.find(corpus_id, term, **asked)
        return Response(shapes.Occurrences({"results": found, "after": after}).data)


class BatchesView(APIView):
    @extend_schema(tags=TAGS, summary="The latest batches", responses=shapes.MadeBatch(many=True))
    def get(self, request: Request, corpus_id: int) -> Response:
        access.get_corpus(access.user_of(request), corpus_id)
        latest = Batch.objects.filter(corpus_id=corpus_id).select_related("author").order_by("-created")[:RECENT]
        return Response(shapes.MadeBatch(latest, many=True).data)

    @extend_schema(
        tags=TAGS,
        summary="Accept or reject many occurrences",
        request=shapes.NewBatch,
        responses={201: shapes.MadeBatch},
    )
    def post(self, request: Request, corpus_id: int) -> Response:
        """Occurrences that a person has decided on are passed over; the other pairs become partly reviewed."""
        user = access.user_of(request)
        corpus = access.get_corpus(user, corpus_id, Role.REVIEWER)
        sent = {"id": uuid.uuid4(), **valid(shapes.NewBatch, request.data)}
        places = by_pair(sent.pop("occurrences"))
        sent["unticked"] = [[each["pair"], *place] for each in sent["unticked"] for place in each["places"]]
        in_view = sent.pop("in_view", None)
        batch = decisions.apply_batch(Batch(corpus=corpus, author=user, **sent), places, in_view)
        return Response(shapes.MadeBatch(batch).data, status=201)


class BatchUndoView(APIView):
    @extend_schema(tags=TAGS, summary="Undo a batch", request=None, responses=shapes.Undone)
    def post(self, request: Request, decision_id: uuid.UUID) -> Response:
        batch = decisions.undo_batch(access.user_of(request), get_object_or_404(Batch, pk=decision_id))
        return Response(shapes.Undone({"restored": batch.pairs - batch.left, "left": batch.left}).data)


def by_pair(chosen: list[dict[str, Any]]) -> batches.Places:
    places: dict[int, list[list[Place]]] = defaultdict(list)
    for occurrence in chosen:
        places[occurrence["pair"]].append(occurrence["places"])
    return places

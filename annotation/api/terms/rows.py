"""The rows of the Terms page, and decisions on them."""

import uuid
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.review.routes import require_author
from annotation.api.review.shapes import MAX_ID, text
from annotation.api.terms.batches import by_pair
from annotation.api.terms.shapes import ChosenOccurrence
from annotation.terms import decisions, describing, grouping, rows, typed
from mcgnn.core.pairs import SIDES
from termbank.api.conventions import Shape, shown, valid
from termbank.concepts.rules import MAX_TERM
from termbank.formats.terms.records import KINDS
from termbank.models import Role
from termbank.models.decisions import Decision, Verdict
from termbank.people import access

TAGS = ["terms"]
MOST_LINES = 20
MOST_TERMS = 4 * grouping.MOST_PAIRS


class RowQuery(Shape):
    show = fields.ChoiceField([show.value for show in rows.Show], default=rows.Show.OPEN.value)
    category = text(32, default="", help_text=f"A code, or {rows.NO_CATEGORY} for rows without a category.")
    text = text(MAX_TERM, default="")
    after = fields.IntegerField(min_value=0, max_value=MAX_ID, default=0)


class LookupQuery(Shape):
    line = fields.ListField(
        child=text(MAX_TERM), min_length=1, max_length=MOST_LINES, help_text="A term, or a term in both languages."
    )


class RowTerm(Shape):
    side = fields.ChoiceField(SIDES)
    text = fields.CharField()
    key = fields.CharField(help_text="The same for spellings of one term.")
    count = fields.IntegerField(allow_null=True)
    ticked = fields.BooleanField(help_text="Whether it probably belongs.")
    kind = fields.CharField()
    note = fields.CharField(help_text="spelling, guess (the likeliest counterpart), accepted (earlier) or empty.")


class RowPair(Shape):
    zh = fields.CharField()
    en = fields.CharField()
    zh_key = fields.CharField()
    en_key = fields.CharField()
    count = fields.IntegerField()


class RowConcept(Shape):
    id = fields.IntegerField()
    state = fields.CharField()


class RowDecision(Shape):
    id = fields.UUIDField()
    action = fields.CharField()
    author = fields.CharField()
    may_take_back = fields.BooleanField()


class TermRow(Shape):
    terms = RowTerm(many=True)
    pairs = RowPair(many=True, help_text="The undecided term pairs that the terms come from.")
    count = fields.IntegerField(allow_null=True)
    category = fields.CharField()
    why = fields.CharField()
    concept = RowConcept(allow_null=True)
    decision = RowDecision(allow_null=True)


class TermRows(Shape):
    results = TermRow(many=True)
    after = fields.IntegerField(allow_null=True, help_text="Send it back for the next page.")


class RowCounts(Shape):
    open = fields.IntegerField()
    new = fields.IntegerField()
    known = fields.IntegerField()
    accepted = fields.IntegerField()
    rejected = fields.IntegerField()


def _term(**options: Any) -> fields.CharField:
    return fields.CharField(max_length=MAX_TERM, allow_blank=True, **options)


class TermPair(Shape):
    zh = _term(default="")
    en = _term(default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(decisions.keys_of(attrs["zh"], attrs["en"])):
            raise fields.ValidationError("Give zh, en or both.")
        return attrs


class FurtherTerm(Shape):
    side = fields.ChoiceField(SIDES)
    text = fields.CharField(max_length=MAX_TERM)
    kind = fields.ChoiceField(KINDS, allow_blank=True, default="")


class Authored(Shape):
    author = text(150, default="", help_text="If given, the request is refused for anyone else.")


class NewTermDecision(TermPair, Authored):
    """A rejection takes only `zh` and `en`."""

    id = fields.UUIDField(required=False, help_text="Choose one to make the request safe to repeat.")
    action = fields.ChoiceField([action.value for action in Decision.Action])
    others = fields.ListField(child=FurtherTerm(), max_length=MOST_TERMS, default=list)
    category = text(32, default="")
    offered = fields.ListField(
        child=TermPair(),
        max_length=MOST_TERMS,
        default=list,
        help_text="The row's pairs. Those that the accepted terms do not make are left out of this corpus's list.",
    )
    unticked = fields.ListField(
        child=ChosenOccurrence(), max_length=2000, default=list, help_text="Places where the words are not the term."
    )


class TermDecision(Shape):
    id = fields.UUIDField()
    settled = fields.ListField(child=fields.ListField(child=fields.CharField()), help_text="The term pairs' keys.")


class TakeBack(Authored):
    decision = fields.UUIDField()


class RowsView(APIView):
    @extend_schema(tags=TAGS, summary="The rows of the Terms page", parameters=[RowQuery], responses=TermRows)
    def get(self, request: Request, corpus_id: int) -> Response:
        user = access.user_of(request)
        corpus = access.get_corpus(user, corpus_id)
        asked = valid(RowQuery, request.query_params)
        after, selection = asked.pop("after"), rows.Selection(**asked)
        if selection.show in (rows.Show.ACCEPTED, rows.Show.REJECTED):
            made, after = rows.decided(corpus, user, selection, after)
            found = describing.decided(made, corpus, user)
        else:
            groups, after = rows.open_groups(corpus, selection, after)
            found = describing.offered(groups)
        return Response(shown(TermRows, {"results": found, "after": after}))


class CountsView(APIView):
    @extend_schema(tags=TAGS, summary="How many rows each filter has", responses=RowCounts)
    def get(self, request: Request, corpus_id: int) -> Response:
        user = access.user_of(request)
        corpus = access.get_corpus(user, corpus_id)
        counts, known = rows.counts(corpus), rows.known_count(corpus)
        undecided = {"open": counts.to_decide, "new": counts.to_decide - known, "known": known}
        return Response({**undecided, "accepted": counts.accepted, "rejected": rows.rejected(corpus, user).count()})


class LookupView(APIView):
    @extend_schema(tags=TAGS, summary="Rows for typed terms", parameters=[LookupQuery], responses=TermRow(many=True))
    def get(self, request: Request, corpus_id: int) -> Response:
        user = access.user_of(request)
        corpus = access.get_corpus(user, corpus_id)
        found = typed.rows_for(corpus, user, valid(LookupQuery, request.query_params)["line"])
        return Response([shown(TermRow, row) for row in found])


class DecisionsView(APIView):
    @extend_schema(
        tags=TAGS, summary="Accept a row, or reject a term pair", request=NewTermDecision, responses={201: TermDecision}
    )
    def post(self, request: Request, corpus_id: int) -> Response:
        """Accepted terms become a concept, approved if a curator accepts. A rejection holds in every corpus."""
        user = access.user_of(request)
        corpus = access.get_corpus(user, corpus_id, Role.REVIEWER)
        sent = valid(NewTermDecision, request.data)
        require_author(user, sent["author"])
        named = {name: sent[name] for name in ("action", "zh", "en")}
        decision = Decision(change_set=sent.get("id") or uuid.uuid4(), corpus=corpus, author=user, **named)
        if decision.action == Decision.Action.REJECT:
            decision = decisions.reject(decision)
        else:
            decision.category, decision.others = sent["category"], sent["others"]
            offered = [decisions.keys_of(**pair) for pair in sent["offered"]]
            decision = decisions.accept(decision, offered, by_pair(sent["unticked"]))
        settled = Verdict.objects.filter(decision=decision).values_list("zh_key", "en_key")
        return Response(shown(TermDecision, {"id": decision.change_set, "settled": settled}), status=201)


class TakeBackView(APIView):
    @extend_schema(tags=TAGS, summary="Take a decision on terms back", request=TakeBack, responses={204: None})
    def post(self, request: Request, corpus_id: int) -> Response:
        user = access.user_of(request)
        access.get_corpus(user, corpus_id, Role.REVIEWER)
        sent = valid(TakeBack, request.data)
        require_author(user, sent["author"])
        decisions.take_back(user, corpus_id, sent["decision"])
        return Response(status=204)

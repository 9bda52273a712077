"""The Define queue."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from termbank.api.concepts import Passage, Term
from termbank.api.conventions import Shape, valid
from termbank.api.errors import Refusal
from termbank.concepts import definitions, storage
from termbank.formats.terms import records
from termbank.models import Role
from termbank.people import access

TAGS = ["concepts"]
AT_ONCE = 10


class Piece(Shape):
    text = serializers.CharField()
    marked = serializers.BooleanField(help_text="It is one of the concept's terms.")


class DefiningPair(Shape):
    pair = serializers.IntegerField(source="occurrence.pair.pk")
    zh = Piece(many=True, source="occurrence.zh")
    en = Piece(many=True, source="occurrence.en")
    source: Any = serializers.CharField(source="occurrence.where")
    reasons = serializers.ListField(child=serializers.CharField(), help_text="Why it is offered, in words.")
    seems_to_define = serializers.BooleanField(help_text="By its wording or emphasis, and not only by its place.")


class EntryToDefine(Shape):
    id = serializers.IntegerField()
    terms = Term(many=True)
    definitions = Passage(many=True)
    sentences = DefiningPair(many=True, help_text="The best first.")
    draft = Passage(many=True, help_text="Model-written, from the starter glossary.")


class DefineQueue(Shape):
    waiting = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="All that lack a definition, unless you named some."
    )
    results = EntryToDefine(many=True)


class DefineQuery(Shape):
    concept = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), default=list, max_length=50
    )


class DefinitionChange(Shape):
    add = Passage(many=True, default=list)
    remove = Passage(many=True, default=list)
    author = serializers.CharField(required=False, help_text="Refused if this is not your name.")


class Definitions(Shape):
    definitions = Passage(many=True)


class QueueView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Glossary entries that lack a definition, each with its best sentences",
        parameters=[DefineQuery],
        responses=DefineQueue,
    )
    def get(self, request: Request, corpus_id: int) -> Response:
        user = access.user_of(request)
        access.get_corpus(user, corpus_id, Role.CURATOR)
        answer: dict[str, Any] = {}
        if not (ids := valid(DefineQuery, request.query_params)["concept"]):
            answer["waiting"] = list(definitions.undefined(corpus_id).values_list("pk", flat=True))
            ids = answer["waiting"][:AT_ONCE]
        found = {pk: record for pk, record in storage.load(ids).items() if record.terms}
        offers, drafts = definitions.offers(found, user, corpus_id), definitions.drafts_for(found)
        answer["results"] = [
            {**record.to_json(), "id": pk, "sentences": offers[pk], "draft": drafts[pk]} for pk, record in found.items()
        ]
        return Response(DefineQueue(answer).data)


class ChangeView(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Add and remove a concept's definitions, leaving the rest alone",
        request=DefinitionChange,
        responses=Definitions,
    )
    def post(self, request: Request, concept_id: int) -> Response:
        user = access.user_of(request)
        access.require_editor(user)
        given = valid(DefinitionChange, request.data)
        if (author := given.get("author", user.username)) != user.username:
            raise Refusal(403, "other_author", _("Log in as %(name)s to save this work.") % {"name": author})
        add, remove = ([records.Passage(**row) for row in given[name]] for name in ("add", "remove"))
        return Response(Definitions(definitions.change(concept_id, user, add=add, remove=remove)).data)

"""What the routes of the Terms page take and give."""

from typing import Any

from rest_framework import serializers as fields

from annotation.api.review.shapes import MAX_ID, Place, ReviewSpan, row_id, text
from annotation.models import Batch
from annotation.terms.occurrences import PAGE, Status
from termbank.api.conventions import Shape

MAX_OCCURRENCES = 20_000


class TermTexts(Shape):
    zh = text(500, default="")
    en = text(500, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs["zh"].strip() or attrs["en"].strip()):
            raise fields.ValidationError("Give zh, en or both.")
        return attrs


class OccurrenceQuery(TermTexts):
    after = fields.IntegerField(min_value=0, max_value=MAX_ID, default=0)
    size = fields.IntegerField(min_value=1, max_value=PAGE, required=False, help_text="How many pairs to look at.")


class Occurrence(Shape):
    pair = fields.IntegerField(source="pair.pk")
    document = fields.CharField(source="pair.document.name")
    zh = fields.CharField(source="pair.zh")
    en = fields.CharField(source="pair.en")
    spans = ReviewSpan(many=True)
    status = fields.ChoiceField([status.value for status in Status])
    unticked = fields.BooleanField(help_text="It was left out of an earlier batch.")


class Occurrences(Shape):
    results = Occurrence(many=True)
    after = fields.IntegerField(allow_null=True, help_text="Send it back for the next page.")


class ChosenOccurrence(Shape):
    pair = row_id()
    places = fields.ListField(child=Place(), min_length=1, max_length=100)


class NewBatch(TermTexts):
    id = fields.UUIDField(required=False, help_text="Choose one to make the request safe to repeat.")
    action = fields.ChoiceField(Batch.Action.choices)
    category = text(32, default="", help_text="Given to every accepted occurrence, whatever was suggested.")
    occurrences = fields.ListField(child=ChosenOccurrence(), min_length=1, max_length=MAX_OCCURRENCES)
    unticked = fields.ListField(
        child=ChosenOccurrence(), max_length=MAX_OCCURRENCES, default=list, help_text="Those left out on purpose."
    )
    in_view = row_id(required=False, help_text="A pair whose occurrences are being decided by hand.")


class MadeBatch(Shape):
    id = fields.UUIDField()
    author = fields.CharField()
    action = fields.ChoiceField(Batch.Action.choices)
    zh = fields.CharField()
    en = fields.CharField()
    category = fields.CharField()
    pairs = fields.IntegerField()
    undone = fields.BooleanField()
    left = fields.IntegerField(help_text="Pairs in which it still stands although it was undone.")
    created = fields.DateTimeField()


class Undone(Shape):
    restored = fields.IntegerField()
    left = fields.IntegerField(help_text="Pairs that people edited after the batch.")


class CandidateQuery(Shape):
    order = fields.ChoiceField(["frequency", "confidence", "doubt"], default="frequency")
    category = text(32, default="")
    text = text(200, default="")
    offset = fields.IntegerField(min_value=0, max_value=10**7, default=0)


class CandidateTerm(Shape):
    zh = fields.CharField()
    en = fields.CharField()
    category = fields.CharField()
    count = fields.IntegerField()
    confidence = fields.FloatField(allow_null=True)


class Candidates(Shape):
    results = CandidateTerm(many=True)
    more = fields.BooleanField()

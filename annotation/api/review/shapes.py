"""What the review routes take and give."""

from typing import Any

from rest_framework import serializers as fields

from annotation.review.queues import Order, Stage
from mcgnn.core import pairs as core
from mcgnn.core.jsonl import term_of
from termbank.api.conventions import Shape
from termbank.corpus.importing.matching import MAX_SIDE
from termbank.models import Revision
from termbank.models.corpus import STATES

MAX_ID = 2**63 - 1
MAX_SPANS = 2 * MAX_SIDE  # every character of a pair


def row_id(**options: Any) -> fields.IntegerField:
    return fields.IntegerField(min_value=1, max_value=MAX_ID, **options)


def text(limit: int = MAX_SIDE, **options: Any) -> fields.CharField:
    return fields.CharField(max_length=limit, trim_whitespace=False, allow_blank=True, **options)


class Offsets(Shape):
    """Offsets count code points; the end is exclusive."""

    side = fields.ChoiceField(core.SIDES)
    start = fields.IntegerField(min_value=0, max_value=MAX_SIDE)
    end = fields.IntegerField(min_value=0, max_value=MAX_SIDE)


class Place(Offsets):
    def to_representation(self, instance: Any) -> dict[str, Any]:
        return dict(zip(("side", "start", "end"), instance, strict=True))

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        return values["side"], values["start"], values["end"]


class ReviewSpan(Offsets):
    """Offsets count code points; the end is exclusive. Spans that share an `align_id` are linked."""

    text = text()
    category = fields.CharField(max_length=100, allow_blank=True)
    align_id = fields.IntegerField(allow_null=True, default=None)
    no_equivalent = fields.BooleanField(default=False)
    source = fields.CharField(max_length=32, allow_blank=True, default="")  # type: ignore[assignment]
    confidence = fields.FloatField(read_only=True, required=False)
    link_confidence = fields.FloatField(read_only=True, required=False)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return instance if isinstance(instance, dict) else term_of(instance)

    def to_internal_value(self, data: Any) -> Any:
        return core.Span(**super().to_internal_value(data))


class Save(Shape):
    id = fields.UUIDField(required=False, help_text="Choose one to make the save safe to repeat.")
    base = row_id(allow_null=True, help_text="The agreed revision that you saw; null if there was none.")
    follows = fields.UUIDField(allow_null=True, default=None, help_text="The id of your own last save of this pair.")
    author = text(150, default="", help_text="If given, the save is refused unless this person is logged in.")
    state = fields.ChoiceField(STATES, default=core.State.REVIEWED.value)
    terms = fields.ListField(child=ReviewSpan(), max_length=MAX_SPANS)
    rejected = fields.ListField(child=Place(), max_length=MAX_SPANS, default=list)
    shown = fields.ListField(
        child=ReviewSpan(), max_length=MAX_SPANS, required=False, help_text="The suggestions that you saw."
    )
    model_version = text(64, default="")
    settles = fields.BooleanField(default=False, help_text="A curator's ruling on a doubly annotated pair.")
    seconds = fields.IntegerField(min_value=0, max_value=10**9, allow_null=True, default=None)


class PairRevision(Shape):
    id = fields.IntegerField()
    base = fields.IntegerField(source="base_id", allow_null=True)
    author = fields.CharField(source="author.username", allow_null=True, default=None)
    kind = fields.ChoiceField(Revision.Kind.choices)
    standing = fields.ChoiceField(Revision.Standing.choices)
    blind = fields.BooleanField()
    state = fields.ChoiceField(STATES)
    terms = ReviewSpan(many=True)
    rejected = Place(many=True)
    created = fields.DateTimeField()


class Saved(PairRevision):
    pair_state = fields.ChoiceField(STATES, source="pair.state", help_text="An opinion may leave the pair unreviewed.")


class Carry(Shape):
    """Terms, and the texts in which they were marked."""

    zh = text()
    en = text()
    terms = fields.ListField(child=ReviewSpan(), max_length=MAX_SPANS)


class Flag(Shape):
    id = fields.UUIDField(required=False)
    comment = text(2000, default="")
    author = text(150, default="", help_text="If given, the flag is refused unless this person is logged in.")
    created = fields.DateTimeField(read_only=True)


class Neighbour(Shape):
    id = fields.IntegerField()
    zh = fields.CharField()
    en = fields.CharField()


class WorkbenchItem(Shape):
    id = fields.IntegerField(source="pair.pk")
    key = fields.CharField(source="pair.key")
    corpus = fields.IntegerField(source="pair.corpus_id")
    document = fields.CharField(source="pair.document.name")
    zh = fields.CharField(source="pair.zh")
    en = fields.CharField(source="pair.en")
    state = fields.ChoiceField(STATES, source="pair.state")
    base = fields.IntegerField(source="pair.revision_id", allow_null=True)
    superseded = fields.BooleanField(source="pair.superseded")
    aside = fields.BooleanField(source="pair.aside", help_text="An example, a formula, code or a reference.")
    terms = ReviewSpan(many=True, source="annotation.spans")
    rejected = Place(many=True, source="annotation.rejected")
    suggestions = ReviewSpan(many=True, source="offer.spans")
    model_version = fields.CharField(source="offer.model_version")
    alignment = fields.JSONField(
        source="offer.alignment", help_text="Rows of [zh start, zh end, en start, en end, score]."
    )
    blind = fields.BooleanField()
    editable = fields.BooleanField()
    opinions = PairRevision(many=True)
    flags = Flag(many=True)
    claimed_by = fields.CharField()
    before = Neighbour(allow_null=True)
    after = Neighbour(allow_null=True)
    predecessors = fields.ListField(child=fields.IntegerField())
    successors = fields.ListField(child=fields.IntegerField())


class QueueFilters(Shape):
    order = fields.ChoiceField(Order.choices, default=Order.DOCUMENT.value)
    state = fields.ChoiceField(Stage.choices, default=Stage.WAITING.value)
    document = row_id(allow_null=True, default=None)
    category = text(32, default="")
    reviewer = row_id(allow_null=True, default=None)
    flagged = fields.BooleanField(default=False)
    text = text(200, default="")
    aside = fields.BooleanField(default=False, help_text="Also the waiting examples, formulas, code and references.")


class QueueRequest(QueueFilters):
    count = fields.IntegerField(min_value=0, max_value=20, default=1)
    tab = text(36, default="", help_text="Names one of several pages or programs of yours. Each has its own claims.")
    current = row_id(allow_null=True, default=None, help_text="A pair to send again, and to claim if it is free.")
    after = row_id(allow_null=True, default=None, help_text="In document order, continue after this pair.")
    exclude = fields.ListField(child=row_id(), max_length=2000, default=list)
    release = fields.ListField(child=row_id(), max_length=2000, default=list, help_text="Claims to give up first.")


class Queue(Shape):
    current = WorkbenchItem(allow_null=True)
    pairs = WorkbenchItem(many=True)


class Rendering(Shape):
    start = fields.IntegerField()
    end = fields.IntegerField()
    category = fields.CharField()


class Precedent(Shape):
    text = fields.CharField()
    category = fields.CharField()
    count = fields.IntegerField()


class Counterparts(Shape):
    category = fields.CharField(help_text="What the term is known as, or empty.")
    renderings = Rendering(many=True, help_text="Where the other side has a known rendering, best first.")

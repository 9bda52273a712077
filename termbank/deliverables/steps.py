"""How far a corpus is on its way to the three files."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q

from termbank.concepts import glossary
from termbank.deliverables.check import findings, freshness
from termbank.models import Concept, Corpus
from termbank.models.termbase import Acceptance


@dataclass(frozen=True)
class Standing:
    """`findings` is None while the check has yet to see the text and the glossary as they are."""

    entries: int
    undefined: int
    unapproved: int
    findings: findings.Counts | None

    @property
    def approved(self) -> int:
        return self.entries - self.unapproved

    @property
    def next_step(self) -> str:
        """The name of its route."""
        if not self.entries:
            return "terms"
        if self.undefined:
            return "define"
        return "check" if self.findings is None or self.findings.open else "deliver"


def accepted_in(corpora: Sequence[Corpus]) -> dict[int, int]:
    """For a list of corpora, whose whole glossaries would need each text to be read."""
    rows = Acceptance.objects.filter(corpus__in=corpora, concept__merged_into=None).values_list("corpus")
    return dict(rows.annotate(count=Count("concept", distinct=True)))


def standing(corpus_id: int) -> Standing:
    entries = glossary.of(corpus_id)
    counts = entries.aggregate(
        entries=Count("pk"),
        undefined=Count("pk", filter=Q(definitions=[])),
        unapproved=Count("pk", filter=~Q(state=Concept.State.APPROVED)),
    )
    return Standing(**counts, findings=None if freshness.is_behind(corpus_id, entries) else findings.counts(corpus_id))

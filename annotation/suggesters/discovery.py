"""The parts of discovery that work pair by pair. `annotation.terms.discovering` reads the corpus as a whole."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.models.discovery import RankedTerm, WordAlignment
from annotation.suggesters import termbase
from annotation.suggesters.glossary import GlossarySuggester
from mcgnn import downloads
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.core.progress import Progress
from termbank import suggestions
from termbank.db.bulk import chunks, insert
from termbank.db.transactions import turn
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Pair, Suggestion
from termbank.suggestions import table

STAGE = gettext_noop("Aligning words")

SHOWN_SCORE = 4.5
CONFIDENCE = 0.6  # a rank for the queue, below the glossary's, and no probability


def run(pairs: QuerySet[Pair], run: Run) -> Outcome | None:
    """Let the encoder align the words of pairs that the model has not read. Nothing is downloaded for this."""
    name = downloads.default_encoder()
    aligned = Exists(WordAlignment.objects.filter(pair=OuterRef("pk"), encoder=name))
    read = Exists(Suggestion.objects.filter(pair=OuterRef("pk"), suggester=table.MODEL))
    waiting = pairs.filter(~aligned, ~read, aside=False).exclude(zh="").exclude(en="")
    pair_ids = list(waiting.order_by("position").values_list("pk", flat=True))
    if not pair_ids or name in downloads.missing():
        return None
    run.progress(STAGE, 0, len(pair_ids))
    aligner = import_module("mcgnn.discovery.encoder").WordAligner(downloads.encoder_path(name))
    done = 0
    for chunk in chunks(pair_ids, 100):
        rows = list(Pair.objects.filter(pk__in=chunk).values_list("pk", "zh", "en"))
        found = aligner([core.Pair(zh, en) for _pk, zh, en in rows]) if rows else []
        with turn():
            left = set(Pair.stored.filter(pk__in=chunk).select_for_update().values_list("pk", flat=True))
            WordAlignment.objects.filter(pair__in=chunk).delete()
            made = ((row[0], name, links) for row, links in zip(rows, found, strict=True) if row[0] in left)
            insert(WordAlignment, ["pair", "encoder", "links"], made)
        run.progress(STAGE, done := done + len(chunk), len(pair_ids))
    return Outcome(_("The encoder aligned the words of %(pairs)d pairs.") % {"pairs": done})


def suggest(pairs: QuerySet[Pair], terms: Iterable[RankedTerm], progress: Progress) -> None:
    """Offer the surest new terms in sentence review, in the pairs that the model has not read."""
    known = termbase.suggester()
    entries = [Entry((term.zh,), (term.en,), _category_of_head(known, term.zh)) for term in terms if _is_sure(term)]
    found = GlossarySuggester(proposed=entries, use_starter=False)
    waiting = pairs.exclude(state=core.State.REVIEWED).order_by("position")
    pair_ids = list(waiting.values_list("pk", flat=True))
    for number, chunk in enumerate(chunks(pair_ids, 500)):
        progress(termbase.STAGE, number * 500, len(pair_ids))
        read = set(Suggestion.objects.filter(pair__in=chunk, suggester=table.MODEL).values_list("pair", flat=True))
        proposals = {
            pk: suggestions.Proposal(() if aside or pk in read else _links(found.spans(zh, en)))
            for pk, zh, en, aside in Pair.objects.filter(pk__in=chunk).values_list("pk", "zh", "en", "aside")
        }
        suggestions.store(table.DISCOVERY, "", suggestions.differing(table.DISCOVERY, proposals))


def _is_sure(term: RankedTerm) -> bool:
    """Single words are left to the Terms page: too many are general ones, which a reviewer would have to reject."""
    new = term.source == table.DISCOVERY and not term.one_sided
    return new and term.score >= SHOWN_SCORE and term.count > 1 and " " in term.en_key


def _links(spans: Iterable[core.Span]) -> tuple[core.Span, ...]:
    return tuple(
        replace(span, source=table.DISCOVERY, confidence=CONFIDENCE, link_confidence=CONFIDENCE)
        for span in spans
        if span.align_id
    )


def _category_of_head(known: GlossarySuggester, zh: str) -> str:
    """A term usually has the category of the longest known term that it ends with."""
    heads = sorted((match for match in known.matches(zh, "zh") if match.end == len(zh)), key=lambda match: match.start)
    return next((entry.category for match in heads for entry in match.entries if entry.category), "")

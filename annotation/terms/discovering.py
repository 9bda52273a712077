"""Running discovery over a stored corpus, with what the glossary, the model and people say about each pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from annotation import child
from annotation.models.discovery import RankedTerm, Ranking, WordAlignment
from annotation.review import blind
from annotation.suggesters import discovery, termbase
from annotation.terms import grouping, in_child, ranking
from mcgnn.core import pairs as core
from mcgnn.core.alignment import Alignment
from mcgnn.core.pairs import Side, Span, State
from mcgnn.core.progress import Progress, silent
from mcgnn.discovery import equivalents, listing
from mcgnn.discovery.equivalents import Equivalent
from mcgnn.discovery.linking import Passage
from mcgnn.text.languages import LANGUAGES
from termbank import taxonomy
from termbank.annotations import Annotation, annotation_of, stored_spans
from termbank.db import search
from termbank.db.bulk import chunks, insert
from termbank.db.transactions import in_turns, turn
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.keys import term_key
from termbank.models import Corpus, Pair, Suggestion
from termbank.suggestions import table
from termbank.suggestions.ranking import REVIEWED

READING = gettext_noop("Reading the pairs")
STAGE = gettext_noop("Finding terms")
FEW = 1000  # pairs, whose terms are found in a few seconds
SAMPLE = 60  # of the pairs that hold a typed term
CONTEXT = 200  # other pairs, from which the words around it are learnt

_COLUMNS = [field.attname for field in RankedTerm._meta.concrete_fields if not field.primary_key]


def run_ranking(run: Run, corpus_id: int) -> Outcome:
    """The corpus may be deleted at any moment, or go with the undoing of its only import."""
    subject = Corpus.objects.filter(pk=corpus_id)
    try:
        if corpus := subject.first():
            return _rank(corpus, run)
    except IntegrityError:
        if subject.exists():
            raise
    return Outcome(_("The corpus was deleted."))


def _rank(corpus: Corpus, run: Run) -> Outcome:
    made = Ranking(corpus=corpus, basis=ranking.basis(corpus), blind=ranking.blind_rule(corpus))
    termbase.catch_up(run.progress)
    terms = _rows(_discover(_ids(readable(corpus)), run))
    made.save()
    for step in in_turns(terms, run.progress, gettext_noop("Storing the list")):
        with transaction.atomic():
            for term in step:
                term.ranking = made
            insert(RankedTerm, _COLUMNS, ([getattr(term, name) for name in _COLUMNS] for term in step))
    older = Ranking.objects.filter(corpus=corpus).exclude(pk=made.pk)
    with turn():
        run.confirm()
        older.update(live=False)
        Ranking.objects.filter(pk=made.pk).update(live=True)
    for step_ids in in_turns(list(RankedTerm.objects.filter(ranking__in=older).values_list("pk", flat=True))):
        RankedTerm.objects.filter(pk__in=step_ids).delete()
    older.delete()
    discovery.suggest(Pair.objects.filter(corpus=corpus), terms, run.progress)
    message = ngettext("%(count)d term pair is on the list.", "%(count)d term pairs are on the list.", len(terms))
    return Outcome(message % {"count": len(terms)}, {"terms": len(terms)})


def _discover(pair_ids: Sequence[int], run: Run) -> list[listing.Term]:
    """A large corpus in a child: here it would slow the worker's other jobs, and keep a gigabyte from the training."""
    if len(pair_ids) <= FEW:
        return listing.discover(passages(pair_ids, run.progress), lambda _passages: run.check())
    path = settings.HOME / f"passages-{run.job.pk}"  # what a killed run leaves, the next overwrites
    try:
        count = in_child.write(passages(pair_ids, run.progress), path)
        return child.call(in_child.discover, path, count, STAGE, progress=run.progress, check=run.check)
    finally:
        path.unlink(missing_ok=True)


def equivalents_of(corpus: Corpus, side: Side, terms: Sequence[str]) -> dict[str, list[Equivalent]]:
    """For a whole list, from every pair."""
    return _or_known(side, equivalents.find(terms, side, passages(_ids(readable(corpus)))))


def equivalents_of_one(corpus: Corpus, side: Side, text: str) -> list[Equivalent]:
    """Quickly, from its first places; the counts are of those."""
    if not term_key(side, text := text.strip()):
        return []
    pairs, key = readable(corpus), LANGUAGES[side].key(text)
    near = search.pairs_with_any(pairs, [(side, text)]).values_list("pk", side)
    holding = list(islice((pk for pk, held in near.iterator() if LANGUAGES[side].holds(held, key)), SAMPLE))
    context = _ids(pairs.filter(pk__gte=holding[0])[:CONTEXT]) if holding else []
    return _or_known(side, equivalents.find([text], side, passages(sorted({*holding, *context}))))[text]


def readable(corpus: Corpus) -> QuerySet[Pair]:
    """Prose, but for what waits for blind review."""
    return Pair.objects.filter(corpus=corpus, aside=False).exclude(blind.awaiting()).order_by("position")


def passages(pair_ids: Sequence[int], progress: Progress = silent) -> Iterator[Passage]:
    """Each suggester's proposals are all there, unmerged, so that two which agree both count."""
    for number, chunk in enumerate(chunks(pair_ids, 500)):
        progress(READING, number * 500, len(pair_ids))
        categories = taxonomy.load()
        aligned = dict(WordAlignment.objects.filter(pair__in=chunk).values_list("pair", "links"))
        proposed: dict[int, list[Sequence[Span]]] = defaultdict(list)
        stored = Suggestion.objects.filter(pair__in=chunk).exclude(suggester=table.DISCOVERY).order_by("suggester")
        for pair_id, name, terms, alignment in stored.values_list("pair", "suggester", "terms", "alignment"):
            spans = stored_spans(terms, categories)
            proposed[pair_id] += core.groups_of(span if span.source else replace(span, source=name) for span in spans)
            if alignment:
                aligned.setdefault(pair_id, alignment)
        for pair in Pair.objects.filter(pk__in=chunk).select_related("revision").order_by("position"):
            spans = _standing(annotation_of(pair.revision, categories), proposed[pair.pk])
            alignment = [Alignment(*row) for row in aligned.get(pair.pk, ())]
            yield Passage(core.Pair(pair.zh, pair.en, spans, extra=pair.extra), alignment, pair.pk)


def _standing(decided: Annotation, proposed: Iterable[Sequence[Span]]) -> tuple[Span, ...]:
    """People's decisions, and the proposals that these leave open."""
    groups: list[Sequence[Span]] = [*core.groups_of(replace(span, source=REVIEWED) for span in decided.spans)]
    for group in proposed if decided.state != State.REVIEWED else ():
        if not any(span.place in decided.rejected or any(map(span.overlaps, decided.spans)) for span in group):
            groups.append(group)
    return core.from_groups(groups)


def _rows(terms: Sequence[listing.Term]) -> list[RankedTerm]:
    places = _places({evidence.passage for term in terms for evidence in term.evidence})
    known, categories = termbase.suggester(), taxonomy.load()
    rows: dict[tuple[str, str], RankedTerm] = {}
    for term in terms:
        zh, en, source, category = term.zh, term.en, term.source, term.category
        if term.one_sided and not (zh and en):
            text = zh or en
            matches = (match for match in known.matches(text, term.one_sided) if match.end - match.start == len(text))
            if entry := next((entry for match in matches for entry in match.entries if entry.zh and entry.en), None):
                zh, en, category = zh or entry.zh[0], en or entry.en[0], category or entry.category
        keys = term_key("zh", zh), term_key("en", en)
        if keys not in rows:
            rows[keys] = RankedTerm(
                rank=len(rows) + 1,
                score=term.score,
                zh=zh,
                en=en,
                zh_key=keys[0],
                en_key=keys[1],
                count=term.count,
                category=categories.offered_for(category),
                source=source,
                probability=term.probability,
                one_sided=term.one_sided or "",
                abbreviation=term.abbreviation,
                short=term.short,
                spellings=term.spellings,
                evidence=[{"kind": kind.value, "pair": at, **places.get(at, {})} for kind, at in term.evidence],
            )
    listed = list(rows.values())
    for row, head in zip(listed, grouping.rows_of(listed), strict=True):
        row.row = head
    return listed


def _places(pair_ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    return {
        pk: {name: extra[name] for name in ("section", "page") if isinstance(extra.get(name), str | int)}
        for chunk in chunks(pair_ids, 500)
        for pk, extra in Pair.stored.filter(pk__in=chunk).values_list("pk", "extra")
    }


def _or_known(side: Side, found: dict[str, list[Equivalent]]) -> dict[str, list[Equivalent]]:
    return {
        term: seen or [Equivalent(known.text, 0) for known in termbase.counterparts(side, term)]
        for term, seen in found.items()
    }


def _ids(pairs: QuerySet[Pair]) -> list[int]:
    return list(pairs.values_list("pk", flat=True))

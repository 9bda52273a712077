"""The job that checks a corpus, and stores each rendering with its places."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.progress import Progress
from termbank.concepts import glossary, rules, storage, text_index
from termbank.db.transactions import in_turns, snapshot, turn
from termbank.deliverables.check import direction, findings, freshness, naming, surveying, weighing
from termbank.deliverables.check.surveying import Use
from termbank.deliverables.check.weighing import Group
from termbank.formats.printing.ordering import OTHER, usable
from termbank.formats.terms.records import ConceptRecord
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.keys import term_key
from termbank.models import Concept, Corpus, Link, Pair
from termbank.models.deliverables import Check, Rendering, Ruling
from termbank.models.termbase import Acceptance

READING = gettext_noop("Finding the terms' places")

_FOUND = ["concept", "term", "text", "places", "count", "worth"]


def run_check(run: Run, corpus_id: int, basis: int) -> Outcome:
    """`basis` only tells one request from another: the run goes by the corpus as it is now."""
    if not Corpus.objects.filter(pk=corpus_id).exists():
        return Outcome(_("The corpus was deleted."))
    _check(run, corpus_id)
    message = _("Findings to decide: %(count)d") % {"count": findings.counts(corpus_id).open}
    return Outcome(message, {"url": reverse("check", args=[corpus_id])})


def _check(run: Run, corpus_id: int) -> None:
    with snapshot():
        check, pairs = freshness.of(corpus_id), text_index.prose().filter(corpus=corpus_id)
        basis = freshness.basis(check)
        original = check.stated or direction.guess(pairs.values_list(*SIDES).iterator())
        entries = storage.stream(glossary.of(corpus_id))
        records = {pk: record for pk, record in entries if all(usable(record, side) for side in SIDES)}
        sides = [side for side in SIDES if original in (side, Check.Original.BOTH)]
        texts, uses = surveying.survey(_read(pairs, run.progress) if records else (), records, sides)
        uses = list(_with_links(uses, corpus_id))
        unconfirmed = _unconfirmed()
    named = naming.named([use for use in uses if not use.rendering], texts, records, run.progress)
    groups = weighing.weighed([use for use in uses if use.rendering] + named, texts, records, unconfirmed)
    with turn():
        run.confirm()
        if not Corpus.objects.filter(pk=corpus_id).exists():
            return
        Check.objects.update_or_create(pk=corpus_id, defaults={"basis": None, "original": original})
    _store(corpus_id, groups, records, run.progress)
    with turn():
        run.confirm()
        Check.objects.filter(pk=corpus_id).update(basis=basis)


def _read(pairs: QuerySet[Pair], progress: Progress) -> Iterator[Pair]:
    total = pairs.count()
    loaded = pairs.select_related("revision").only(*SIDES, "revision__rejected", "revision__terms")
    for done, pair in enumerate(loaded.order_by("position").iterator()):
        progress(READING, done, total)
        yield pair


def _with_links(uses: Sequence[Use], corpus_id: int) -> Iterator[Use]:
    """Where a reviewer linked the term to its rendering, nothing needs guessing."""
    linked: dict[tuple[int, Side, str], str] = {}
    rows = Link.objects.filter(pair__corpus=corpus_id).values_list("pair", "zh_key", "zh_text", "en_key", "en_text")
    for pair_id, zh_key, zh, en_key, en in rows.iterator():
        linked[pair_id, "zh", zh_key], linked[pair_id, "en", en_key] = en, zh
    for use in uses:
        if linked and not (use.rendering or use.repeated):
            key = term_key(use.side, use.text.side(use.side)[slice(*use.term)])
            text = linked.get((use.text.pair_id, use.side, key), "")
            if text and (start := use.text.side(OTHER[use.side]).find(text)) >= 0:
                use = replace(use, rendering=(start, start + len(text)))
        yield use


def _unconfirmed() -> set[tuple[int, str, str]]:
    """A row of the Terms page brings rival renderings along as variants, which is no decision to allow them."""
    brought = Acceptance.objects.values_list("concept", "brought")
    allowed = Rendering.objects.filter(ruling__action=Ruling.Action.ALLOW).values_list("concept", "language", "key")
    return {(pk, side, key) for pk, about in brought for side, key in about.get("terms", ())} - set(allowed)


def _store(corpus_id: int, groups: Sequence[Group], records: Mapping[int, ConceptRecord], progress: Progress) -> None:
    """An earlier row is known by its two terms, so a ruling outlasts a merge or a split of its concept."""
    stored = Rendering.objects.filter(corpus=corpus_id)
    earlier: dict[tuple[str, str, str], list[tuple[int, int]]] = defaultdict(list)
    for pk, concept, side, term, key in stored.values_list("pk", "concept", "language", "term", "key"):
        earlier[side, term_key("en" if side == "zh" else "zh", term), key].append((pk, concept))
    rulings = Ruling.objects.filter(corpus=corpus_id)
    ruled = set(rulings.values_list("rendering", flat=True))
    # What a decision made of a rendering must not change its worth, which is needed again if that is undone.
    decided = dict(stored.filter(findings.DECIDED | Q(pk__in=rulings.values("displaced"))).values_list("pk", "worth"))
    left = {pk for rows in earlier.values() for pk, _concept in rows}
    rows = []
    for group in groups:
        row = _row(corpus_id, group, records[group.concept])
        keys = rules.keys_of(records[group.concept], group.side)
        same = [one for key in keys for one in earlier.get((row.language, key, row.key), ()) if one[0] in left]
        if same:
            row.pk = max(same, key=lambda one: (one[0] in ruled, one[1] == group.concept))[0]
            row.worth = decided.get(row.pk, row.worth)
            left.remove(row.pk)
        rows.append(row)
    for step in in_turns(rows, progress, gettext_noop("Storing")):
        with storage.writing():
            alive = set(Concept.stored.filter(pk__in=[row.concept_id for row in step]).values_list("pk", flat=True))
            for with_id in (True, False):
                some = [row for row in step if row.concept_id in alive and bool(row.pk) == with_id]
                Rendering.objects.bulk_create(some, update_conflicts=True, unique_fields=["id"], update_fields=_FOUND)
    for ids in in_turns(sorted(left)):
        with storage.writing():
            displaced = Ruling.objects.filter(displaced__in=ids).values("displaced")
            stored.filter(pk__in=ids, ruling=None).exclude(pk__in=displaced).delete()
            stored.filter(pk__in=ids).update(places=[], count=0)


def _row(corpus_id: int, group: Group, record: ConceptRecord) -> Rendering:
    keys = Counter(term_key(group.side, use.text.side(group.side)[slice(*use.term)]) for use in group.uses)
    term = max(record.terms_in(group.side), key=lambda term: keys[term_key(group.side, term.text)])
    places = {use.text.pair_id: [*use.term, *(use.rendering or (0, 0))] for use in reversed(group.uses)}
    return Rendering(
        corpus_id=corpus_id,
        concept_id=group.concept,
        language=OTHER[group.side],
        term=term.text,
        text=group.text,
        key=group.key,
        places=[[pair_id, *offsets] for pair_id, offsets in sorted(places.items())],
        count=len(places),
        worth=group.worth,
    )

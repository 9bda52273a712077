"""Replacing pairs by successors that inherit their place, labels, suggestions, opinions, flags and citations."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F, Min

from annotation.models import Flag, Opinion
from annotation.repair import carrying, hints
from annotation.repair.carrying import Carried, Draft
from mcgnn.core.pairs import State
from mcgnn.core.paragraphs import EXAMPLE
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of, stored_spans
from termbank.concepts import citations
from termbank.corpus import revisions
from termbank.corpus.pairs import POSITION_STEP, digest_of, new_pair
from termbank.models import Pair, Revision, Split, Suggestion
from termbank.models.corpus import PairSupply
from termbank.suggestions import ranking

MAX_TYPO = 20  # new characters that a reviewed pair can take in and still count as reviewed


def succeed(old: Sequence[Pair], drafts: Sequence[Draft], change: revisions.Change) -> tuple[list[Pair], Carried]:
    """The caller holds a transaction in which it locked `old`, which are neighbours in the corpus's order."""
    categories = taxonomy.load()
    Pair.stored.filter(pk__in=[pair.pk for pair in old]).update(superseded=True)
    sources = [carrying.sources_of(draft) for draft in drafts]
    new = []
    for number, (draft, position) in enumerate(zip(drafts, _positions(old, len(drafts)), strict=True)):
        key = old[number].key if number < len(old) else _further_key(old[0], number)
        new.append(_successor(old, draft, key, position))

    annotations, carried = _inherited([annotation_of(pair.revision, categories) for pair in old], drafts)
    for pair, annotation, own in zip(new, annotations, sources, strict=True):
        if annotation.state is not State.UNREVIEWED:
            blind = all(revision and revision.blind for revision in (old[at].revision for at in own))
            revisions.agree([(pair, annotation)], replace(change, blind=blind))
    _carry_suggestions(old, new, drafts, categories)
    _carry_opinions(old, new, drafts, categories)
    heirs = {pair: [each for each, own in zip(new, sources, strict=True) if at in own] for at, pair in enumerate(old)}
    for pair in old:
        if heirs[pair]:
            Flag.objects.filter(pair=pair, resolved=False).update(pair=heirs[pair][0])
    citations.follow(old[0].corpus_id, {pair.key: [heir.key for heir in heirs[pair]] for pair in old})
    return new, carried


def revert(before: Sequence[Pair], after: Sequence[Pair]) -> None:
    """Put locked pairs back in the place of their successors. One whose id an import has taken since gets another."""
    Pair.stored.filter(pk__in=[pair.pk for pair in after]).update(superseded=True)
    heirs: dict[str, list[str]] = {}
    for pair in before:
        if Pair.stored.filter(corpus=pair.corpus_id, key=pair.key, superseded=False).exists():
            heirs[pair.key] = [_further_key(pair, 0)]
            pair.key = _further_key(pair, 0)
        pair.superseded = False
        pair.save(update_fields=["key", "superseded"])
    for pair in after:
        predecessors = list(pair.predecessors.order_by("position"))
        Flag.objects.filter(pair=pair).update(pair=predecessors[0])
        heirs[pair.key] = [each.key for each in predecessors]
        pair.predecessors.clear()
    suggestions.reindex(before)
    citations.follow(before[0].corpus_id, heirs)


def mark(pair: Pair, predecessor: Pair, *, aside: bool) -> None:
    """Its sides are as well or as badly matched as before."""
    pair.extra = {name: value for name, value in pair.extra.items() if name != "kind"}
    pair.extra |= {"kind": EXAMPLE} if aside else {}
    pair.aside, pair.alignment_score = aside, predecessor.alignment_score
    pair.save(update_fields=["extra", "aside", "alignment_score"])


def _further_key(pair: Pair, number: int) -> str:
    """A row is replaced once at a time. Its text counts too, as the ids may have come from another installation."""
    return f"{pair.key[:240]}~{digest_of(f'{pair.pk} {number}', pair.digest)[:12]}"


def _successor(old: Sequence[Pair], draft: Draft, key: str, position: int) -> Pair:
    predecessors = [old[at] for at in carrying.sources_of(draft)]
    main = predecessors[0]
    # Text that a model may have trained on must not move into an evaluation split.
    trained = any(pair.split == Split.TRAIN and pair.state == State.REVIEWED for pair in predecessors)
    pair = new_pair(
        draft["zh"].text,
        draft["en"].text,
        key=key,
        origin=main.origin,
        document=main.document,
        position=position,
        split=Split.TRAIN if trained else main.split,
    )
    pair.extra = hints.inherited(old, draft, key)
    # An empty side is no fault in a text that has no translation, or where someone has said so.
    was_meant = all(each.alignment_score is None and _is_one_sided(each) for each in old)
    pair.alignment_score = 0 if _is_one_sided(pair) and not was_meant else None
    pair.aside = all(each.aside for each in predecessors)
    pair.save()
    pair.predecessors.set(predecessors)
    return pair


def _is_one_sided(pair: Pair) -> bool:
    return not (pair.zh.strip() and pair.en.strip())


def _positions(old: Sequence[Pair], count: int) -> list[int]:
    """A further pair goes halfway to the next, superseded ones included, since an undo may bring those back."""
    positions = [pair.position for pair in old][:count]
    if count > len(old):
        later = Pair.stored.filter(corpus_id=old[0].corpus_id, position__gt=positions[-1])
        gap = (later.aggregate(next=Min("position"))["next"] or positions[-1] + POSITION_STEP) - positions[-1]
        if gap < 2:
            supplied = PairSupply.objects.filter(origin__corpus=old[0].corpus_id, position__gt=positions[-1])
            for rows in (later, supplied):
                rows.update(position=F("position") + POSITION_STEP)
            gap += POSITION_STEP
        positions.append(positions[-1] + gap // 2)
    return positions


def _inherited(old: Sequence[Annotation], drafts: Sequence[Draft]) -> tuple[list[Annotation], Carried]:
    """A pair stays reviewed only if the repair gives nobody a reason to look at it again."""
    carried = carrying.carry([annotation.spans for annotation in old], drafts)
    rejections = carrying.carry_places([annotation.rejected for annotation in old], drafts)
    annotations = []
    for draft, spans, rejected in zip(drafts, carried.spans, rejections, strict=True):
        states = [old[at].state for at in carrying.sources_of(draft)]
        may_link = len(states) > 1 and any(span.align_id is None for span in spans)
        is_changed = carried.lost_spans or carried.lost_links or carried.reworded
        settled = not (is_changed or may_link or _new_characters(draft) > MAX_TYPO)
        if settled and set(states) == {State.REVIEWED}:
            state = State.REVIEWED
        else:
            state = State.PARTLY_REVIEWED if spans or rejected or State.REVIEWED in states else State.UNREVIEWED
        annotations.append(Annotation(spans, state, rejected - {span.place for span in spans}))
    return annotations, carried


def _new_characters(draft: Draft) -> int:
    return sum(
        len(side.text) - len({at for s in side.stretches for at in range(s.at, s.at + s.end - s.start)})
        for side in draft.values()
    )


def _carry_suggestions(
    old: Sequence[Pair], new: Sequence[Pair], drafts: Sequence[Draft], categories: taxonomy.Taxonomy
) -> None:
    """Only imported ones, since the other suggesters can look at the new text."""
    rows = {row.pair_id: row for row in Suggestion.objects.filter(pair__in=old, suggester=ranking.IMPORTED)}
    if rows:
        spans = [stored_spans(rows[pair.pk].terms, categories) if pair.pk in rows else () for pair in old]
        carried = zip(new, carrying.carry(spans, drafts).spans, strict=True)
        proposals = {pair.pk: suggestions.Proposal(own) for pair, own in carried if own}
        suggestions.store(ranking.IMPORTED, next(iter(rows.values())).version, proposals)


def _carry_opinions(
    old: Sequence[Pair], new: Sequence[Pair], drafts: Sequence[Draft], categories: taxonomy.Taxonomy
) -> None:
    """Blind work that is not settled yet stays its author's, and stays blind."""
    waiting = [pair for pair in old if pair.state != State.REVIEWED]
    opinions = list(Opinion.objects.filter(pair__in=waiting).select_related("revision", "author"))
    for author in {opinion.author for opinion in opinions}:
        own = {opinion.pair_id: opinion.revision for opinion in opinions if opinion.author == author}
        annotations, _carried = _inherited([annotation_of(own.get(pair.pk), categories) for pair in old], drafts)
        blind = all(revision.blind for revision in own.values())
        change = revisions.Change(author, Revision.Kind.REPAIR, uuid.uuid4(), blind)
        for pair, annotation in zip(new, annotations, strict=True):
            if annotation.state is not State.UNREVIEWED:
                revision = revisions.save(pair.pk, annotation, base=pair.revision_id, change=change, opinion=True)
                Opinion.objects.create(pair=pair, author=author, revision=revision)
    for pair in new:
        if Opinion.objects.filter(pair=pair).count() > 1:
            Opinion.objects.filter(pair=pair).update(complete=True)

"""Choosing the partly known sentences to train on: few, since training takes time, and for as many terms as can be."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from django.db.models import Exists, OuterRef

from annotation.training import marking
from annotation.training.lessons import Decided, Lesson, Term, terms_in
from annotation.training.marking import sentence_of
from mcgnn.core import pairs as core
from termbank.db.bulk import chunks
from termbank.keys import term_key
from termbank.models import Pair, Revision, Split

MOST_PAIRS = 600
EACH = 4  # sentences for one decision


class Pool:
    """The sentences to choose from, other than the `taken` ones. Test pairs are left for the day they are reviewed."""

    def __init__(self, decided: Decided, taken: Collection[str]) -> None:
        self._decided = decided
        pairs = marking.open_pairs().exclude(split=Split.TEST)
        found = marking.find(decided.lessons, pairs, taken)
        # A topic is a lesson, or the change set of a batch.
        self._topics: dict[Hashable, list[int]] = dict(islice(found.items(), 2 * MOST_PAIRS))
        self._by_hand: list[int] = []
        edits = Revision.objects.filter(pair=OuterRef("pk"), standing=Revision.Standing.AGREED)
        by_hand = Exists(edits.exclude(kind__in=[Revision.Kind.BULK, Revision.Kind.UNDO]))
        begun = pairs.filter(state=core.State.PARTLY_REVIEWED).annotate(by_hand=by_hand)
        for pk, zh, en, is_by_hand, change_set in begun.values_list(
            "pk", "zh", "en", "by_hand", "revision__change_set"
        ).iterator():
            chosen = self._by_hand if is_by_hand else self._topics.setdefault(change_set, [])
            if len(chosen) < (MOST_PAIRS if is_by_hand else EACH) and sentence_of(core.Pair(zh, en)) not in taken:
                chosen.append(pk)
        self._ids = {pk for each in (self._by_hand, *self._topics.values()) for pk in each}

    def digest(self) -> str:
        """Of what people said about these sentences. It leaves out suggestions, which every new model changes."""
        columns = ("digest", "revision__terms", "revision__rejected")
        said = {
            repr((digest, terms or [], rejected or []))
            for chunk in chunks(self._ids, 500)
            for digest, terms, rejected in Pair.objects.filter(pk__in=chunk).values_list(*columns)
        }
        for lesson in (topic for topic in self._topics if isinstance(topic, Lesson)):
            said.add(repr((lesson, self._decided.verdicts_on(lesson))))
        said.update(repr(place) for place in self._decided.unticked if place[0] in self._ids)
        return hashlib.sha256("\n".join(sorted(said)).encode()).hexdigest()

    def sample(self, reviewed: Iterable[core.Pair], secret: Collection[Term], kept: Collection[str]) -> list[core.Pair]:
        """Pairs that people began by hand, then a sentence for each topic in turn until it has enough.

        `reviewed` pairs count towards that. The `secret` terms stay unmarked, and the `kept` sentences unused.
        """
        marked = {pk: _without(pair, secret) for pk, pair in marking.marked(self._ids, self._decided).items()}
        teaching: dict[Term, list[Hashable]] = defaultdict(list)
        for lesson in (topic for topic in self._topics if isinstance(topic, Lesson)):
            for term in lesson.terms:
                teaching[term].append(lesson)
        shown = {pk: _topics_of(pair, teaching) for pk, pair in marked.items()}
        for topic, pair_ids in self._topics.items():
            for pk in () if isinstance(topic, Lesson) else pair_ids:
                shown[pk].add(topic)
        counts = Counter(topic for pair in reviewed for topic in _topics_of(pair, teaching))
        chosen: dict[str, core.Pair] = {}

        def take_first(pair_ids: Iterable[int]) -> None:
            for pk in pair_ids if len(chosen) < MOST_PAIRS else ():
                sentence = sentence_of(pair := marked[pk])
                if (pair.spans or pair.rejected) and sentence not in chosen and sentence not in kept:
                    chosen[sentence] = pair
                    counts.update(shown[pk])
                    return

        for pk in self._by_hand:
            take_first([pk])
        for enough in range(1, EACH + 1):
            for topic, pair_ids in self._topics.items():
                if counts[topic] < enough:
                    take_first(pk for pk in pair_ids if topic in shown[pk])
        return list(chosen.values())


def _topics_of(pair: core.Pair, teaching: Mapping[Term, Sequence[Hashable]]) -> set[Hashable]:
    return {topic for term in terms_in(pair) for topic in teaching.get(term, ())} if teaching else set()


def _without(pair: core.Pair, secret: Collection[Term]) -> core.Pair:
    def is_secret(side: core.Side, start: int, end: int) -> bool:
        return (side, term_key(side, pair.text(side)[start:end])) in secret

    groups = (group for group in core.groups_of(pair.spans) if not any(is_secret(*span.place) for span in group))
    rejected = tuple(place for place in pair.rejected if not is_secret(*place))
    return replace(pair, spans=core.from_groups(groups), rejected=rejected)

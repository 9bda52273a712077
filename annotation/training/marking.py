"""Finding the sentences that hold decided terms, and marking those terms where that is safe."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotation.models.discovery import RankedTerm
from annotation.review import blind
from annotation.suggesters.cover import Cover
from annotation.training.lessons import Decided, Keys, Lesson
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side, State
from mcgnn.text.matching import Match, Matcher
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, Place, annotation_of
from termbank.db.bulk import chunks
from termbank.models import Pair

TRIED = 12  # sentences for each lesson, since some of its places will be unsafe
LONGEST = 800  # characters of a pair. A whole paragraph takes long to train on, for the sake of a few terms

Mentions = dict[Side, list[Match]]


def open_pairs() -> QuerySet[Pair]:
    """The prose that awaits review, but for what must be labelled blind. The order is fixed, and as good as random."""
    waiting = Pair.objects.filter(aside=False).exclude(state=State.REVIEWED)
    return waiting.exclude(blind.awaiting()).order_by("digest", "pk")


def sentence_of(pair: core.Pair | Pair) -> str:
    """Pairs that share it count as the same, wherever they stand."""
    return pair.zh.strip() or pair.en.strip()


def find(lessons: Sequence[Lesson], pairs: QuerySet[Pair], taken: Collection[str]) -> dict[Lesson, list[int]]:
    """The ids of the first pairs that hold each lesson's terms, if there are any. `taken` sentences are passed over."""
    finder = _Finder(lessons := [lesson for lesson in lessons if lesson.terms])
    found: dict[Lesson, dict[str, int]] = defaultdict(dict)
    short = pairs.alias(size=Length("zh") + Length("en")).filter(size__lte=LONGEST)
    for pk, zh, en in short.values_list("pk", "zh", "en").iterator() if lessons else ():
        if (sentence := sentence_of(pair := core.Pair(zh, en))) not in taken:
            for lesson in finder.mentions(pair):
                if len(found[lesson]) < TRIED:
                    found[lesson].setdefault(sentence, pk)
    return {lesson: list(found[lesson].values()) for lesson in lessons if lesson in found}


def marked(pair_ids: Iterable[int], decided: Decided) -> dict[int, core.Pair]:
    """Each as a partly reviewed pair: what people decided in it, and what their decisions on terms imply."""
    found: dict[int, core.Pair] = {}
    if pair_ids := sorted(set(pair_ids)):
        marker, categories = _Marker(decided), taxonomy.load()
        for chunk in chunks(pair_ids, 500):
            pairs = list(Pair.objects.filter(pk__in=chunk).select_related("revision", "document").defer("search_text"))
            suggested = suggestions.open_for(pairs, categories)
            for pair in pairs:
                found[pair.pk] = marker.marked(pair, annotation_of(pair.revision, categories), suggested[pair.pk])
    return found


class _Finder:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._lessons = {id(lesson.entry): lesson for lesson in lessons}
        self._matcher = Matcher(lesson.entry for lesson in lessons)

    def mentions(self, pair: core.Pair) -> dict[Lesson, Mentions]:
        """Of the lessons that it holds in each language that both have."""
        found: dict[int, Mentions] = defaultdict(lambda: defaultdict(list))
        for side in SIDES:
            for match in self._matcher.all_matches(pair.text(side), side):
                for entry in match.entries:
                    found[id(entry)][side].append(match)
        return {
            self._lessons[number]: mentions
            for number, mentions in found.items()
            if all(side in mentions for side in SIDES if pair.text(side) and getattr(self._lessons[number].entry, side))
        }


class _Marker:
    def __init__(self, decided: Decided) -> None:
        self._decided = decided
        self._finder = _Finder(decided.lessons)
        self._known = Matcher(decided.glossary)
        self._listed = cache(self._listed_in)

    def marked(self, row: Pair, annotation: Annotation, suggested: Sequence[core.Span]) -> core.Pair:
        pair = core.Pair(row.zh, row.en)
        known = [match for side in SIDES for match in self._known.all_matches(pair.text(side), side)]
        listed = [match for side in SIDES for match in self._listed(row.corpus_id).all_matches(pair.text(side), side)]
        rivals = {*map(_place, known + listed), *(span.place for span in suggested)}
        everyday = {_place(match) for match in known if any(entry.everyday for entry in match.entries)}
        groups, rejected = core.groups_of(annotation.spans), set(annotation.rejected)
        taken = Cover(annotation.spans)

        def is_clear(match: Match) -> bool:
            place = _place(match)
            refused = place in annotation.rejected or (row.pk, *place) in self._decided.unticked
            return not (refused or taken.touches(_span(pair, match)) or any(_cuts(each, match) for each in rivals))

        found = self._finder.mentions(pair)
        for lesson in sorted(found, key=lambda lesson: not lesson.accepted):
            mentions = found[lesson]
            clear = {side: list(filter(is_clear, matches)) for side, matches in mentions.items()}
            if lesson.accepted:
                is_ruled_out = any(self._decided.rules_out(keys, row.corpus_id) for keys in _couples(clear))
                if all(clear.values()) and not is_ruled_out and not _is_in_doubt(clear, everyday):
                    for group in _groups(pair, clear, lesson.entry.category):
                        if not any(map(taken.touches, group)):
                            groups.append(group)
                            taken.add(group)
            elif any(self._decided.rejects(keys, row.corpus_id) for keys in _couples(mentions)):
                # Decide everywhere rejects both sides of a wrong translation, though either may be a term.
                rejected -= {
                    _place(m) for each in mentions.values() for m in each if (m.side, m.key) not in lesson.terms
                }
                rejected |= {_place(m) for each in clear.values() for m in each if (m.side, m.key) in lesson.terms}
        return core.Pair(
            row.zh,
            row.en,
            core.from_groups(groups),
            id=row.key,
            document=row.document.name,
            state=State.PARTLY_REVIEWED,
            rejected=tuple(sorted(rejected)),
        )

    def _listed_in(self, corpus_id: int) -> Matcher:
        rows = RankedTerm.objects.filter(ranking__corpus=corpus_id, ranking__live=True)
        return Matcher(
            Entry((zh,), (en,))
            for zh, en, zh_key, en_key in rows.values_list("zh", "en", "zh_key", "en_key")
            if not self._decided.rules_out((zh_key, en_key), corpus_id)
        )


def _is_in_doubt(mentions: Mentions, everyday: Collection[Place]) -> bool:
    """An everyday word or a single character needs a counterpart that is neither."""
    return all(len(match.key) < 2 or _place(match) in everyday for matches in mentions.values() for match in matches)


def _groups(pair: core.Pair, mentions: Mentions, category: str) -> Iterator[tuple[core.Span, ...]]:
    """Where a term is repeated, nobody has said which mention goes with which, so they stay unlinked."""
    spans = [_span(pair, match, category) for matches in mentions.values() for match in matches]
    return iter([tuple(spans)]) if len(spans) == len(mentions) else ((span,) for span in spans)


def _couples(mentions: Mentions) -> Iterator[Keys]:
    zh, en = ({match.key for match in mentions.get(side, ())} or {""} for side in SIDES)
    return product(zh, en)


def _cuts(other: Place, match: Match) -> bool:
    """It overlaps the match and reaches out of it."""
    side, start, end = other
    return side == match.side and start < match.end and match.start < end and (start < match.start or match.end < end)


def _place(match: Match) -> Place:
    return match.side, match.start, match.end


def _span(pair: core.Pair, match: Match, category: str = "") -> core.Span:
    return core.Span(*_place(match), pair.text(match.side)[match.start : match.end], category)

"""A term pair that somebody rejected is suggested nowhere, except in a corpus for which it was accepted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, MutableMapping, Sequence

from mcgnn.core.pairs import Span, groups_of
from termbank.annotations import term_columns
from termbank.keys import term_key
from termbank.models import Pair
from termbank.models.decisions import Verdict

Holding = Mapping[tuple[str, str], set[tuple[str, int | None]]]  # by keys, each verdict's kind and corpus


def remove(pairs: Iterable[Pair], proposals: Mapping[int, MutableMapping[str, Sequence[Span]]]) -> None:
    """Take the rejected term pairs out of `proposals`, which are by pair id and suggester."""
    if not proposals:
        return
    holding = _verdicts(
        span for by_suggester in proposals.values() for spans in by_suggester.values() for span in spans
    )
    if any(kind == Verdict.Kind.REJECTED for found in holding.values() for kind, _corpus in found):
        for pair in pairs:
            for suggester, spans in proposals.get(pair.pk, {}).items():
                kept = (group for group in groups_of(spans) if not _is_rejected(group, pair.corpus_id, holding))
                proposals[pair.pk][suggester] = [span for group in kept for span in group]


def _verdicts(spans: Iterable[Span]) -> Holding:
    keys = {"zh": {""}, "en": {""}}
    for side, text in {(span.side, span.text) for span in spans}:
        keys[side].add(term_key(side, text))
    found: dict[tuple[str, str], set[tuple[str, int | None]]] = defaultdict(set)
    # The English keys are compared here: given both lists, SQLite looks up every combination of them.
    for zh_key, en_key, kind, corpus_id in Verdict.objects.filter(zh_key__in=keys["zh"]).values_list(
        "zh_key", "en_key", "kind", "corpus"
    ):
        if en_key in keys["en"]:
            found[zh_key, en_key].add((kind, corpus_id))
    return found


def _is_rejected(group: Sequence[Span], corpus_id: int, holding: Holding) -> bool:
    columns = term_columns(group)
    found = holding.get((columns["zh_key"], columns["en_key"]), set())
    rejected = not found.isdisjoint([(Verdict.Kind.REJECTED, None), (Verdict.Kind.REJECTED, corpus_id)])
    return rejected and (Verdict.Kind.ACCEPTED, corpus_id) not in found

"""The plain dictionary baseline: the longest known term, its commonest category, and known translations in order."""

from collections.abc import Collection
from dataclasses import replace

from mcgnn.core.pairs import Pair, Side, Span, from_groups
from mcgnn.features.lexicon import Hint, Lexicon


def look_up(pair: Pair, lexicon: Lexicon, categories: Collection[str]) -> Pair:
    taken: set[tuple[Side, int]] = set()
    found: list[tuple[Span, Hint]] = []
    for hint in sorted(lexicon.hints(pair), key=lambda hint: (hint.start - hint.end, hint.start)):
        places = [(hint.side, at) for at in range(hint.start, hint.end)]
        known = {category: share for category, share in sorted(hint.categories.items()) if category in categories}
        if known and taken.isdisjoint(places):
            taken.update(places)
            category = max(known, key=known.__getitem__)
            text = pair.text(hint.side)[hint.start : hint.end]
            confidence = hint.reliability * known[category]
            found.append((Span(hint.side, hint.start, hint.end, text, category, confidence=confidence), hint))
    found.sort(key=lambda one: one[0].start)
    english = [(span, hint) for span, hint in found if span.side == "en"]
    groups = []
    for span, hint in (one for one in found if one[0].side == "zh"):
        if counterpart := next((other for other in english if other[1].concepts & hint.concepts), None):
            english.remove(counterpart)
            confidence = min(hint.reliability, counterpart[1].reliability)
            groups.append(
                [replace(one, category=span.category, link_confidence=confidence) for one in (span, counterpart[0])]
            )
        else:
            groups.append([span])
    return pair.with_spans(from_groups(groups + [[span] for span, _ in english]))

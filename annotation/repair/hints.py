"""What a successor inherits of `Pair.extra`. It may have come in any file, so no shape is taken on trust."""

from collections.abc import Sequence
from typing import Any

from annotation.repair import carrying
from annotation.repair.carrying import Draft
from mcgnn.core.pairs import SIDES
from termbank.corpus.pairs import is_aside
from termbank.models import Pair


def inherited(old: Sequence[Pair], draft: Draft, key: str) -> dict[str, Any]:
    sources = [old[at] for at in carrying.sources_of(draft)]
    main = sources[0]
    extra = {name: value for pair in reversed(sources) for name, value in pair.extra.items()}
    if key != main.key or "id" not in main.extra:
        extra.pop("id", None)
    for name in ("kind", "heading"):  # these describe a whole pair
        if name not in main.extra:
            extra.pop(name, None)
    if is_aside(extra) and not all(pair.aside for pair in sources):
        del extra["kind"]
    if len(sources) > 1 and isinstance(extra.get("index"), list):
        entries = [entry for pair in old if pair in sources for entry in _listed(pair, "index")]
        extra["index"] = [entry for at, entry in enumerate(entries) if entry not in entries[:at]]
    if any(_emphasis(pair) for pair in sources):
        extra["emphasis"] = _moved_emphasis(old, draft)
    return {name: value for name, value in extra.items() if (name, value) != ("emphasis", [])}


def _moved_emphasis(old: Sequence[Pair], draft: Draft) -> list[list[Any]]:
    """Only where all of its text is unchanged."""
    moved = {
        (side, start - stretch.start + stretch.at, end - stretch.start + stretch.at): None
        for source, pair in enumerate(old)
        for side, start, end in _emphasis(pair)
        for stretch in [_stretch_of(draft, source, side, start, end)]
        if stretch
    }
    return [list(place) for place in moved]


def _stretch_of(draft: Draft, source: int, side: Any, start: int, end: int) -> carrying.Stretch | None:
    return next((s for s in draft[side].stretches if s.source == source and s.start <= start < end <= s.end), None)


def _emphasis(pair: Pair) -> list[list[Any]]:
    shaped = (place for place in _listed(pair, "emphasis") if isinstance(place, list) and len(place) == 3)
    return [place for place in shaped if place[0] in SIDES and all(isinstance(at, int) for at in place[1:])]


def _listed(pair: Pair, name: str) -> list[Any]:
    value = pair.extra.get(name)
    return value if isinstance(value, list) else []

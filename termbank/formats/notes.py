"""What a reader left out or a writer could not hold."""

from collections import Counter, defaultdict

from django.utils.translation import gettext as _


class Notes:
    """Each remark, with how often it applied and the first places where it did."""

    def __init__(self, examples: int = 5) -> None:
        self.examples = examples
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[str]] = defaultdict(list)

    def add(self, remark: str, place: int | str | None = None) -> None:
        """`place` is a line's number, or a name."""
        self.counts[remark] += 1
        if place and len(self.places[remark]) < self.examples:
            self.places[remark].append(_("line %d") % place if isinstance(place, int) else place[:60])

    def include(self, other: "Notes", name: str = "") -> None:
        """Those of another file, which is named unless these are about it anyway."""
        for remark, count in other.counts.items():
            own = f"{remark} ({name})" if name else remark
            self.counts[own] += count
            self.places[own] += other.places[remark]

    def lines(self) -> list[str]:
        lines = []
        for remark, count in self.counts.items():
            places = self.places[remark]
            examples = ", ".join([*dict.fromkeys(places), *(["…"] if count > len(places) else [])])
            lines.append(f"{remark}: {count:,}" + (f" ({examples})" if places else ""))
        return lines

"""What a reader left out or a writer could not hold."""

from collections import Counter, defaultdict

EXAMPLES = 5


class Notes:
    """Each remark, with how often it applied and the first places where it did."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[str]] = defaultdict(list)

    def add(self, remark: str, place: object = None) -> None:
        self.counts[remark] += 1
        if place and len(self.places[remark]) < EXAMPLES:
            self.places[remark].append(str(place)[:60])

    def lines(self, place: str = "%s") -> list[str]:
        """`place` words a list of places, as in "lines %s"."""
        lines = []
        for remark, count in self.counts.items():
            places = self.places[remark]
            examples = f" ({place % ', '.join(places)}{', …' if count > len(places) else ''})" if places else ""
            lines.append(f"{remark}: {count:,}{examples}")
        return lines

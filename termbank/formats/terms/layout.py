"""Which column of a glossary holds what. The terms are found first, by header and by look, and the rest after them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES, Side
from termbank.formats.languages import side_of_tag
from termbank.formats.tables import Row
from termbank.formats.terms import headers, looks, roles
from termbank.formats.terms.entries import Column

SAMPLE = 300


@dataclass(frozen=True)
class Layout:
    """`roles` has one for each column. With a `problem` they are only a guess, which the person must settle."""

    titles: Sequence[Row]
    header: Row | None
    rows: Sequence[Row]
    roles: list[str]
    problem: str = ""

    @property
    def has_terms(self) -> bool:
        return set(SIDES) <= set(self.roles)

    @cached_property
    def is_own(self) -> bool:
        """Whether Termbank wrote the table. Some of its columns may have been deleted since."""
        return bool(_own_names(self.header))

    @cached_property
    def columns(self) -> list[Column]:
        """Those that have a header or hold anything."""
        found = (
            Column(at + 1, self.header.cell(at).strip()[:60] if self.header else "", role, _examples(self.rows, at))
            for at, role in enumerate(self.roles)
        )
        return [column for column in found if column.header or column.examples]


@dataclass(frozen=True)
class _Profile:
    at: int
    name: str  # what the header says
    look: str  # the role that the cells show
    cells: list[str]

    def weight(self, side: Side) -> float:
        """Counting each value once keeps a column of subjects or chapters from winning."""
        return sum(looks.termhood(cell, side) for cell in set(self.cells))

    def is_plainly(self, side: Side) -> bool:
        return self.could_hold(side) and self.weight(side) >= 0.4 * len(self.cells) and self.look != "category"

    def could_hold(self, side: Side) -> bool:
        terms = [cell for cell in self.cells if looks.termhood(cell, side)]
        share = 1 / 3 if side == "zh" else 1 / 2
        is_varied = len(set(terms)) > 0.2 * len(terms) and (len(set(terms)) > 1 or len(terms) < 3)
        return looks.script_of_column(self.cells) == side and len(terms) >= share * len(self.cells) and is_varied


def find(
    rows: Sequence[Row],
    is_category: Callable[[str], object],
    *,
    has_header: bool | None = None,
    chosen: Mapping[str, str] | None = None,
    is_tabbed: bool = False,
) -> Layout:
    """`has_header` and `chosen`, which gives roles by column number, overrule what is found."""
    first = headers.count_titles(rows)
    at = None if has_header is False else headers.find(rows)
    at = first if at is None and has_header and rows else at
    header = None if at is None else rows[at]
    titles, body = (rows[:first], rows[first:]) if at is None else (rows[:at], rows[at + 1 :])
    sample = body[:: len(body) // SAMPLE + 1]
    width = min(max((len(row.cells) for row in rows), default=0), headers.MAX_COLUMNS)
    columns = [_profile(at, header, sample, is_category) for at in range(width)]
    found = {one.at: role for one in columns if (role := (chosen or {}).get(str(one.at + 1)))}
    if names := _own_names(header):  # a column that someone added, such as "Comments" beside "note", is theirs
        own = {at: name for at, name in enumerate(names[:width]) if name in roles.EVERY and names.index(name) == at}
        found = {one.at: roles.NONE for one in columns if one.name in own.values()} | own | found
    is_omegat = is_tabbed and header is None and width <= 3
    problem = _find_terms(columns, found, is_omegat=is_omegat)
    found = dict.fromkeys(_about_other_languages(columns, found), roles.NONE) | found
    for one in columns:
        found.setdefault(one.at, _other_role(one, found, has_header=header is not None, is_omegat=is_omegat))
    return Layout(titles, header, body, [found[at] for at in range(width)], problem)


def _own_names(header: Row | None) -> list[str]:
    """The header's cells, if it is an export's."""
    names = [cell.strip().lower() for cell in header.cells] if header else []
    return names if "fingerprint" in names or {"id", "zh admitted", "en admitted"} <= set(names) else []


def _profile(at: int, header: Row | None, sample: Sequence[Row], is_category: Callable[[str], object]) -> _Profile:
    cells = headers.column(sample, at)
    return _Profile(
        at, roles.named_by(header.cell(at).strip()) if header else "", looks.role_of(cells, is_category), cells
    )


def _find_terms(columns: Sequence[_Profile], found: dict[int, str], *, is_omegat: bool) -> str:
    """Adds the columns of terms to `found`, and says what is wrong if they are missing or in doubt."""
    named = [one for one in columns if one.at not in found and one.name in SIDES]
    swapped = {(one.name, looks.script_of_column(one.cells)) for one in named} == {("zh", "en"), ("en", "zh")}
    is_chosen = set(found.values())
    for one in named:
        if (side := ("en" if one.name == "zh" else "zh") if swapped else one.name) not in is_chosen:
            found[one.at] = side
    if [found.get(one.at) for one in named[:4]] in (["zh", "en"] * 2, ["en", "zh"] * 2):
        return _("two lists seem to stand side by side, so import one at a time")
    free = [one for one in columns if one.at not in found]
    if is_omegat and all(any(one.is_plainly(side) for one in free[:2] if one.at < 2) for side in SIDES):
        free = free[:2]  # its third column is a comment, however short
    candidates = {side: _candidates(free, side) for side in SIDES if side not in found.values()}
    found.update((ones[0].at, side) for side, ones in candidates.items() if ones)
    for side, ones in candidates.items():
        if not ones:
            return _("no column holds Chinese terms") if side == "zh" else _("no column holds English terms")
    last = max(at for at, role in found.items() if role in SIDES)
    for side, (best, *others) in candidates.items():
        for other in others:
            needed = 0.75 if other.at < last else 0.95  # what stands after both terms is likelier a remark
            if other.weight(side) >= needed * best.weight(side):
                cause = (
                    _("columns %(one)d (%(this)s) and %(other)d (%(that)s) could each hold the Chinese terms")
                    if side == "zh"
                    else _("columns %(one)d (%(this)s) and %(other)d (%(that)s) could each hold the English terms")
                )
                examples = {"this": best.cells[0][:30], "that": other.cells[0][:30]}
                return cause % {"one": best.at + 1, "other": other.at + 1, **examples}
    return ""


def _candidates(columns: Sequence[_Profile], side: Side) -> list[_Profile]:
    """The columns with the best claim to this language's terms, the likeliest first."""
    able = [one for one in columns if one.name != roles.FOREIGN and one.look != "language" and one.could_hold(side)]
    for names in ((roles.ORIGINAL, roles.TRANSLATION), ("traditional",)):
        if headed := [one for one in able if one.name in names]:
            return _by_weight(headed, side)
    if any(one.name == roles.TRANSLATION for one in columns) and (ones := [c for c in able if c.name == "source"]):
        return ones
    most = max((one.weight(side) for one in able), default=0)
    able = [one for one in able if one.weight(side) >= 0.3 * most]
    full = [one for one in able if one.weight(side) >= 0.6 * most]
    able = [one for one in able if not any(looks.explains(one.cells, other.cells, side) for other in full)]
    unnamed = [one for one in able if not one.name]
    # A word list heads its equivalents 释义 or "meaning", but sentences under that header are what it says.
    short = [one for one in able if one.weight(side) >= 0.8 * len(one.cells) and one.name in ("source", "definition")]
    return _by_weight([one for one in unnamed if not one.look] or unnamed or short, side)


def _by_weight(columns: Sequence[_Profile], side: Side) -> list[_Profile]:
    """The leftmost of those that are nearly as good as the best comes first."""
    most = max((one.weight(side) for one in columns), default=0)
    return sorted(columns, key=lambda one: one.weight(side) < 0.75 * most)


def _about_other_languages(columns: Sequence[_Profile], found: Mapping[int, str]) -> Iterator[int]:
    """A termbase's export repeats the same columns after the terms of each language."""
    names = [one.name for one in columns]
    is_foreign = False
    for at, name in enumerate(names):
        if found.get(at) in SIDES or name == "traditional":
            is_foreign = False
        elif name == roles.FOREIGN or names[at + 1 : at + 2] == ["term info"]:
            is_foreign = True
        elif is_foreign and name and names.count(name) > 1:
            yield at


def _other_role(column: _Profile, found: Mapping[int, str], *, has_header: bool, is_omegat: bool) -> str:
    if column.look == "language" and column.name in ("", "language", "source", roles.TRANSLATION):
        is_initials = not column.name and all(len(cell) == 2 and not side_of_tag(cell) for cell in column.cells)
        return roles.NONE if is_initials else "language"
    if column.name in roles.EVERY:
        return roles.NONE if column.name in (*SIDES, "language") else column.name
    if column.name or not looks.script_of_column(column.cells):
        return roles.NONE
    if column.look and column.look not in found.values() and not (has_header and column.look == "abbreviation"):
        return column.look
    if has_header:
        return roles.NONE
    if is_omegat or looks.is_wordy(column.cells, looks.script_of_column(column.cells) or "en"):
        return roles.NONE if "note" in found.values() else "note"
    repeats = len(set(column.cells)) < len(column.cells)
    return "category" if repeats and "category" not in found.values() else roles.NONE


def _examples(rows: Sequence[Row], at: int) -> list[str]:
    examples: dict[str, None] = {}
    for row in rows:
        if (text := row.cell(at).strip()[:60]) and examples.setdefault(text) is None and len(examples) == 3:
            break
    return list(examples)

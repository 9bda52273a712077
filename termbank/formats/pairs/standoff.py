"""What doccano and Label Studio have in common: labelled stretches of text fields, and relations between them."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from mcgnn.core.bio import SEPARATOR
from mcgnn.core.errors import InputError
from mcgnn.core.han import HAN
from mcgnn.core.pairs import SIDES, Pair, Side, Span, from_groups
from termbank.formats import columns
from termbank.formats.languages import LATIN, side_of_text
from termbank.formats.notes import Notes

RELATION = "translates"
NO_CATEGORY = "Uncategorised"  # both tools need a label for each span, and a suggestion may have none

_T = TypeVar("_T")
_BETWEEN = re.compile(rf" ?(?:\r?\n)?{SEPARATOR}(?:\r?\n)? ?", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?:\r?\n)+")
_NOT_SENTENCES = re.compile(r"(?:.*_)?(?:id|document|state|url|file|annotator|created_at|updated_at)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Part:
    """Where one side stands in a record."""

    field: str
    start: int
    text: str


@dataclass(frozen=True, slots=True)
class Region:
    id: Hashable
    field: str
    start: int
    end: int
    label: str
    text: str | None = None
    no_equivalent: bool = False


def get(record: object, key: str, kind: type[_T], default: _T | None = None) -> _T:
    """A value of the expected type. Without a default, the key is required."""
    value = record.get(key) if isinstance(record, dict) else None
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None and default is not None and isinstance(record, dict):
        return default
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise InputError(_('the key "%(key)s" is missing or holds the wrong kind of value') % {"key": key})
    return value


def parts_of(record: Mapping[str, Any], labelled: Iterable[str]) -> dict[Side, Part]:
    """The two sides: two text fields, or the halves of one. `labelled` names the fields known to hold a side."""
    texts = {name: value for name, value in record.items() if isinstance(value, str)}
    named = {side: name for name in reversed(texts) if (side := columns.side_of_header(name))}
    known = [name for name in dict.fromkeys(labelled) if name in texts]
    if len(named) == len(SIDES) and set(known) <= set(named.values()):
        return {side: Part(name, 0, texts[name]) for side, name in named.items()}
    others = [name for name in texts if name not in known and not _NOT_SENTENCES.fullmatch(name)]
    others.sort(key=lambda name: (name not in named.values(), -len(texts[name])))
    if fields := known + others:
        first = Part(fields[0], 0, texts[fields[0]])
        if len(known) < 2 and (halves := _halves(first)):
            return halves
        for name in fields[1:]:
            if {side_of_text(first.text), side_of_text(texts[name])} == set(SIDES):
                return _by_script(first, Part(name, 0, texts[name]))
    cause = _("no Chinese and English pair is here: use two text fields, or one with a newline or <sep> between them")
    raise InputError(cause)


def spans_of(
    parts: Mapping[Side, Part],
    regions: list[Region],
    relations: Iterable[tuple[Hashable, Hashable]],
    fields: Mapping[str, Any],
    notes: Notes,
    line: int,
) -> tuple[Span, ...]:
    """Regions that relations join across the sides, directly or through others, make one link."""
    regions = _in_code_points(regions, fields)
    spans = {region.id: _span(region, parts) for region in regions}
    if len(spans) < len(regions):
        raise InputError(_("two spans share one id or one place; spans on one side cannot overlap"))
    groups = {name: [name] for name in spans}
    for one, other in relations:
        if one not in spans or other not in spans:
            raise InputError(_("a relation points to a span that does not exist"))
        if spans[one].side == spans[other].side:
            notes.add(_("Relations left out, as they join spans on one side"), line)
        elif groups[one] is not groups[other]:
            smaller, larger = sorted((groups[one], groups[other]), key=len)
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))
    return from_groups(
        [replace(spans[name], no_equivalent=False) if len(group) > 1 else spans[name] for name in group]
        for first, group in groups.items()
        if first == group[0]
    )


def relations_of(pair: Pair) -> list[tuple[int, int]]:
    """Each link as relations from its Chinese spans to its English ones, by position in `pair.spans`."""
    number = {span: at for at, span in enumerate(pair.spans)}
    return [(number[zh], number[en]) for link in pair.links for zh in link.zh for en in link.en]


def _halves(whole: Part) -> dict[Side, Part] | None:
    def cut(gap: re.Match[str]) -> dict[Side, Part]:
        before, after = whole.text[: gap.start()], whole.text[gap.end() :]
        return _by_script(Part(whole.field, 0, before), Part(whole.field, gap.end(), after))

    if separator := _BETWEEN.search(whole.text):
        return cut(separator)
    halves = [cut(gap) for gap in islice(_LINE_BREAK.finditer(whole.text, 0, 50_000), 100)]
    fitting = [half for half in halves if all(side_of_text(half[side].text) == side for side in SIDES)]
    if len(halves) == 1 and HAN.search(halves[0]["zh"].text) and side_of_text(halves[0]["en"].text) == "en":
        return halves[0]
    return max(fitting, key=lambda half: _han_share(half["zh"]) - _han_share(half["en"]), default=None)


def _han_share(part: Part) -> float:
    han, latin = len(HAN.findall(part.text)), len(LATIN.findall(part.text))
    return han / (han + latin) if han + latin else 0.5


def _by_script(first: Part, second: Part) -> dict[Side, Part]:
    return {"zh": first, "en": second} if _han_share(first) >= _han_share(second) else {"zh": second, "en": first}


def _in_code_points(regions: list[Region], fields: Mapping[str, Any]) -> list[Region]:
    """These tools may count a rare character as two, as browsers do. The reading that fits the text better wins."""
    points: dict[str, dict[int, int]] = {}
    for name in {region.field for region in regions}:
        text = get(fields, name, str)
        if text and max(text) > "\uffff":
            units = (at for at, character in enumerate(text + " ") for _unit in range(1 + (character > "\uffff")))
            points[name] = dict(enumerate(units))
    if not points:
        return regions
    converted = [
        replace(region, start=points[region.field].get(region.start, -1), end=points[region.field].get(region.end, -1))
        if region.field in points
        else region
        for region in regions
    ]
    return max(regions, converted, key=lambda reading: sum(_fits(region, fields[region.field]) for region in reading))


def _fits(region: Region, text: str) -> bool:
    found = text[region.start : region.end]
    if not 0 <= region.start < region.end <= len(text):
        return False
    if region.text is not None:
        return _same_words(region.text, found)
    edges = (text[max(at - 1, 0) : at + 1] for at in (region.start, region.end))
    return found == found.strip() and not any(re.fullmatch("[A-Za-z]{2}", edge) for edge in edges)


def _same_words(given: str, found: str) -> bool:
    """Label Studio spells a line break in a span's text as \\n."""
    return given == found or given.replace("\\n", " ").split() == found.split()


def _span(region: Region, parts: Mapping[Side, Part]) -> Span:
    for side, part in parts.items():
        start, end = region.start - part.start, region.end - part.start
        if part.field == region.field and 0 <= start <= len(part.text) and 0 <= end <= len(part.text):
            found = part.text[start:end]
            text = found if region.text is None or _same_words(region.text, found) else region.text
            category = "" if region.label == NO_CATEGORY else region.label
            return Span(side, start, end, text, category, no_equivalent=region.no_equivalent)
    cause = _("the span %(start)d-%(end)d is out of range, or runs from one side into the other")
    raise InputError(cause % {"start": region.start, "end": region.end})

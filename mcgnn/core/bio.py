"""The codec for the paper's BIO + align_id format. docs/formats.md describes it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mcgnn.core.errors import InputError
from mcgnn.core.jsonl import state_from
from mcgnn.core.pairs import SIDES, Pair, Side, Span
from mcgnn.core.tags import OUTSIDE, Tag, spans_of, tags_of
from mcgnn.core.units import Unit, units_of
from mcgnn.core.validation import validate

SEPARATOR = "<sep>"
MAX_UNITS = 100_000

_NOTE = re.compile(r"#\s*(id|document|state|zh|en|no_equivalent)\s*=\s*(.*)", re.DOTALL)
_LABEL = re.compile(r"(O)|([BI])(?:[-_](\S.*))?", re.IGNORECASE)
_COMPOSITE = re.compile(r"([BI](?:[-_].+)?)-(\d+)", re.IGNORECASE)
_ESCAPED_SPACE = re.compile(r"<U\+([0-9A-F]{4})>")
_HEADER = re.compile(r"\S+\s+(label|tag|标签)(\s+\S+)?", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    unit: str
    tag: Tag


@dataclass
class _Block:
    line: int
    notes: dict[str, str] = field(default_factory=dict)
    sides: list[list[_Row]] = field(default_factory=lambda: [[]])


def write(pairs: Iterable[Pair], *, composite: bool = False) -> Iterator[str]:
    """A `composite` label ends with its align_id, as in B-Syn-1, which otherwise has a column of its own."""
    joint = "-" if composite else "\t"
    for pair in pairs:
        notes = {
            "id": pair.id or None,
            "document": pair.document or None,
            "state": pair.state,
            "zh": pair.zh,
            "en": pair.en,
            "no_equivalent": " ".join(_anchor(span) for span in pair.spans if span.no_equivalent) or None,
        }
        lines = [f"# {key} = {_quote(value)}" for key, value in notes.items() if value is not None]
        yield "\n".join([*lines, *_rows(pair, "zh", joint), f"{SEPARATOR}\tO", *_rows(pair, "en", joint), "", ""])


def read(lines: Iterable[str]) -> Iterator[Pair]:
    """Valid pairs from the lines of a file. Categories are left for the caller to judge."""
    block: _Block | None = None
    for number, raw in enumerate(lines, 1):
        line = raw.strip(" \t\r\n")
        if not line:
            if block and block.sides != [[]]:
                yield _pair(block)
                block = None
        elif not (block is None and _HEADER.fullmatch(line)):
            block = block or _Block(number)
            try:
                _add_line(block, number, line)
            except InputError as error:
                raise error.at(line=number) from None
    if block and (block.notes or block.sides != [[]]):
        yield _pair(block)


def _quote(value: str) -> str:
    # Some programs also end a line at these three, so they do not stand bare.
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _anchor(span: Span) -> str:
    return f"{span.side}:{span.start}"


def _rows(pair: Pair, side: Side, joint: str) -> Iterator[str]:
    spans = pair.spans_on(side)
    units = units_of(pair.text(side), side, spans)
    for unit, tag in zip(units, tags_of(units, spans), strict=True):
        text = f"<U+{ord(unit.text):04X}>" if unit.text.isspace() else unit.text
        yield f"{text}\t{tag.label}{joint}{tag.align_id}" if tag.align_id else f"{text}\t{tag.label}"


def _add_line(block: _Block, number: int, line: str) -> None:
    cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else re.split(" +", line)
    if "\t" not in line and line.startswith("#") and not (cells[0] == "#" and _is_label(cells[1:2])):
        if note := _NOTE.fullmatch(line):
            block.notes[note[1]] = _unquote(note[1], note[2])
    elif cells[0].lower() == SEPARATOR:
        if len(block.sides) == len(SIDES):
            raise InputError(f"a second {SEPARATOR} in one pair; put a blank line between pairs")
        block.sides.append([])
    else:
        rows = block.sides[-1]
        if len(rows) == MAX_UNITS:
            raise InputError(f"a side has more than {MAX_UNITS:,} units; is a {SEPARATOR} or a blank line missing?")
        escaped = _ESCAPED_SPACE.fullmatch(cells[0])
        unit = chr(int(escaped[1], 16)) if escaped else cells[0]
        rows.append(_Row(number, unit, _tag(cells, rows[-1].tag if rows else OUTSIDE)))


def _is_label(cells: list[str]) -> bool:
    return bool(cells and _LABEL.fullmatch(cells[0]))


def _unquote(key: str, quoted: str) -> str:
    try:
        if quoted.startswith('"'):
            return str(json.loads(quoted))
    except json.JSONDecodeError:
        raise InputError(f'the value of "# {key}" is not a valid JSON string') from None
    return quoted


def _tag(cells: list[str], previous: Tag) -> Tag:
    if len(cells) == 2 and (composite := _COMPOSITE.fullmatch(cells[1])):
        cells = [cells[0], *composite.groups()]
    label = _LABEL.fullmatch(cells[1]) if len(cells) in (2, 3) else None
    if label is None:
        raise InputError("expected a unit, a label (O, B-… or I-…) and an optional align_id, separated by tabs")
    number = cells[2] if len(cells) == 3 and cells[2].upper() not in ("-", "_", "0", "O") else ""
    if number and not re.fullmatch(r"\d{1,9}(\.0)?", number):
        raise InputError(f"align_id must be a whole number, not {number!r}")
    align_id = int(float(number)) if number else None
    if label[1]:
        if align_id:
            raise InputError("a unit labelled O cannot have an align_id")
        return OUTSIDE
    tag = Tag(label[2].upper(), label[3] or "", align_id)
    if tag.prefix == "B":
        return tag
    if previous is OUTSIDE or previous.category.lower() != tag.category.lower():
        raise InputError(f"{tag.label} does not continue a term; a term starts with B-{tag.category}")
    if align_id not in (None, previous.align_id):
        raise InputError("the align_id changes inside a term")
    return tag._replace(align_id=previous.align_id)


def _pair(block: _Block) -> Pair:
    if len(block.sides) != len(SIDES):
        raise InputError(f"this pair has no {SEPARATOR} line between its Chinese and its English", line=block.line)
    texts: dict[Side, str] = {}
    spans: list[Span] = []
    for side, rows in zip(SIDES, block.sides, strict=True):
        texts[side] = block.notes.get(side, ("" if side == "zh" else " ").join(row.unit for row in rows))
        units = _locate(rows, texts[side], side, block.line)
        spans += spans_of(texts[side], side, units, [row.tag for row in rows])
    lone = block.notes.get("no_equivalent", "").split()
    try:
        state = state_from(block.notes.get("state"))
    except InputError as error:
        raise error.at(line=block.line) from None
    pair = Pair(
        zh=texts["zh"],
        en=texts["en"],
        spans=tuple(replace(span, no_equivalent=True) if _anchor(span) in lone else span for span in spans),
        id=block.notes.get("id", ""),
        document=block.notes.get("document", ""),
        state=state,
        line=block.line,
    )
    validate(pair)
    return pair


def _locate(rows: list[_Row], text: str, side: Side, line: int) -> list[Unit]:
    """Find each unit in the exact text; only white space may lie between them."""
    units: list[Unit] = []
    at = 0
    for row in rows:
        start = text.find(row.unit, at)
        if start < 0 or text[at:start].strip():
            raise InputError(f'the unit {row.unit!r} differs from the text in the "# {side}" line', line=row.line)
        at = start + len(row.unit)
        units.append(Unit(start, at, row.unit))
    if text[at:].strip():
        raise InputError(f'the "# {side}" line goes on after the last unit', line=line)
    return units

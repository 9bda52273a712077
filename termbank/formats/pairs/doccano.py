"""doccano's jsonl for sequence labelling, with or without relations."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.bio import SEPARATOR
from mcgnn.core.errors import InputError
from mcgnn.core.jsonl import state_from
from mcgnn.core.pairs import Pair, Side
from termbank.formats import json_stream
from termbank.formats.notes import Notes
from termbank.formats.pairs import standoff
from termbank.formats.pairs.base import Input, Writable, note_mixed_sources, note_other_keys
from termbank.formats.pairs.jsonl import MEDIA_TYPE
from termbank.formats.pairs.standoff import NO_CATEGORY, RELATION, Part, Region, get


def read(source: Input) -> Iterator[Pair]:
    for line, record in json_stream.records(source.file):
        try:
            yield _pair(record, source.notes, line)
        except InputError as error:
            raise error.at(line=line) from None


def _pair(record: dict[str, Any], notes: Notes, line: int) -> Pair:
    """doccano marks no record as done, so one without spans may never have been looked at."""
    key = next((key for key in ("entities", "label", "labels") if record.get(key)), "entities")
    labels = get(record, key, list, [])
    if labels and isinstance(labels[0], str):  # a translation project keeps its translations here
        record, labels = {**record, "translation": labels[0]}, []
    regions = [_region(label, number) for number, label in enumerate(labels)]
    relations = [(get(r, "from_id", int), get(r, "to_id", int)) for r in get(record, "relations", list, [])]
    parts = _parts(record)
    state = state_from(get(record, "state", str, "")) if "pair_id" in record else None
    return Pair(
        zh=parts["zh"].text,
        en=parts["en"].text,
        spans=standoff.spans_of(parts, regions, relations, record, notes, line),
        id=str(record.get("pair_id") or ""),
        document=str(record.get("document") or ""),
        state=state,
        labelled=bool(regions or state),
        line=line,
    )


def _parts(record: dict[str, Any]) -> dict[Side, Part]:
    if "zh_end" not in record:
        return standoff.parts_of(record, ["text"])
    text, zh_end, en_start = get(record, "text", str), get(record, "zh_end", int), get(record, "en_start", int)
    if text[zh_end:en_start] not in ("\n", SEPARATOR):
        return standoff.parts_of(record, ["text"])
    return {"zh": Part("text", 0, text[:zh_end]), "en": Part("text", en_start, text[en_start:])}


def _region(label: object, number: int) -> Region:
    if isinstance(label, list):
        label = dict(zip(("start_offset", "end_offset", "label"), label, strict=False))
    start, end = get(label, "start_offset", int), get(label, "end_offset", int)
    text = get(label, "text", str, "") or None
    return Region(get(label, "id", int, number), "text", start, end, get(label, "label", str), text)


def write(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    for pair in pairs:
        note_other_keys(pair, notes)
        note_mixed_sources(pair, notes)
        if any(span.no_equivalent for span in pair.spans):
            notes.add(_('Pairs whose "no equivalent" marks doccano cannot hold'), pair.id)
        if max(pair.zh + pair.en) > "\uffff" and pair.spans:
            notes.add(_("Pairs with a rare character, after which doccano may show spans shifted"), pair.id)
        out.write(json.dumps(_record(pair), ensure_ascii=False).encode() + b"\n")


def _record(pair: Pair) -> dict[str, Any]:
    """doccano keeps the keys that it does not know, and writes them back in its exports."""
    between = SEPARATOR if "\n" in pair.zh + pair.en else "\n"
    starts = {"zh": 0, "en": len(pair.zh + between)}
    return {
        "text": pair.zh + between + pair.en,
        "entities": [
            {
                "id": number,
                "label": span.category or NO_CATEGORY,
                "start_offset": starts[span.side] + span.start,
                "end_offset": starts[span.side] + span.end,
                "text": span.text,
            }
            for number, span in enumerate(pair.spans)
        ],
        "relations": [
            {"id": number, "from_id": zh, "to_id": en, "type": RELATION}
            for number, (zh, en) in enumerate(standoff.relations_of(pair))
        ],
        "pair_id": pair.id,
        "document": pair.document,
        "state": pair.state,
        "zh_end": len(pair.zh),
        "en_start": starts["en"],
    }


FORMAT = Writable(
    "doccano", read, gettext_noop("For a sequence labelling project with relations."), "jsonl", MEDIA_TYPE, write
)

"""Label Studio's JSON tasks. Reviewed pairs are annotations there, and all others predictions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Pair, State
from termbank.formats import json_stream, markup
from termbank.formats.columns import side_of_header
from termbank.formats.notes import Notes
from termbank.formats.pairs import standoff
from termbank.formats.pairs.base import Input, Writable, note_mixed_sources, note_other_keys
from termbank.formats.pairs.standoff import NO_CATEGORY, RELATION, Region, get

NO_EQUIVALENT = "no equivalent"


def read(source: Input) -> Iterator[Pair]:
    for line, task in json_stream.records(source.file):
        try:
            yield _pair(task, source.notes, line)
        except InputError as error:
            cause = _("task %(id)s: %(cause)s") % {"id": ascii(task.get("id"))[:20], "cause": error.cause}
            raise InputError(cause if "id" in task else error.cause, line=line) from None


def _pair(task: dict[str, Any], notes: Notes, line: int) -> Pair:
    data = get(task, "data", dict)
    done = [each for each in get(task, "annotations", list, []) if not get(each, "was_cancelled", bool, False)]
    if len(done) > 1:
        notes.add(_("Tasks with several annotations, of which the ground truth or else the last was taken"), line)
    predicted = [each for each in get(task, "predictions", list, []) if isinstance(each, dict)]
    taken = [each for each in done if each.get("ground_truth")] or done or predicted or [{}]
    results = get(taken[-1], "result", list, [])
    regions = [_region(result, at, data) for at, result in enumerate(results) if get(result, "type", str) == "labels"]
    relations = [(get(r, "from_id", str), get(r, "to_id", str)) for r in results if r["type"] == "relation"]
    if len(regions) + len(relations) < len(results):
        notes.add(_("Tasks with results other than spans and relations, which were left out"), line)
    parts = standoff.parts_of(data, [region.field for region in regions])
    return Pair(
        zh=parts["zh"].text,
        en=parts["en"].text,
        spans=standoff.spans_of(parts, regions, relations, data, notes, line),
        id=str(data.get("pair_id") or ""),
        document=str(data.get("document") or ""),
        state=None if done else State.UNREVIEWED,
        labelled=bool(done or predicted),
        line=line,
    )


def _region(result: dict[str, Any], number: int, data: dict[str, Any]) -> Region:
    value = get(result, "value", dict)
    start, end, labels = get(value, "start", int), get(value, "end", int), get(value, "labels", list)
    if len(labels) != 1 or not isinstance(labels[0], str):
        raise InputError(_("the span %(start)d-%(end)d needs exactly one label") % {"start": start, "end": end})
    text = get(value, "text", str, "") or None
    return Region(
        id=get(result, "id", str, "") or number,
        field=_field(get(result, "to_name", str), data, start, text),
        start=start,
        end=end,
        label=labels[0],
        text=text,
        no_equivalent=get(result, "meta", dict, {}).get("text") == [NO_EQUIVALENT],
    )


def _field(name: str, data: dict[str, Any], start: int, text: str | None) -> str:
    """A result names a tag of the project's layout, which the export lacks; the tag may be named unlike its field."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if name in texts:
        return name
    side = side_of_header(name)

    def likelihood(key: str) -> tuple[bool, ...]:
        same_side = side is not None and side_of_header(key) == side
        return same_side, bool(text and texts[key].startswith(text, start)), bool(text and text in texts[key])

    return max(texts, key=lambda key: (likelihood(key), len(texts[key])), default=name)


def write(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    out.write(b"[")
    for number, pair in enumerate(pairs):
        note_other_keys(pair, notes)
        note_mixed_sources(pair, notes)
        task: dict[str, Any] = {
            "data": {"zh": pair.zh, "en": pair.en, "pair_id": pair.id, "document": pair.document, "state": pair.state}
        }
        if pair.state is State.REVIEWED:
            task["annotations"] = [{"result": _results(pair)}]
        elif pair.spans:
            task["predictions"] = [{"model_version": "Termbank", "result": _results(pair)}]
        out.write(f"{',' if number else ''}\n{json.dumps(task, ensure_ascii=False)}".encode())
    out.write(b"\n]\n")


def _results(pair: Pair) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = []
    for number, span in enumerate(pair.spans):
        value = {"start": span.start, "end": span.end, "text": span.text, "labels": [span.category or NO_CATEGORY]}
        names = {"id": f"s{number}", "from_name": f"{span.side}_label", "to_name": span.side}
        meta = {"meta": {"text": [NO_EQUIVALENT]}} if span.no_equivalent else {}
        results.append({**names, "type": "labels", "value": value, **meta})
    return results + [
        {"type": "relation", "from_id": f"s{zh}", "to_id": f"s{en}", "direction": "right", "labels": [RELATION]}
        for zh, en in standoff.relations_of(pair)
    ]


def layout(colours: Mapping[str, str]) -> str:
    """The labelling configuration that the exported tasks need, for categories with these codes and colours."""
    labels = [
        f"    <Label value={markup.attribute(code)} background={markup.attribute(colour)}/>"
        for code, colour in {**colours, NO_CATEGORY: "#7a869a"}.items()
    ]
    lines = ["<View>", f'  <Relations><Relation value="{RELATION}"/></Relations>']
    for side in SIDES:
        lines += [f'  <Labels name="{side}_label" toName="{side}">', *labels, "  </Labels>"]
        lines.append(f'  <Text name="{side}" value="${side}"/>')
    return "\n".join([*lines, "</View>\n"])


FORMAT = Writable(
    "Label Studio",
    read,
    gettext_noop("Reviewed pairs as annotations, and suggestions as predictions."),
    "json",
    "application/json",
    write,
)

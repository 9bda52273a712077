"""The jsonl codec: one pair a line. docs/formats.md describes it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Pair, Side, Span, State, in_order
from mcgnn.core.validation import check_storable, validate

_T = TypeVar("_T")
_OWN_KEYS = frozenset({"id", "document", "zh", "en", "terms", "state"})
_SIDES: dict[str, Side] = {side: side for side in SIDES}
_KINDS = {str: "text", int: "a whole number", list: "a list", bool: "true or false"}


def read(lines: Iterable[bytes]) -> Iterator[Pair]:
    """Valid pairs from the lines of a UTF-8 file. Categories are left for the caller to judge."""
    for number, raw in enumerate(lines, 1):
        try:
            if line := raw.decode("utf-8-sig").strip():
                validate(pair := pair_from(json.loads(line, parse_constant=_refuse_constant), number))
                yield pair
        except UnicodeDecodeError:
            raise InputError("jsonl must be saved as UTF-8, and this line is not", line=number) from None
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg}, column {error.colno}); jsonl holds one whole object a line"
            raise InputError(cause, line=number) from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply or holds an enormous number", line=number) from None
        except InputError as error:
            raise error.at(line=number) from None


def write(pairs: Iterable[Pair]) -> Iterator[str]:
    for pair in pairs:
        yield json.dumps(record_of(pair), ensure_ascii=False) + "\n"


def pair_from(record: object, line: int | None = None) -> Pair:
    """The caller validates it."""
    if not isinstance(record, dict):
        raise InputError('expected an object with the keys "zh" and "en"')
    texts = {side: _required(record, side, str) for side in SIDES}
    extra = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    if extra:
        check_storable(
            "another key", json.dumps(extra, ensure_ascii=False).replace("\\\\", "").replace("\\u0000", "\0")
        )
    if type(record.get("id")) is int:
        extra["id"] = record["id"]  # so that it is written back as a number
    terms = _optional(record, "terms", list)
    return Pair(
        zh=texts["zh"],
        en=texts["en"],
        spans=in_order(span_from(term, texts) for term in terms or ()),
        id=_name(record, "id"),
        document=_name(record, "document"),
        state=state_from(_optional(record, "state", str)),
        labelled=terms is not None,
        extra=extra,
        line=line,
    )


def span_from(term: object, texts: Mapping[Any, str] | None = None) -> Span:
    """With `texts` (by side), a term may leave out its own text."""
    if not isinstance(term, dict):
        raise InputError("each term is an object with side, start, end, text and category")
    if (side := _SIDES.get(_required(term, "side", str).lower())) is None:
        raise InputError(f'"side" is "zh" or "en", not {term["side"]!r}')
    start, end = _required(term, "start", int), _required(term, "end", int)
    return Span(
        side=side,
        start=start,
        end=end,
        text=texts[side][start:end] if texts and term.get("text") is None else _required(term, "text", str),
        category=_required(term, "category", str),
        align_id=_optional(term, "align_id", int),
        no_equivalent=bool(_optional(term, "no_equivalent", bool)),
        source=_optional(term, "source", str) or "",
        confidence=_probability(term, "confidence"),
        link_confidence=_probability(term, "link_confidence"),
    )


def state_from(name: str | None) -> State | None:
    try:
        return State(name.strip().lower().replace(" ", "_")) if name else None
    except ValueError:
        raise InputError(f"the state {name!r} is not one of {', '.join(State)}") from None


def record_of(pair: Pair) -> dict[str, Any]:
    record: dict[str, Any] = {"id": pair.id}
    if pair.document:
        record["document"] = pair.document
    record.update(zh=pair.zh, en=pair.en, terms=[term_of(span) for span in pair.spans])
    if pair.state:
        record["state"] = pair.state.value
    return {**record, **pair.extra}


def term_of(span: Span) -> dict[str, Any]:
    term: dict[str, Any] = {
        "side": span.side,
        "start": span.start,
        "end": span.end,
        "text": span.text,
        "category": span.category,
        "align_id": span.align_id,
    }
    if span.no_equivalent:
        term["no_equivalent"] = True
    if span.source:
        term["source"] = span.source
    if span.confidence is not None:
        term["confidence"] = round(span.confidence, 4)
    if span.link_confidence is not None:
        term["link_confidence"] = round(span.link_confidence, 4)
    return term


def _optional(record: Mapping[str, Any], key: str, kind: type[_T]) -> _T | None:
    value = record.get(key)
    if value is None or type(value) is kind:
        return value
    if kind is int and type(value) is float and value.is_integer():  # as pandas writes a column that has gaps
        return int(value)  # type: ignore[return-value]
    raise InputError(f'"{key}" must be {_KINDS[kind]}, not {json.dumps(value)[:60]}')


def _required(record: Mapping[str, Any], key: str, kind: type[_T]) -> _T:
    value: _T | None = record.get(key)
    if type(value) is not kind:
        value = _optional(record, key, kind)
    if value is None:
        raise InputError(f'the key "{key}" is missing')
    return value


def _name(record: Mapping[str, Any], key: str) -> str:
    return str(record[key]) if type(record.get(key)) is int else _optional(record, key, str) or ""


def _probability(term: Mapping[str, Any], key: str) -> float | None:
    value = term.get(key)
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise InputError(f'"{key}" must be a number from 0 to 1')
    return float(value)


def _refuse_constant(name: str) -> NoReturn:
    raise InputError(f"{name} is not valid JSON; write null")

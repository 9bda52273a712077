"""The files that the `mcgnn` command reads and writes."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from charset_normalizer import from_bytes

from mcgnn.core import bio, columns, glossary, jsonl
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair

_SEPARATOR = re.compile(rf"^\s*{bio.SEPARATOR}", re.IGNORECASE | re.MULTILINE)


def read_pairs(path: Path) -> Iterator[Pair]:
    """From jsonl, the paper's BIO format or a one-language tagged file. A pair without an id takes its number."""
    try:
        for number, pair in enumerate(_pairs(path), 1):
            yield pair if pair.id else replace(pair, id=str(number))
    except InputError as error:
        raise error.at(file=str(path)) from None


def _pairs(path: Path) -> Iterator[Pair]:
    with path.open("rb") as file:
        if path.suffix.lower() in (".jsonl", ".json") or file.peek().removeprefix(b"\xef\xbb\xbf").startswith(b'{"'):
            yield from jsonl.read(file)
        else:
            text = _decoded(file.read())
            yield from (bio if _SEPARATOR.search(text) else columns).read(io.StringIO(text, newline=None))


def read_glossary(path: Path) -> list[glossary.Entry]:
    try:
        return list(glossary.read(io.StringIO(_decoded(path.read_bytes()), newline="")))
    except InputError as error:
        raise error.at(file=str(path)) from None


def write_pairs(pairs: Iterable[Pair], path: Path) -> None:
    """As jsonl. If anything fails, an earlier file of that name stays as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device, which cannot be replaced
        _write(pairs, path)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        _write(pairs, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _write(pairs: Iterable[Pair], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(jsonl.write(pairs))


def _decoded(content: bytes) -> str:
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=100).best()
    if found is None:
        raise InputError("this is not text in UTF-8, UTF-16 or GB18030")
    return str(found).removeprefix("\ufeff")

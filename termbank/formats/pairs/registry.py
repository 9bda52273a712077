"""The formats by name, and which of them a file is in."""

import codecs
import re
from contextlib import closing
from itertools import islice
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES
from termbank.formats import archives, columns, decoding, json_stream, limits, markup, tables
from termbank.formats.languages import side_of_text
from termbank.formats.pairs import bio, doccano, jsonl, label_studio, table, tmx, xliff

READERS = {
    "jsonl": jsonl.READER,
    "bio": bio.READER,
    "table": table.READER,
    "tmx": tmx.READER,
    "xliff": xliff.READER,
    "doccano": doccano.READER,
    "label-studio": label_studio.READER,
}
WRITERS = {
    "jsonl": jsonl.WRITER,
    "bio": bio.WRITER,
    "composite-bio": bio.COMPOSITE_WRITER,
    "xlsx": table.XLSX_WRITER,
    "csv": table.CSV_WRITER,
    "tmx": tmx.WRITER,
    "doccano": doccano.WRITER,
    "label-studio": label_studio.WRITER,
}
BOOK = "book"  # running text, which `termbank.formats.books` reads and the aligner makes pairs of

_SIGNATURES = {b"%PDF": "PDF", b"{\\rtf": "RTF", b"\xd0\xcf\x11\xe0": "DOC/XLS", b"\x1f\x8b": "gzip", b"Rar!": "RAR"}
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|tmx|xliff|tbx|martif|html)", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*\Z')
_BIO = re.compile(r"^(?:<sep>(?:[ \t]+O\b.*|\s*)|\S+[ \t]+[BI]-\w+(?:[ \t]+\d+)?\s*|# (?:id|zh) = .*)$", re.MULTILINE)


def detect(name: str, file: IO[bytes]) -> str:
    """A key of `READERS`, or `BOOK`. The content decides; the name's extension settles what it leaves open."""
    limits.check_size(limits.size_of(file))
    start, extension = file.read(8), PurePath(name).suffix.lower()
    if kind := next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None):
        raise InputError(_("%(kind)s files cannot be read; save it as DOCX, XLSX or text") % {"kind": kind})
    if archives.is_zip(file):
        return _office_format(file)
    if extension in (".xlsx", ".docx"):
        raise InputError(_("the file is damaged, or is not what its extension says"))
    if extension in (".tmx", ".xlf", ".xliff") or start.removeprefix(codecs.BOM_UTF8).startswith(b"<?xml"):
        return _xml_format(file)
    with decoding.opened(file) as text:
        head = text.read(20_000)
    if _XML.match(head):
        return _xml_format(file)
    if _JSON.match(head) or extension in (".json", ".jsonl"):
        return _json_format(file)
    if extension in (".bio", ".conll") or len(_BIO.findall(head)) > 1 or "\n<sep>\t" in head:
        return "bio"
    if extension in (".md", ".markdown"):
        return BOOK
    return "table" if extension in (".csv", ".tsv") or _is_table(file) else BOOK


def _office_format(file: IO[bytes]) -> str:
    members = archives.members(file)
    if "xl/workbook.xml" in members:
        return "table"
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in members):
        return BOOK
    raise InputError(_("this archive is neither XLSX nor DOCX; unpack it, or save it as one of those"))


def _xml_format(file: IO[bytes]) -> str:
    root = markup.root_name(file)
    if root in ("tmx", "xliff"):
        return root
    if root in ("tbx", "martif"):
        raise InputError(_("this is a TBX glossary; import it into the termbase instead"))
    raise InputError(_("this XML is neither TMX nor XLIFF: it begins with <%(root)s>") % {"root": root[:40]})


def _json_format(file: IO[bytes]) -> str:
    with closing(json_stream.records(file)) as records:
        _line, first = next(records, (0, {}))
    foreign = first.keys() & {"entities", "annotation_id"} or first.keys() >= {"text", "label"}
    if "terms" in first or (first.keys() >= set(SIDES) and not foreign):
        return "jsonl"
    if isinstance(first.get("data"), dict):
        return "label-studio"
    if "annotation_id" in first:
        raise InputError(_("Label Studio's JSON-MIN export has no relations; export the project as JSON"))
    return "doccano" if first.keys() & {"text", "entities"} else "jsonl"


def _is_table(file: IO[bytes]) -> bool:
    """Whether most of the first rows have a Chinese cell and an English one, as the lines of prose do not."""
    try:
        rows = list(islice(next(tables.read(file)).rows, columns.SAMPLE))
        layout = columns.find(iter(rows))
    except InputError:
        return False
    paired = sum(all(side_of_text(layout.cell(row, side)) == side for side in SIDES) for row in layout.sample)
    return paired * 2 > len(layout.sample)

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
from termbank.formats import archives, books, columns, decoding, json_stream, limits, markup, tables, workbooks
from termbank.formats.books.blocks import Grid
from termbank.formats.languages import side_of_text
from termbank.formats.notes import Notes
from termbank.formats.pairs import bio, doccano, jsonl, label_studio, po, table, tmx, xliff
from termbank.formats.pairs.base import Format, Writable

FORMATS: dict[str, Format] = {
    "jsonl": jsonl.FORMAT,
    "bio": bio.FORMAT,
    "composite-bio": bio.COMPOSITE,
    "table": table.TABLE,
    "xlsx": table.XLSX,
    "csv": table.CSV,
    "tmx": tmx.FORMAT,
    "xliff": xliff.FORMAT,
    "po": po.FORMAT,
    "doccano": doccano.FORMAT,
    "label-studio": label_studio.FORMAT,
}
WRITERS = {name: each for name, each in FORMATS.items() if isinstance(each, Writable)}
BOOK = "book"  # running text, which `termbank.formats.books` reads

_SIGNATURES = {b"{\\rtf": "RTF", b"\x1f\x8b": "gzip", b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"AT&TFORM": "DjVu"}
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|tmx|xliff|tbx|martif)", re.IGNORECASE)
_PO = re.compile(r'^msgid +".*"\s+(?:".*"\s+)*+(?:msgid_plural|msgstr) +"', re.MULTILINE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*\Z')
_BIO = re.compile(r"^(?:<sep>(?:[ \t]+O\b.*|\s*)|\S+[ \t]+[BI]-\w+(?:[ \t]+\d+)?\s*|# (?:id|zh) = .*)$", re.MULTILINE)


def detect(name: str, file: IO[bytes]) -> str:
    """A key of `FORMATS`, or `BOOK`. The content decides; the name's extension settles what it leaves open."""
    limits.check_size(limits.size_of(file))
    start, extension = file.read(1000), PurePath(name).suffix.lower()
    if kind := next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None):
        raise InputError(_("%(kind)s files cannot be read; save it as DOCX, XLSX or text") % {"kind": kind})
    if workbooks.is_workbook(file):
        if not archives.is_zip(file):  # DOC and encrypted DOCX look like XLS until they are opened, and refused
            next(workbooks.sheets(file, hidden=True), None)
        return "table"
    if archives.is_zip(file) or books.is_pdf(file):
        return _document_format(name, file)
    if extension in (".xlsx", ".docx", ".ods", ".epub", ".pdf"):
        raise InputError(_("the file is damaged, or is not what its extension says"))
    declared = start.removeprefix(codecs.BOM_UTF8).startswith(b"<?xml") and b"html" not in start
    if extension in (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff") or declared:
        return _xml_format(file)
    with decoding.opened(file) as text:
        head = text.read(20_000)
    if _JSON.match(head) or extension in (".json", ".jsonl"):
        return _json_format(file)
    if _PO.search(head) or extension in (".po", ".pot"):
        return "po"
    if extension in (".bio", ".conll") or len(_BIO.findall(head)) > 1 or "\n<sep>\t" in head:
        return "bio"
    if books.format_of(name, file) != books.TEXT:
        return _document_format(name, file)
    if _XML.match(head):
        return _xml_format(file)
    return "table" if extension in (".csv", ".tsv") or _is_table(file) else BOOK


def _document_format(name: str, file: IO[bytes]) -> str:
    """A document is a table if its start is mostly rows with a cell in each language. A book only has some such."""
    if books.format_of(name, file) in (books.PDF, books.EPUB):
        return BOOK
    paired = other = 0
    for block in books.blocks_of(name, file, Notes()):
        rows = block.rows if isinstance(block, Grid) else [[[block]]]
        for row in rows:
            cells = [" ".join(paragraph.text for paragraph in cell or ()) for cell in row]
            if {side_of_text(cell) for cell in cells} >= set(SIDES):
                paired += sum(map(len, cells))
            else:
                other += sum(map(len, cells))
        if other > max(paired, 5000):
            break
    return "table" if paired > other else BOOK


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

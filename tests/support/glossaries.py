"""Glossary files for tests: in with choices, edited as in a spreadsheet, and undone."""

import csv
import io

from openpyxl import load_workbook

from termbank.concepts import importing
from termbank.concepts.importing import undo
from termbank.formats.terms.entries import Choices
from termbank.models.glossary_files import TermImport


def store(content, name="", user=None, progress=lambda *_: None, **choices):
    """Also checks that the preview said what then happened."""
    content = content.encode() if isinstance(content, str) else content
    preview = importing.preview(io.BytesIO(content), user, choices=Choices(**choices))
    report = importing.store(io.BytesIO(content), user, progress, Choices(**choices), name=name)
    assert (preview.totals, preview.differences) == (report.totals, report.differences)
    return report


def take_back(name):
    return undo.undo(TermImport.objects.get(name=name, undone=False), None)


def rows_of(content):
    """An exported spreadsheet's rows, by their preferred Chinese term."""
    if content.startswith(b"PK"):
        header, *rows = load_workbook(io.BytesIO(content)).active.values
    else:
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    return {row[0]: dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows}


def saved(rows, without=()):
    """As Excel saves CSV."""
    rows = list(rows.values()) if isinstance(rows, dict) else rows
    writer = csv.DictWriter(out := io.StringIO(), [n for n in rows[0] if n not in without], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()

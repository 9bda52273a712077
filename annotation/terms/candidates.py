"""The ranked term pairs as a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from django.utils.translation import gettext as _

from annotation.terms import discovering
from annotation.terms.rows import standing
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.formats import spreadsheets, tables
from termbank.formats.spreadsheets import Value
from termbank.keys import has_han
from termbank.models import Corpus
from termbank.suggestions import table

HEADER = ("zh", "en", "count", "category", "source")
FORMATS = ("csv", "xlsx")
MOST_NAMED = 20_000

_HEADER = re.compile("zh|en|chinese|english|terms?|中文|英文|术语|術語", re.IGNORECASE)


def ranked(corpus: Corpus) -> Iterator[Sequence[Value]]:
    """Best first, without those that people rejected."""
    current = taxonomy.load().current
    for term in standing(corpus):
        yield term.zh, term.en, term.count, current.get(term.category, ""), term.source


def named_in(file: IO[bytes]) -> list[str]:
    """The terms in the first column of a list or table."""
    terms: dict[str, None] = {}
    for sheet in tables.read(file):
        for row in sheet.rows:
            terms[next(filter(None, map(str.strip, row.cells)), "")] = None
            if len(terms) > MOST_NAMED:
                raise InputError(_("a list has at most %(limit)d terms; split it") % {"limit": MOST_NAMED})
    named = list(filter(None, terms))
    if named and _HEADER.fullmatch(named[0]):
        del named[0]
    if not named:
        raise InputError(_("the list has no terms"))
    return named


def equivalents(corpus: Corpus, terms: Sequence[str]) -> Iterator[Sequence[Value]]:
    """In the list's order, with a row for each equivalent. A term that has none keeps a row."""
    found = {}
    for side in SIDES:
        if named := [term for term in terms if has_han(term) == (side == "zh")]:
            found.update(discovering.equivalents_of(corpus, side, named))
    for term in terms:
        for other, count in [(one.text, one.count) for one in found[term]] or [("", 0)]:
            source = table.DISCOVERY if count else table.GLOSSARY if other else ""
            yield *((term, other) if has_han(term) else (other, term)), count, "", source


def write(out: IO[bytes], format_name: str, rows: Iterable[Sequence[Value]]) -> None:
    if format_name == "xlsx":
        spreadsheets.write_xlsx(out, [spreadsheets.Sheet("terms", HEADER, rows, {"zh": 28, "en": 44})])
    else:
        spreadsheets.write_csv(out, HEADER, rows)

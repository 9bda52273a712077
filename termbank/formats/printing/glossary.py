"""A glossary as a table in Word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from termbank.formats.printing import document, ordering
from termbank.formats.printing.document import Style, paragraph, run
from termbank.formats.terms.records import ConceptRecord, Passage

COLUMNS = {
    "zh": gettext_lazy("Chinese"),
    "pinyin": gettext_lazy("Pinyin"),
    "en": gettext_lazy("English"),
    "category": gettext_lazy("Category"),
    "definition": gettext_lazy("Definition"),
    "definition_zh": gettext_lazy("Chinese definition"),
    "definition_en": gettext_lazy("English definition"),
    "context": gettext_lazy("Context"),
    "note": gettext_lazy("Note"),
}
USUAL_COLUMNS = ("zh", "pinyin", "en", "definition")

_WIDTHS = {"zh": 3, "pinyin": 3, "en": 4.2, "category": 2.6, "note": 5}  # any other holds sentences
_SENTENCES_WIDTH, _PORTRAIT_WIDTH = 10, 23

COLUMN_HEAD = Style("Glossary Column Head", 9.5, bold=True)
LETTER = Style("Glossary Letter", 12, bold=True, before=6, outline=1)
TERM = Style("Glossary Term", 10, bold=True, after=1)
TEXT = Style("Glossary Text", 9.5, after=2)
SOURCE = Style("Glossary Source", 8, italic=True, after=2)


@dataclass(frozen=True)
class Layout:
    order: str = "pinyin"
    columns: Sequence[str] = USUAL_COLUMNS

    def __post_init__(self) -> None:
        if self.order not in ordering.ORDERS:
            raise UserError(_("The orders are: %(names)s.") % {"names": ", ".join(ordering.ORDERS)})
        if not set(self.columns) <= set(COLUMNS) or not set(self.columns) & set(SIDES):
            cause = _("Choose columns among %(names)s, with at least zh or en.")
            raise UserError(cause % {"names": ", ".join(COLUMNS)})


def write(
    out: IO[bytes], records: Iterable[ConceptRecord], layout: Layout, categories: Mapping[str, str], subject: str = ""
) -> None:
    """`categories` names each code, and `subject` goes into the title. A column that would be empty is left out."""
    side = ordering.LEADING_SIDE[layout.order]
    names = sorted(dict.fromkeys(layout.columns), key=lambda name: name != side)
    entries = []
    for record in records:
        head = ordering.usable(record, side) or ordering.usable(record, ordering.OTHER[side]) or record.terms
        entries.append((*ordering.place_of(head[0]), {name: _cell(name, record, categories) for name in names}))
    entries.sort(key=lambda entry: entry[:2])
    names = [name for name in names if name in SIDES or any(cells[name] for _letter, _key, cells in entries)]
    rows = [document.row((paragraph(COLUMN_HEAD, run(str(COLUMNS[name]))) for name in names), is_header=True)]
    for letter, group in groupby(entries, key=lambda entry: entry[0]):
        rows.append(document.row([paragraph(LETTER, run(letter))], span=len(names)))
        rows += (document.row(cells[name] for name in names) for _letter, _key, cells in group)
    widths = [_WIDTHS.get(name, _SENTENCES_WIDTH) for name in names]
    landscape = sum(widths) > _PORTRAIT_WIDTH
    title = _("Glossary: %(name)s") % {"name": subject} if subject else _("Glossary")
    body = [paragraph(document.TITLE, run(title)), document.table(widths, rows, landscape=landscape), paragraph(TEXT)]
    document.save(out, title, (COLUMN_HEAD, LETTER, TERM, TEXT, SOURCE), body, landscape)


def _cell(name: str, record: ConceptRecord, categories: Mapping[str, str]) -> str:
    match name:
        case "zh" | "en":
            terms = [term.text for term in ordering.usable(record, "zh" if name == "zh" else "en")]
            variants = ("；" if name == "zh" else "; ").join(terms[1:])
            return _text(TERM, "".join(terms[:1]), name) + _text(TEXT, variants, name)
        case "pinyin":
            return _text(TEXT, "".join(term.pinyin for term in ordering.usable(record, "zh")[:1]))
        case "category":
            return _text(TEXT, "; ".join(categories.get(code, code) for code in record.categories))
        case "context":
            return _passages(record.contexts)
        case "note":
            return _text(TEXT, record.note)
    return _passages([one for one in record.definitions if name in ("definition", f"definition_{one.language}")])


def _passages(passages: Sequence[Passage]) -> str:
    """A sentence and its translation name their source once."""
    sources = dict.fromkeys(one.source for one in passages)
    return "".join(
        "".join(_text(TEXT, one.text, one.language) for one in passages if one.source == source) + _text(SOURCE, source)
        for source in sources
    )


def _text(style: Style, text: str, side: str = "") -> str:
    return paragraph(style, run(text, side=side)) if text else ""

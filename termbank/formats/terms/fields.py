"""A concept as the cells of a spreadsheet, and the fingerprint that tells later which of them were changed."""

import base64
import hashlib
from collections.abc import Mapping

from mcgnn.core.pairs import SIDES
from termbank.formats.terms.records import ADMITTED, BROADER, DEPRECATED, PREFERRED, RELATED, ConceptRecord
from termbank.formats.terms.variants import joined

# What is compared and replaced as one, with its columns.
FIELDS: dict[str, tuple[str, ...]] = {
    **{str(side): (side, f"{side} admitted", f"{side} deprecated", f"{side} abbreviation") for side in SIDES},
    **{name: (name,) for name in ("category", "state", "pinyin", "traditional", "part of speech")},
    **{f"{s} {kind}": (f"{s} {kind}", f"{s} {kind} source") for kind in ("definition", "context") for s in SIDES},
    **{name: (name,) for name in ("note", "source", "everyday", BROADER, RELATED)},
}
_FIELD_OF = {column: field for field, columns in FIELDS.items() for column in columns}  # in a fingerprint's order
_LETTERS = 5


def cells(record: ConceptRecord) -> dict[str, str]:
    """An admitted abbreviation stands in the column of abbreviations alone."""
    listed = sorted(record.zh, key=lambda term: (term.status != PREFERRED, _is_short(term.status, term.kind)))
    found = {
        "category": joined(record.categories),
        "state": record.state,
        "pinyin": joined(term.pinyin for term in listed),
        "traditional": joined(term.traditional for term in listed),
        "part of speech": next((term.part_of_speech for term in record.terms if term.part_of_speech), ""),
        "note": record.note,
        "source": record.source,
        "everyday": "yes" if record.everyday else "",
    }
    for kind in (BROADER, RELATED):
        found[kind] = joined(uid for relation, uid in record.relations if relation == kind)
    for side in SIDES:
        terms = [term for term in record.terms_in(side) if not _is_short(term.status, term.kind)]
        for status, column in zip((PREFERRED, ADMITTED, DEPRECATED), FIELDS[side], strict=False):
            found[column] = joined(term.text for term in terms if term.status == status)
        found[f"{side} abbreviation"] = joined(term.text for term in record.terms_in(side) if term.kind)
        for name, passages in (("definition", record.definitions), ("context", record.contexts)):
            own = [passage for passage in passages if passage.language == side]
            found[f"{side} {name}"] = joined((passage.text for passage in own), "|")
            found[f"{side} {name} source"] = joined((passage.source for passage in own), "|")
    return found


def differ(field: str, one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    return any(one[column] != other[column] for column in FIELDS[field])


def fingerprint(written: Mapping[str, str], stored: Mapping[str, str]) -> str:
    """A hash of each cell as written. One of it as stored follows, where the export added drafts or quotations."""
    return ".".join("".join(map(_hash, dict.fromkeys([written[name], stored[name]]))) for name in _FIELD_OF)


def is_fingerprint(text: str) -> bool:
    return text.count(".") == len(_FIELD_OF) - 1 and all(text.split("."))


def changed_since(mark: str, found: Mapping[str, str], *, in_file: bool) -> frozenset[str]:
    """The fields in which these cells, of the file's row or of the stored concept, are not as they were exported."""
    has = str.startswith if in_file else str.endswith
    parts = zip(_FIELD_OF, mark.lower().split("."), strict=True)
    return frozenset(_FIELD_OF[name] for name, part in parts if name in found and not has(part, _hash(found[name])))


def _is_short(status: str, kind: str) -> bool:
    return bool(kind) and status == ADMITTED


def _hash(cell: str) -> str:
    """Spreadsheets change line ends and trim cells by themselves, so spacing does not count. No hash has a 0."""
    if not (text := " ".join(cell.split())):
        return "0"
    digest = hashlib.blake2s(text.encode(errors="replace"), digest_size=5).digest()
    return base64.b32encode(digest).decode()[:_LETTERS].lower()

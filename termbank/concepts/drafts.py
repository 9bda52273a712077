"""The starter's model-written definitions, offered for concepts that have none.

A draft is never stored. It becomes a definition when a person accepts or edits it, and only then loses its mark.
"""

from dataclasses import replace
from functools import cache
from itertools import product

from mcgnn.core import starter
from termbank.formats.terms.records import DEPRECATED, ConceptRecord, Passage
from termbank.keys import term_key

SOURCE = "Model-written draft, not checked by a person"
ACCEPTED_SOURCE = "Termbank's starter glossary"


def of(record: ConceptRecord) -> tuple[Passage, ...]:
    """In both languages, if the starter defines a couple of the concept's terms."""
    zh, en = (
        [term_key(term.language, term.text) for term in terms if term.status != DEPRECATED]
        for terms in (record.zh, record.en)
    )
    found = next((one for couple in product(zh, en) if (one := _by_couple().get(couple))), None)
    return (Passage("zh", found.in_chinese, SOURCE), Passage("en", found.in_english, SOURCE)) if found else ()


def accepted(draft: Passage) -> Passage:
    return replace(draft, source=ACCEPTED_SOURCE)


def as_stored(passage: Passage) -> Passage | None:
    """A draft that comes back in an exported file is still a draft, unless someone has edited it there."""
    if passage.source != SOURCE:
        return passage
    return None if passage.text in _texts() else accepted(passage)


@cache
def _by_couple() -> dict[tuple[str, str], starter.Definition]:
    """A definition names an entry's headwords, and holds for its variants unless they have one of their own."""
    named = {(term_key("zh", one.zh), term_key("en", one.en)): one for one in starter.definitions()}
    found = dict(named)
    for entry in starter.entries():
        if definition := named.get((term_key("zh", entry.zh[0]), term_key("en", entry.en[0]))):
            for zh, en in product(entry.zh, entry.en):
                found.setdefault((term_key("zh", zh), term_key("en", en)), definition)
    return found


@cache
def _texts() -> frozenset[str]:
    return frozenset(text for one in starter.definitions() for text in (one.in_chinese, one.in_english))

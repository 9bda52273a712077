"""What a concept must be to be stored, and what is allowed but worth a warning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.validation import check_storable
from termbank.concepts import drafts, storage
from termbank.formats.terms import records
from termbank.formats.terms.records import ADMITTED, DEPRECATED, PREFERRED, ConceptRecord, Passage, TermRecord
from termbank.keys import term_key
from termbank.models import Term
from termbank.taxonomy import Taxonomy

MAX_TERM = 200
MAX_TERMS = 1000
MAX_TEXT = 20_000
MAX_WARNINGS = 20


@dataclass(frozen=True)
class Clash:
    """Another concept with a term in common. A `conflict` needs an editor; the rest may be honest homonyms."""

    concept_id: int
    other: ConceptRecord
    reason: str
    conflict: bool


def checked(record: ConceptRecord, categories: Taxonomy) -> ConceptRecord:
    """The record in stored form, or an `InputError` that names the cause."""
    try:
        if record.state not in records.STATES:
            raise InputError(_("There is no state “%(name)s”.") % {"name": record.state})
        terms = tuple(term for side in SIDES for term in _terms(record.terms_in(side)))
        if not terms:
            raise InputError(_("A concept needs a Chinese or an English term."))
        if len(terms) > MAX_TERMS:
            raise InputError(_("A concept has at most %(limit)d terms.") % {"limit": MAX_TERMS})
        return replace(
            record,
            terms=terms,
            categories=tuple(dict.fromkeys(map(partial(_code, categories), record.categories))),
            definitions=passages(record.definitions),
            contexts=passages(record.contexts),
            note=text(record.note),
            source=text(record.source),
            relations=tuple(sorted(set(record.relations))),
        )
    except InputError as error:
        raise error.at(line=record.line) from None


def text(value: str) -> str:
    if not value:
        return ""
    check_storable("the text", value)
    value = re.sub("\r\n?", "\n", value).strip()
    if len(value) > MAX_TEXT:
        raise InputError(_("A text has at most %(limit)d characters.") % {"limit": MAX_TEXT})
    return value


def keys_of(record: ConceptRecord, side: Side) -> set[str]:
    return {term_key(side, term.text) for term in record.terms_in(side)}


def couples_of(record: ConceptRecord) -> set[tuple[str, str]]:
    """The keys of each Chinese term with each English one. A link of such a couple is the concept's evidence."""
    return set(product(keys_of(record, "zh"), keys_of(record, "en")))


def with_preferred(terms: Iterable[TermRecord]) -> tuple[TermRecord, ...]:
    """Where a language lost its preferred term, `checked` gives the place to the first admitted one."""
    return tuple(replace(term, status="") if term.status == ADMITTED else term for term in terms)


def clashes(record: ConceptRecord, concept_id: int | None = None) -> list[Clash]:
    """The concepts in use that share a term with this one, conflicts first."""
    if record.state == records.OBSOLETE:
        return []
    sharing = Term.objects.filter(key__in=keys_of(record, "zh") | keys_of(record, "en"))
    others = sharing.exclude(concept__state=records.OBSOLETE).values_list("concept", flat=True).distinct()
    found = [
        clash
        for pk, other in storage.load(others.order_by("concept")[: 5 * MAX_WARNINGS]).items()
        if pk != concept_id and (clash := _clash(record, pk, other))
    ]
    return sorted(found, key=lambda clash: not clash.conflict)[:MAX_WARNINGS]


def _clash(record: ConceptRecord, pk: int, other: ConceptRecord) -> Clash | None:
    theirs = {(term.language, term_key(term.language, term.text)): term.status for term in other.terms}
    shared = [
        (term, theirs[key])
        for term in record.terms
        if (key := (term.language, term_key(term.language, term.text))) in theirs
    ]
    if not shared:
        return None
    if len({term.language for term, _status in shared}) == 2:
        for term, status in shared:
            if (term.status == DEPRECATED) != (status == DEPRECATED):
                reason = _("“%(term)s” is deprecated in one and allowed in the other.")
                return Clash(pk, other, reason % {"term": term.text}, conflict=True)
        return Clash(pk, other, _("It has the same Chinese and English terms: probably a duplicate."), conflict=True)
    same_field = not (record.categories and other.categories) or set(record.categories) & set(other.categories)
    for term, status in shared:
        if same_field and other.state == records.APPROVED and term.status == status == PREFERRED:
            reason = _("It is approved, and prefers another equivalent for “%(term)s”.")
            return Clash(pk, other, reason % {"term": term.text}, conflict=True)
    return Clash(pk, other, _("It also has the term “%(term)s”.") % {"term": shared[0][0].text}, conflict=False)


def _code(categories: Taxonomy, name: str) -> str:
    if not (code := categories.code_for(name)):
        raise InputError(_("There is no category %(name)r.") % {"name": name})
    return code


def _terms(given: Iterable[TermRecord]) -> list[TermRecord]:
    """One language's terms: tidied, each once, and the preferred one first."""
    unique: dict[str, TermRecord] = {}
    for term in map(_term, given):
        if term.text:
            unique.setdefault(term.text, term)
    terms = _full_form_first(list(unique.values()))
    preferred = [term.text for term in terms if term.status == PREFERRED]
    if len(preferred) > 1:
        cause = _("Only one term of a language can be preferred, not both “%(first)s” and “%(second)s”.")
        raise InputError(cause % {"first": preferred[0], "second": preferred[1]})
    first = None if preferred else next((term for term in terms if not term.status), None)
    terms = [term if term.status else replace(term, status=PREFERRED if term is first else ADMITTED) for term in terms]
    return sorted(terms, key=lambda term: records.STATUSES.index(term.status))


def _full_form_first(terms: list[TermRecord]) -> list[TermRecord]:
    """An abbreviation heads an entry only where its language has no full form that may be used."""
    full = [term for term in terms if not term.kind]
    short = [term for term in terms if term.kind]
    if all(term.status == DEPRECATED for term in full):
        return terms
    if any(term.status == PREFERRED for term in short):
        full = [replace(term, status="") if term.status == ADMITTED else term for term in full]
    return full + [term if term.status == DEPRECATED else replace(term, status=ADMITTED) for term in short]


def _term(term: TermRecord) -> TermRecord:
    if term.status not in ("", *records.STATUSES):
        raise InputError(_("There is no status “%(name)s”.") % {"name": term.status})
    if term.part_of_speech not in ("", *records.PARTS_OF_SPEECH):
        raise InputError(_("There is no part of speech “%(name)s”.") % {"name": term.part_of_speech})
    if term.kind not in ("", *records.KINDS):
        raise InputError(_("There is no kind of term “%(name)s”.") % {"name": term.kind})
    spelling, pinyin, traditional = (" ".join(text(one).split()) for one in (term.text, term.pinyin, term.traditional))
    if len(spelling) > MAX_TERM:
        cause = _("A term has at most %(limit)d characters, and “%(term)s…” is longer.")
        raise InputError(cause % {"limit": MAX_TERM, "term": spelling[:30]})
    if term.language != "zh":
        pinyin = traditional = ""
    return TermRecord(
        term.language,
        spelling,
        term.status,
        term.part_of_speech,
        pinyin,
        traditional,
        text(term.source),
        text(term.note),
        term.uid,
        term.kind,
    )


def passages(given: Iterable[Passage]) -> tuple[Passage, ...]:
    tidied = (replace(one, text=text(one.text), source=text(one.source), term=text(one.term)) for one in given)
    kept = filter(None, map(drafts.as_stored, tidied))
    return tuple(sorted(dict.fromkeys(one for one in kept if one.text), key=lambda one: one.language != "zh"))

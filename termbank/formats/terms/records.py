"""A concept as a value: what files hold, what editors submit and what the history keeps."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mcgnn.core.pairs import Side

PROPOSED, APPROVED, OBSOLETE = STATES = ("proposed", "approved", "obsolete")
PREFERRED, ADMITTED, DEPRECATED = STATUSES = ("preferred", "admitted", "deprecated")
BROADER, NARROWER, RELATED = RELATIONS = ("broader", "narrower", "related")
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "other")  # those of TBX-Basic
ABBREVIATION = "abbreviation"
KINDS = (ABBREVIATION,)  # a term of no kind is a full form


@dataclass(frozen=True, slots=True)
class TermRecord:
    """With no status, a language's first term is preferred and the rest are admitted."""

    language: Side
    text: str
    status: str = ""
    part_of_speech: str = ""
    pinyin: str = ""
    traditional: str = ""
    source: str = ""
    note: str = ""
    uid: str = ""
    kind: str = ""


def one_preferred(term: TermRecord, earlier: Iterable[TermRecord]) -> TermRecord:
    """Sections for zh-CN and zh-TW may each have a preferred term: the first keeps that."""
    is_taken = any(one.language == term.language and one.status == PREFERRED for one in earlier)
    return replace(term, status=ADMITTED) if is_taken and term.status == PREFERRED else term


@dataclass(frozen=True, slots=True)
class Passage:
    """A definition or a quoted sentence. A context names the `term` that it illustrates, if that is known."""

    language: Side
    text: str
    source: str = ""
    term: str = ""


@dataclass(frozen=True, slots=True)
class ConceptRecord:
    """`relations` holds (kind, the other concept's uid); `cited` holds (corpus id, pair key)."""

    terms: tuple[TermRecord, ...]
    uid: str = ""
    state: str = APPROVED
    categories: tuple[str, ...] = ()
    definitions: tuple[Passage, ...] = ()
    contexts: tuple[Passage, ...] = ()
    note: str = ""
    source: str = ""
    everyday: bool = False
    relations: tuple[tuple[str, str], ...] = ()
    cited: tuple[tuple[int, str], ...] = ()
    line: int | None = field(default=None, compare=False)
    no_context: bool = False  # exports quote no sentence that an editor did not cite

    def terms_in(self, language: Side) -> tuple[TermRecord, ...]:
        return tuple(term for term in self.terms if term.language == language)

    @property
    def zh(self) -> tuple[TermRecord, ...]:
        return self.terms_in("zh")

    @property
    def en(self) -> tuple[TermRecord, ...]:
        return self.terms_in("en")

    @property
    def title(self) -> str:
        return " / ".join(terms[0].text for terms in (self.zh, self.en) if terms)

    @property
    def only_forbids(self) -> bool:
        """A row that only rules out a translation belongs to the concept of its Chinese term."""
        return bool(self.en) and all(term.status == DEPRECATED for term in self.en)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "line"}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "ConceptRecord":
        nested = {
            "terms": tuple(TermRecord(**term) for term in data["terms"]),
            "categories": tuple(data["categories"]),
            **{name: tuple(Passage(**row) for row in data[name]) for name in ("definitions", "contexts")},
            **{name: tuple(map(tuple, data[name])) for name in ("relations", "cited")},
        }
        return cls(**{**data, **nested})


@dataclass(frozen=True, slots=True)
class Exported:
    """A concept on its way into a file, with the starter's draft definitions and sentences quoted from a corpus."""

    stored: ConceptRecord
    occurrences: int = 0
    drafts: tuple[Passage, ...] = ()
    quotations: tuple[Passage, ...] = ()

    @property
    def record(self) -> ConceptRecord:
        own = self.stored
        return replace(own, definitions=own.definitions + self.drafts, contexts=own.contexts + self.quotations)

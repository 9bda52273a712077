"""Finding the concepts that a file's entries are."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from mcgnn.core.pairs import SIDES
from termbank.concepts import relations, rules, storage
from termbank.concepts.importing import combining, parts
from termbank.formats.terms import fields
from termbank.formats.terms.entries import Entry
from termbank.formats.terms.records import ConceptRecord
from termbank.models import Concept, Term

_MADE_HERE = re.compile("c[0-9a-f]{16}")  # by `new_uid`, so no other file has it by chance


@dataclass
class Known:
    """The concepts that some entries might be."""

    by_uid: dict[str, int]
    records: dict[int, ConceptRecord]
    edits: dict[int, list[parts.Edit]]
    automatic: set[int]
    having: dict[tuple[str, str], set[int]]  # by a term's language and key


@dataclass
class Matcher:
    """For one file. Its entries have been told apart already, so none is a concept that another one made."""

    file_uids: Collection[str]
    made: set[int] = field(default_factory=set)
    senses: dict[int, ConceptRecord] = field(default_factory=dict)  # the first entry with a definition to be each

    def look_up(self, entries: Sequence[Entry]) -> Known:
        records = [entry.record for entry in entries]
        having: dict[tuple[str, str], set[int]] = defaultdict(set)
        keys = {key for record in records for side in SIDES for key in rules.keys_of(record, side)}
        for language, key, pk in Term.objects.filter(key__in=keys).values_list("language", "key", "concept"):
            if pk not in self.made:
                having[language, key].add(pk)
        by_uid = relations.ids_of(record.uid for record in records if record.uid)
        ids = {pk for record in records for pk in _sharing(record, having)} | set(by_uid.values())
        automatic = Concept.stored.filter(pk__in=ids, automatic=True).values_list("pk", flat=True)
        return Known(by_uid, storage.load(ids), parts.edits(ids), set(automatic), having)

    def by_id(self, entry: Entry, known: Known) -> int | None:
        """Many files number their entries alike, so an id counts only if something else agrees too."""
        record = entry.record
        if (pk := known.by_uid.get(record.uid)) is None or pk in self.made:
            return None
        if _MADE_HERE.fullmatch(record.uid) or combining.keys(record) & combining.keys(known.records[pk]):
            return pk
        versions = [known.records[pk], *(edit.before for edit in known.edits[pk])] if entry.fingerprint else []
        changed = (fields.changed_since(entry.fingerprint, fields.cells(one), in_file=False) for one in versions)
        return pk if any(not names & set(SIDES) for names in changed) else None

    def by_terms(self, record: ConceptRecord, known: Known, named: ConceptRecord) -> int | None:
        """A concept with a Chinese and an English term in common, unless it is another sense of them.

        `named` is the record with the categories that are unknown here, too.
        """
        texts = {passage.text for passage in record.definitions}

        def has_definition(pk: int) -> bool:
            versions = [known.records[pk], *(edit.before for edit in known.edits[pk])]
            return any(passage.text in texts for version in versions for passage in version.definitions)

        def is_free(pk: int) -> bool:
            if record.uid and known.records[pk].uid in self.file_uids:
                return False
            is_taken = combining.are_two_senses(named, self.senses.get(pk, named))
            return has_definition(pk) or not (is_taken or combining.are_two_senses(record, known.records[pk]))

        def rank(pk: int) -> tuple[bool, bool, int]:
            return not has_definition(pk), not set(known.records[pk].categories) & set(record.categories), pk

        found = min(filter(is_free, _sharing(record, known.having)), key=rank, default=None)
        if found is not None and texts:
            self.senses.setdefault(found, named)
        return found


def _sharing(record: ConceptRecord, having: dict[tuple[str, str], set[int]]) -> set[int]:
    zh, en = (set[int]().union(*(having[side, key] for key in rules.keys_of(record, side))) for side in SIDES)
    return zh or en if not record.zh or not record.en or (len(zh) == 1 and record.only_forbids) else zh & en

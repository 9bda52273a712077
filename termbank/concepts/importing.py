"""Importing a glossary. It adds concepts and fills gaps in known ones, and never undoes an editor's decision.

The whole file is read and checked before anything is stored. It is then stored in short transactions, so that
reviewers' saves get in between; an import that is cut off is finished by running it again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import IO

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import SIDES
from mcgnn.core.progress import Progress, silent
from termbank import suggestions, taxonomy
from termbank.concepts import combining, history, relations, rules, storage
from termbank.concepts.kinds import IMPORT
from termbank.db.bulk import analyse, chunks
from termbank.files import uploads
from termbank.formats.notes import Notes
from termbank.formats.terms import reading
from termbank.formats.terms.records import ConceptRecord
from termbank.formats.terms.words import at_line
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Concept, ConceptChange, Job, Term, Upload, User
from termbank.people import access, audit

ADDED, COMPLETED, MATCHED, SKIPPED = "added", "completed", "matched", "skipped"
MAX_CONCEPTS = 500_000
MAX_REMARKS = 40
SAMPLE = 25


@dataclass
class Report:
    """`counts` is by outcome. A completed concept was known, and the file had more to say about it."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: Notes = field(default_factory=Notes)
    sample: list[tuple[str, ConceptRecord]] = field(default_factory=list)

    @property
    def matched(self) -> int:
        return self.counts[MATCHED] + self.counts[COMPLETED]

    def lines(self) -> list[str]:
        counts = {"added": self.counts[ADDED], "matched": self.matched, "skipped": self.counts[SKIPPED]}
        lines = [_("Concepts added: %(added)d. Matched: %(matched)d. Skipped: %(skipped)d.") % counts]
        if self.counts[COMPLETED]:
            lines.append(_("Matched concepts that the file added to: %(count)d") % {"count": self.counts[COMPLETED]})
        remarks = self.notes.lines()
        return lines + remarks[:MAX_REMARKS] + ["…"] * (len(remarks) > MAX_REMARKS)


def start(upload: Upload) -> Job:
    """Queue the import of an upload's first file, as the person who uploaded it."""
    if upload.user:
        access.require_editor(upload.user)
    running = Job.objects.filter(status__in=Job.ACTIVE, arguments__upload=str(upload.pk)).first()
    return running or queue.enqueue(IMPORT, {"upload": str(upload.pk)}, user=upload.user, lock="termbase")


def run_import(run: Run, upload: str) -> Outcome:
    files = Upload.objects.filter(pk=upload).first()
    if files is None:
        raise UserError(_("The uploaded files are no longer here. Import them again."))
    try:
        with uploads.opened(files, 0) as file:
            report = store(file, files.user, run.progress)
    except InputError:
        uploads.remove(files)
        raise
    counts = {ADDED: report.counts[ADDED], MATCHED: report.matched, SKIPPED: report.counts[SKIPPED]}
    audit.record(files.user, "terms.import", uploads.names(files)[0], **counts)
    suggestions.request_update(run.job.user)
    uploads.remove(files)
    return Outcome("\n".join(report.lines()), {"url": reverse("termbase"), **counts, "notes": report.lines()[1:]})


def preview(file: IO[bytes]) -> Report:
    """What `store` would do."""
    return _Import(None, dry=True).run(file, silent)


def store(file: IO[bytes], user: User | None, progress: Progress = silent) -> Report:
    return _Import(user, dry=False).run(file, progress)


class _Import:
    def __init__(self, user: User | None, *, dry: bool) -> None:
        self.user = user
        self.dry = dry
        self.report = Report()
        self.last_before: int = Concept.stored.aggregate(last=Max("pk"))["last"] or 0
        self.file_uids: set[str] = set()
        self.ids: dict[str, int] = {}  # the file's ids, to the concepts that they turned out to be
        self.links: list[tuple[int, ConceptRecord]] = []

    def run(self, file: IO[bytes], progress: Progress) -> Report:
        records, repeats = combining.without_repeats(self._usable(file, progress))
        if not records:
            raise InputError("\n".join([_("the file holds no concepts"), *self.report.notes.lines()]))
        for repeat in repeats:
            self.report.counts[MATCHED] += 1
            self.report.notes.add(_("Repeats of an earlier entry of the file"), at_line(repeat.line))
        self.file_uids = {record.uid for record in records if record.uid}
        for number, chunk in enumerate(chunks(records, 100)):
            progress(gettext_noop("Storing"), number * 100, len(records))
            if not self.dry:
                chunk = [replace(storage.completed(record), uid=record.uid) for record in chunk]  # slow, so unlocked
            with nullcontext() if self.dry else storage.writing():
                self._add(chunk, many=len(records) > storage.MANY_TERMS)
        for links in chunks(self.links, 50):
            with storage.writing():
                self._relate(links)
        if len(records) > storage.MANY_TERMS and not self.dry:
            analyse()
        return self.report

    def _usable(self, file: IO[bytes], progress: Progress) -> Iterator[ConceptRecord]:
        categories, notes = taxonomy.load(), self.report.notes
        found = reading.read(file, notes)
        for count, record in enumerate(islice(found, MAX_CONCEPTS)):
            if not count % 1000:
                progress(gettext_noop("Reading"), count, 0)
            known = [name for name in record.categories if categories.code_for(name)]
            unknown = [name for name in record.categories if name not in known]
            try:
                record = rules.checked(replace(record, categories=tuple(known)), categories)
                _require_both_languages(record)
            except InputError as error:
                self.report.counts[SKIPPED] += 1
                notes.add(_("Skipped: %(cause)s") % {"cause": error.cause.rstrip(".。")}, at_line(record.line))
                continue
            for name in unknown:
                notes.add(_("Imported without the unknown category “%(name)s”") % {"name": name[:40]})
            yield record
        if next(found, None):
            raise InputError(_("the file has more than %(limit)d concepts; split it") % {"limit": MAX_CONCEPTS})

    def _add(self, records: Sequence[ConceptRecord], *, many: bool) -> None:
        by_uid = relations.ids_of(record.uid for record in records if record.uid)
        matches, known = self._match(records, by_uid)
        automatic = set(Concept.objects.filter(pk__in=list(known), automatic=True).values_list("pk", flat=True))
        earlier = history.versions(list(known))
        fresh: list[ConceptRecord] = []
        changed: dict[int, ConceptRecord] = {}
        for record, pk in zip(records, matches, strict=True):
            free_uid = "" if record.uid in by_uid else record.uid
            if pk is None:
                outcome = ADDED
                fresh.append(record)
            else:
                if pk in automatic and pk not in changed:
                    new = combining.adopted(known[pk], replace(record, uid=free_uid))
                else:
                    new = combining.completed(known[pk], record, earlier[pk])
                outcome = MATCHED if new == known[pk] else COMPLETED
                if outcome == COMPLETED:
                    changed[pk] = known[pk] = new
                self._found(record, pk)
            self.report.counts[outcome] += 1
            if len(self.report.sample) < SAMPLE:
                self.report.sample.append((outcome, record))
        if self.dry:
            return
        new_ids = storage.insert([replace(record, uid="") if record.uid in by_uid else record for record in fresh])
        for record, pk in zip(fresh, new_ids, strict=True):
            self._found(record, pk)
        if many and fresh:
            storage.note_changed([storage.EVERY_TERM])
        else:
            storage.note_changed((term.language, term.text) for record in fresh for term in record.terms)
        with history.recorded(changed, self.user, ConceptChange.Action.IMPORT):
            storage.overwrite(changed)

    def _match(
        self, records: Sequence[ConceptRecord], by_uid: dict[str, int]
    ) -> tuple[list[int | None], dict[int, ConceptRecord]]:
        """An id counts only if a term agrees too, since many files number their entries alike."""
        keys = [{side: rules.keys_of(record, side) for side in SIDES} for record in records]
        having: dict[tuple[str, str], set[int]] = defaultdict(set)
        uids: dict[int, str] = {}
        rows = Term.objects.filter(key__in={key for both in keys for side in SIDES for key in both[side]})
        for language, key, pk, uid in rows.values_list("language", "key", "concept", "concept__uid"):
            if pk <= self.last_before:
                having[language, key].add(pk)
                uids[pk] = uid
        candidates: list[list[int]] = []
        for record, both in zip(records, keys, strict=True):
            zh, en = (set[int]().union(*(having[side, key] for key in both[side])) for side in SIDES)
            if by_uid.get(record.uid) in zh | en:
                candidates.append([by_uid[record.uid]])
                continue
            if not both["zh"] or not both["en"] or (len(zh) == 1 and record.only_forbids):
                zh = en = zh or en
            spoken_for = {pk for pk in zh & en if record.uid and uids[pk] in self.file_uids}
            candidates.append(sorted((zh & en) - spoken_for))
        known = storage.load({pk for found in candidates for pk in found})
        return [
            min(found, key=lambda pk: not set(known[pk].categories) & set(record.categories), default=None)
            for record, found in zip(records, candidates, strict=True)
        ], known

    def _found(self, record: ConceptRecord, pk: int) -> None:
        if record.uid:
            self.ids[record.uid] = pk
        if record.relations and not self.dry:
            self.links.append((pk, record))

    def _relate(self, links: Sequence[tuple[int, ConceptRecord]]) -> None:
        ids = relations.ids_of(uid for _pk, record in links for _kind, uid in record.relations)
        earlier = history.versions([pk for pk, _record in links])
        for pk, record in links:
            had = set(relations.ids_of(uid for old in earlier[pk] for _kind, uid in old.relations).values())
            for kind, uid in record.relations:
                other = self.ids.get(uid) or ids.get(uid)
                if other in had | relations.neighbours(pk):
                    continue
                try:
                    if other is None:
                        raise InputError(_("the other concept is not known"))
                    known = [one for one in (pk, other) if one <= self.last_before]
                    with history.recorded(known, self.user, ConceptChange.Action.IMPORT):
                        relations.add(pk, kind, other)
                except InputError as error:
                    remark = _("Relations left out: %(cause)s") % {"cause": error.cause.rstrip(".。")}
                    self.report.notes.add(remark, at_line(record.line))


def _require_both_languages(record: ConceptRecord) -> None:
    """An entry with an id, a definition or a note may lack an equivalent. A bare row that does is a heading."""
    if not (record.uid or record.definitions or record.note):
        for side, cause in zip(SIDES, (_("no Chinese term"), _("no English term")), strict=True):
            if not any(character.isalnum() for term in record.terms_in(side) for character in term.text):
                raise InputError(cause)

"""From a file's entries to concepts. A preview goes the same way, and stops short of writing."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES
from mcgnn.core.progress import Progress, silent
from termbank import taxonomy
from termbank.concepts import history, rules, storage
from termbank.concepts.importing import categories, combining, linking, report, supplies, updating
from termbank.concepts.importing.matching import Matcher
from termbank.concepts.importing.supplies import Step
from termbank.db.bulk import analyse, chunks
from termbank.db.transactions import in_turns
from termbank.formats.terms import reading
from termbank.formats.terms.entries import Choices, Entry, Reading
from termbank.formats.terms.records import ConceptRecord
from termbank.models import ConceptChange, Corpus, User
from termbank.models.glossary_files import TermImport

LOOK_UP = 5000  # entries that a preview asks about at once
UNKNOWN = "?"  # before the name of a category that there is not; it still tells two senses apart


def preview(
    file: IO[bytes], user: User | None = None, progress: Progress = silent, choices: Choices | None = None
) -> report.Report:
    """What `store` would do. If that is to refuse the file, the report says why, and how far it was understood."""
    work = _Import(user, choices or Choices(), progress)
    try:
        entries = work.read(file, dry=True)
    except InputError as error:
        work.report.refusal = str(error)
        return work.report
    for number, chunk in enumerate(chunks(entries, LOOK_UP)):
        progress(gettext_noop("Comparing"), number * LOOK_UP, len(entries))
        work.plan(chunk)
    return work.report


def store(
    file: IO[bytes],
    user: User | None,
    progress: Progress = silent,
    choices: Choices | None = None,
    *,
    name: str = "",
    upload: uuid.UUID | None = None,
) -> report.Report:
    work = _Import(user, choices or Choices(), progress)
    entries = work.read(file, dry=False)
    storage.completed(next((one.record for one in entries if one.record.zh), entries[0].record))  # loads dictionaries
    earlier = TermImport.objects.filter(upload=upload, undone=False).first() if upload else None
    batch = earlier or TermImport.objects.create(name=name, user=user, upload=upload)
    for chunk in in_turns(entries, progress, gettext_noop("Storing")):
        with storage.writing():
            work.write(work.plan(chunk), batch, many=len(entries) > storage.MANY_TERMS)
    notes = work.reading.notes
    linking.store(linking.resolved(work.stated, work.ids, notes), batch, work.matcher.made, notes, progress)
    TermImport.objects.filter(pk=batch.pk).update(report="\n".join(work.report.lines()))
    if len(entries) > storage.MANY_TERMS:
        analyse()
    return work.report


@dataclass(frozen=True)
class _Plan:
    """For one entry. `concept` is None for a new one."""

    entry: Entry
    concept: int | None
    step: Step
    relations: Sequence[updating.RelationChange]


class _Import:
    def __init__(self, user: User | None, choices: Choices, progress: Progress) -> None:
        self.user = user
        self.choices = choices
        known = taxonomy.load()
        self.reading = Reading(choices, lambda name: known.code_for(name) or name in choices.categories, progress)
        self.report = report.Report(self.reading)
        self.matcher = Matcher(())
        self.ids: dict[str, int] = {}  # the file's ids, to the concepts that they turned out to be
        self.stated: list[linking.Stated] = []

    def read(self, file: IO[bytes], *, dry: bool) -> list[Entry]:
        entries = list(self._usable(file))
        if not entries:
            raise InputError("\n".join([_("the file holds no concepts"), *self.report.lines()[1:]]))
        names = Counter(name for entry in entries for name in entry.record.categories)
        known = taxonomy.load()
        self.report.unknown_categories.update({name: n for name, n in names.items() if not known.code_for(name)})
        codes = categories.codes(names, self.reading, self.user, dry=dry)
        self.report.category_names = {code: name for name, code in codes.items()}
        for name in (name for name in names if name not in codes):
            remark = _("Imported without the unknown category “%(name)s”") % {"name": name[:40]}
            self.reading.notes.counts[remark] += names[name]
        for at, entry in enumerate(entries):
            if named := entry.record.categories:
                coded = tuple(dict.fromkeys(codes.get(name, UNKNOWN + name) for name in named))
                entries[at] = replace(entry, record=replace(entry.record, categories=coded))
        entries, repeats = combining.without_repeats(entries)
        for repeat in repeats:
            self.report.counts[report.MATCHED] += 1
            self.reading.left_out.add(_("Repeats of an earlier entry of the file"), repeat.place)
        self.matcher = Matcher({entry.record.uid for entry in entries})
        return entries

    def _usable(self, file: IO[bytes]) -> Iterator[Entry]:
        known = taxonomy.load()
        for entry in reading.read(file, self.reading):
            try:
                names = tuple(map(rules.text, entry.record.categories))
                record = combining.checked(replace(entry.record, categories=names), known)
                _require_both_languages(record)
                yield replace(entry, record=record)
            except InputError as error:
                word = next((term.text[:20] for term in entry.record.terms), "")
                self.reading.skip(error.cause, f"{entry.place} {word}".strip())

    def plan(self, entries: Sequence[Entry]) -> list[_Plan]:
        """The categories are read here, since one may have been merged while the import ran."""
        now, known = taxonomy.load(), self.matcher.look_up(entries)
        quoted = tuple(f"{name}, " for name in Corpus.objects.values_list("name", flat=True))
        plans = []
        for named in entries:
            entry = _in_known_categories(named, now)
            by_id = self.matcher.by_id(entry, known)
            if not (by_id and entry.fingerprint):
                entry = self._without_quotations(entry, quoted)
            record = entry.record
            if (pk := by_id or self.matcher.by_terms(record, known, named.record)) is None:
                given = replace(record, uid="") if record.uid in known.by_uid else record
                plans.append(_Plan(entry, None, Step(given, None, given), [(*one, False) for one in record.relations]))
                self.report.add(report.ADDED, record)
                continue
            try:
                update = updating.plan(entry, pk, known, self.choices, now, by_id=by_id is not None)
            except InputError as error:
                self.reading.skip(error.cause, entry.place)
                continue
            self.report.add_update(update, entry, pk, known.records[pk].title)
            plans.append(_Plan(entry, pk, update.step, update.relations))
            if update.step.after != update.step.before:
                known.records[pk] = update.step.after
                known.automatic.discard(pk)
        return plans

    def _without_quotations(self, entry: Entry, corpora: tuple[str, ...]) -> Entry:
        """A sentence that an export quoted is for the members of its corpus, and a concept is everyone's."""
        contexts = tuple(one for one in entry.record.contexts if not one.source.startswith(corpora))
        if contexts == entry.record.contexts:
            return entry
        self.reading.notes.add(_("Entries whose contexts are left out, since they quote a corpus here"), entry.place)
        return replace(entry, record=replace(entry.record, contexts=contexts))

    def write(self, plans: Sequence[_Plan], batch: TermImport, *, many: bool) -> None:
        fresh = [storage.completed(plan.step.given) for plan in plans if plan.concept is None]
        new_ids = storage.insert(fresh)
        self.matcher.made.update(new_ids)
        terms = ((term.language, term.text) for record in fresh for term in record.terms)
        storage.note_changed([storage.EVERY_TERM] if many and fresh else terms)
        made = iter(zip(new_ids, fresh, strict=True))
        steps: list[tuple[int, Step]] = []
        for plan in plans:
            if plan.concept is None:
                pk, record = next(made)
                steps.append((pk, Step(record, None, record)))
            else:
                pk, step = plan.concept, plan.step
                after = step.after if step.after == step.before else storage.completed(step.after)
                steps.append((pk, replace(step, after=after)))
            if plan.entry.record.uid:
                self.ids[plan.entry.record.uid] = pk
            for kind, uid, removed in plan.relations:
                overrules = kind in plan.step.replaced
                self.stated.append(linking.Stated(pk, kind, uid, plan.entry.place, removed, overrules))
        changed = {pk: step.after for pk, step in steps if step.before not in (None, step.after)}
        with history.recorded(changed, self.user, ConceptChange.Action.IMPORT):
            storage.overwrite(changed)
        supplies.add(batch, steps)


def _in_known_categories(entry: Entry, now: taxonomy.Taxonomy) -> Entry:
    """A name that was not understood does not delete the category that a concept has."""
    if not (named := entry.record.categories):
        return entry
    codes = tuple(dict.fromkeys(now.current.get(code, code) for code in named if not code.startswith(UNKNOWN)))
    columns = entry.columns if codes else entry.columns - {"category"}
    return replace(entry, record=replace(entry.record, categories=codes), columns=columns)


def _require_both_languages(record: ConceptRecord) -> None:
    """An entry with an id, a definition or a note may lack an equivalent. A bare row that does is a heading."""
    if not (record.uid or record.definitions or record.note):
        for side, cause in zip(SIDES, (_("no Chinese term"), _("no English term")), strict=True):
            if not any(character.isalnum() for term in record.terms_in(side) for character in term.text):
                raise InputError(cause)

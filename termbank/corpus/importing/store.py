"""Storing imported pairs: whole or not at all, never twice, and never over anyone's work."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mcgnn.core import pairs as core
from termbank import suggestions, taxonomy
from termbank.corpus import revisions
from termbank.corpus.corpora import clean_name
from termbank.corpus.importing import supplies
from termbank.corpus.importing.matching import Match, Matcher, Source
from termbank.corpus.importing.supplies import Labels
from termbank.corpus.kinds import AFTER_IMPORT
from termbank.corpus.pairs import POSITION_STEP, is_aside, split_of, text_columns
from termbank.db.bulk import Rows, expect_many_writes, next_ids
from termbank.db.transactions import in_turns, turn
from termbank.jobs import follow_ups
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Corpus, Document, Import, Membership, Pair, Revision, Role, Split, User
from termbank.models.corpus import NAME_LENGTH, PairSupply
from termbank.people import audit
from termbank.suggestions import ranking


@dataclass
class Report:
    added: int = 0
    reviewed: int = 0  # pairs that this import made reviewed
    duplicates: int = 0  # records whose pair the corpus had
    labelled: int = 0  # those whose labels this import changed
    one_sided: int = 0
    notes: list[str] = field(default_factory=list)


def store(
    corpus_name: str,
    sources: Iterable[Source],
    *,
    user: User | None,
    reviewed: bool = False,
    demo: bool = False,
    run: Run | None = None,
) -> Import:
    """Add pairs to a corpus, making it if need be. On any error, nothing is left. A job holds `lock_for` the corpus."""
    name = clean_name(corpus_name)
    expect_many_writes()
    clear_leftovers(name)
    corpus, _created = Corpus.stored.get_or_create(name=name, defaults={"ready": False, "is_demo": demo})
    writer = _Writer(Import.objects.create(corpus=corpus, user=user), reviewed)
    with follow_ups.afterwards(run) as owe:
        try:
            for source in sources:
                writer.add(source)
            with turn():
                writer.publish()
                owe(AFTER_IMPORT, import_id=writer.origin.pk, unsettled=sorted(writer.unsettled))
                if run:
                    run.confirm(outcome(writer.origin))
        except BaseException:
            clear_leftovers(name)  # not this import if its commit went through, and only the answer never came
            raise
    return writer.origin


def rehearse(corpus_name: str, sources: Iterable[Source]) -> None:
    """Raise the `InputError` that `store` would, and write nothing."""
    matcher = Matcher(Corpus.objects.filter(name=clean_name(corpus_name)).values_list("pk", flat=True).first())
    for source in sources:
        for _matches in matcher.chunks_of(source):
            pass


def outcome(origin: Import) -> Outcome:
    report = origin.report
    added = ngettext("Added %(count)s pair to “%(name)s”.", "Added %(count)s pairs to “%(name)s”.", report["added"])
    lines = [added % {"count": f"{report['added']:,}", "name": origin.corpus.name}]
    if report["reviewed"]:
        lines.append(_("Pairs imported as reviewed: %(count)s") % {"count": f"{report['reviewed']:,}"})
    if report["labelled"]:
        lines.append(_("Known pairs that got this import's labels: %(count)s") % {"count": f"{report['labelled']:,}"})
    result = {"page": ["corpus", origin.corpus_id], "corpus": origin.corpus_id, "import": origin.pk}
    return Outcome("\n".join([*lines, *report["notes"]]), {**result, **report})


def clear_leftovers(corpus_name: str) -> None:
    """Remove what unfinished imports wrote, and their corpus if that holds nothing else."""
    for origin in Import.objects.filter(corpus__name=corpus_name, complete=False):
        for rows in (PairSupply.objects.filter(origin=origin), Pair.stored.filter(origin=origin)):
            for step in in_turns(list(rows.values_list("pk", flat=True))):
                rows.filter(pk__in=step).only("pk").delete()
        with turn():
            Document.stored.filter(origin=origin).delete()
            Import.objects.filter(pk=origin.pk).delete()
            Corpus.stored.filter(pk=origin.corpus_id, ready=False, imports=None).delete()


class _Writer:
    def __init__(self, origin: Import, reviewed: bool) -> None:
        self.origin = origin
        self.reviewed = reviewed
        self.matcher = Matcher(origin.corpus_id)
        self.change = revisions.Change(origin.user, Revision.Kind.IMPORT, origin.change_set)
        placed = (Pair.stored.filter(corpus=origin.corpus), PairSupply.objects.filter(origin__corpus=origin.corpus))
        self.position: int = max(rows.aggregate(last=Max("position"))["last"] or 0 for rows in placed)
        self.documents = {document.name: document for document in Document.stored.filter(corpus=origin.corpus)}
        self.names: list[str] = []
        self.report = Report()
        self.unsettled: set[int] = set()  # known pairs that must change once this import is visible

    def add(self, source: Source) -> None:
        self.names.append(source.name)
        default_document = PurePath(source.name).stem[:NAME_LENGTH]
        for matches in self.matcher.chunks_of(source):
            fresh, known = [], []
            for match in matches:
                self.position += POSITION_STEP
                document = match.record.document or default_document
                if match.is_new:
                    fresh.append((self._columns(match, document, source), match.record))
                else:
                    known.append((self._supply(match, document), match.record))
            if fresh:
                self._insert(fresh)
            if known:
                self._share(known, source)
        self.report.notes += (f"{source.name}: {line}" for line in source.notes.lines())

    def publish(self) -> None:
        origin, corpus = self.origin, self.origin.corpus
        origin.source, origin.report, origin.complete = ", ".join(self.names), asdict(self.report), True
        origin.save()
        if not corpus.ready:
            corpus.ready = True
            corpus.save(update_fields=["ready"])
            if origin.user:
                Membership.objects.create(user=origin.user, corpus=corpus, role=Role.ADMINISTRATOR)
        counts = {name: count for name, count in origin.report.items() if name != "notes"}
        audit.record(origin.user, "corpus.import", corpus, source=origin.source, **counts)

    def _columns(self, match: Match, document_name: str, source: Source) -> dict[str, Any]:
        origin, record = self.origin, match.record
        if document_name not in self.documents:
            self.documents[document_name] = Document.stored.create(
                corpus=origin.corpus, origin=origin, name=document_name
            )
        if one_sided := not (source.untranslated or (record.zh.strip() and record.en.strip())):
            source.notes.add(_("Pairs with one side empty"), record.line)
            self.report.one_sided += 1
        if match.was_left_out:
            source.notes.add(_("Pairs that had been left out, and were added again"), record.line)
        return {
            "key": match.key,
            "document": self.documents[document_name].pk,
            "position": self.position,
            "split": (Split.TRAIN if origin.corpus.is_demo else split_of(record.zh or record.en)).value,
            "extra": dict(record.extra),
            "aside": is_aside(record.extra),
            "alignment_score": source.scores.get(record.line, 0 if one_sided else None),
            **text_columns(record.zh, record.en),
        }

    def _insert(self, fresh: list[tuple[dict[str, Any], core.Pair]]) -> None:
        labels = [Labels.of(record, reviewed=self.reviewed) for _own, record in fresh]
        with turn():
            if (categories := taxonomy.load()).current != self.matcher.categories.current:  # merged meanwhile
                self.matcher.categories, labels = categories, [each.in_(categories) for each in labels]
            pair_ids = next_ids(Pair, len(fresh))
            decided = {pk: each.decided for pk, each in zip(pair_ids, labels, strict=True) if each.decides}
            revision_ids = dict(zip(decided, next_ids(Revision, len(decided)), strict=True))
            pairs = (
                (pk, revision_ids.get(pk), each.decided.state.value, *own.values())
                for pk, each, (own, _record) in zip(pair_ids, labels, fresh, strict=True)
            )
            same = {"corpus": self.origin.corpus_id, "origin": self.origin.pk, "superseded": False}
            Rows(Pair, ["id", "revision", "state", *fresh[0][0]], pairs, **same).insert()
            for rows in revisions.first_rows([(revision_ids[pk], pk, decided[pk]) for pk in decided], self.change):
                rows.insert()
        proposed = zip(pair_ids, (each.proposed for each in labels), strict=True)
        proposals = {pk: suggestions.Proposal(spans) for pk, spans in proposed if spans}
        suggestions.store(ranking.IMPORTED, str(self.origin.pk), proposals)
        self.matcher.unstored.clear()
        self.report.added += len(fresh)
        self.report.reviewed += sum(each.decided.state is core.State.REVIEWED for each in labels)

    def _supply(self, match: Match, document_name: str) -> PairSupply | None:
        if not match.twin:
            return None
        record = match.record
        labels = Labels.of(record, reviewed=self.reviewed).to_json() if record.labelled or record.spans else None
        place = {"document": document_name, "position": self.position, "extra": dict(record.extra)}
        return PairSupply(origin=self.origin, pair_id=match.twin, labels=labels, **place)

    def _share(self, known: list[tuple[PairSupply | None, core.Pair]], source: Source) -> None:
        """Record that this import has these pairs too. They change only once it is visible."""
        rows = [supply for supply, _record in known if supply]
        pair_ids = [supply.pair_id for supply in rows]
        names = ["origin_id", "pair_id", "document", "position", "extra", "labels"]
        values = ([getattr(supply, name) for name in names] for supply in supplies.firsts(pair_ids) + rows)
        table = Rows(PairSupply, names, values)
        with turn():
            table.insert()
        pairs = list(Pair.stored.filter(pk__in=pair_ids).defer("zh", "en", "search_text", "extra"))
        plans = {plan.pair.pk: plan for plan in supplies.plans(pairs, pending=self.origin.pk)}
        self.report.duplicates += len(known)
        for supply, record in known:
            plan = plans[supply.pair_id] if supply and supply.pair_id not in self.unsettled else None
            if plan and (plan.relabels or plan.home):
                self.unsettled.add(plan.pair.pk)
            if plan and plan.relabels and supply and supply.labels:
                self.report.labelled += 1
                self.report.reviewed += bool(plan.decided and plan.decided.state is core.State.REVIEWED)
            elif plan and plan.is_overruled and record.spans:
                source.notes.add(_("Known pairs that keep other labels, as they are reviewed"), record.line)
            else:
                source.notes.add(_("Duplicates, which were not added again"), record.line)

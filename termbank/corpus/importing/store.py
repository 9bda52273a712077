"""Storing imported pairs: whole or not at all, never twice, and never over anyone's work."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.validation import check_storable, validate
from termbank import signals, suggestions, taxonomy
from termbank.annotations import Annotation
from termbank.concepts import proposing
from termbank.corpus import revisions
from termbank.corpus.pairs import ASIDES, POSITION_STEP, digest_of, split_of, text_columns
from termbank.db.bulk import Rows, analyse, chunks, expect_many_writes, reserve_ids
from termbank.formats.notes import Notes
from termbank.models import Corpus, Document, Import, Membership, Pair, Revision, Role, Split, Suggestion, User
from termbank.models.corpus import NAME_LENGTH
from termbank.people import audit
from termbank.suggestions import ranking

MAX_SIDE = 20_000
CHUNK = 500  # pairs a transaction: some 30 ms of writing
MANY = 1000  # pairs: enough to change which plan is best for a query


@dataclass(frozen=True)
class Source:
    """The pairs of one file, read lazily. Its name stands in errors and names the document of pairs that have none."""

    name: str
    pairs: Iterable[core.Pair]
    notes: Notes = field(default_factory=Notes)
    scores: Mapping[int | None, float] = field(default_factory=dict)  # the aligner's, by the pairs' lines


@dataclass
class Report:
    added: int = 0
    reviewed: int = 0  # pairs that this import made reviewed
    duplicates: int = 0
    labelled: int = 0  # duplicates that nobody had worked on, and that got this import's labels
    one_sided: int = 0


def lock_for(corpus_name: str) -> str:
    """The job lock to hold while calling `store`."""
    return f"corpus:{clean_name(corpus_name)}"


def clean_name(name: str) -> str:
    check_storable("the corpus name", name)
    if not 0 < len(name := " ".join(name.split())) <= NAME_LENGTH:
        raise InputError(_("A corpus name has 1 to %(limit)d characters.") % {"limit": NAME_LENGTH})
    return name


def store(
    corpus_name: str,
    sources: Iterable[Source],
    *,
    user: User | None,
    reviewed: bool = False,
    demo: bool = False,
    confirm: Callable[[], None] = lambda: None,
) -> Import:
    """Add pairs to a corpus, making it if need be. On any error, nothing is left.

    `confirm` is called inside the transaction that makes the pairs visible, and may raise to prevent that.
    """
    name = clean_name(corpus_name)
    expect_many_writes()
    for unfinished in Import.objects.filter(corpus__name=name, complete=False):  # left by a killed import
        discard(unfinished)
    corpus, _created = Corpus.stored.get_or_create(name=name, defaults={"ready": False, "is_demo": demo})
    writer = _Writer(Import.objects.create(corpus=corpus, user=user), reviewed)
    try:
        for source in sources:
            writer.add(source)
        with transaction.atomic():
            confirm()
            writer.publish()
    except BaseException:
        # The commit may have gone through although its answer never came.
        if not Import.objects.filter(pk=writer.origin.pk, complete=True).exists():
            discard(writer.origin)
        raise
    if writer.report.added >= MANY:
        analyse()
    # An import that adds nothing may be the repeat of one that was killed just after it became visible.
    pairs = Pair.objects.filter(origin=writer.origin) if writer.report.added else Pair.objects.filter(corpus=corpus)
    proposing.follow_pairs(pairs)
    signals.pairs_added.send(Pair, corpus=corpus, pairs=pairs)
    signals.corpus_changed.send(Corpus, corpus=corpus)
    return writer.origin


def discard(origin: Import) -> None:
    """Remove an import that is not visible, and its corpus if that holds nothing else."""
    while pair_ids := list(Pair.stored.filter(origin=origin).values_list("pk", flat=True)[:500]):
        Pair.stored.filter(pk__in=pair_ids).delete()
    with transaction.atomic():
        Document.stored.filter(origin=origin).delete()
        Import.objects.filter(pk=origin.pk).delete()
        Corpus.stored.filter(pk=origin.corpus_id, ready=False, imports=None).delete()


class _Writer:
    def __init__(self, origin: Import, reviewed: bool) -> None:
        self.origin = origin
        self.reviewed = reviewed
        self.categories = taxonomy.load()
        self.change = revisions.Change(origin.user, Revision.Kind.IMPORT, origin.change_set)
        self.known = Pair.stored.filter(corpus=origin.corpus)
        self.position: int = self.known.aggregate(last=Max("position"))["last"] or 0
        self.documents = {document.name: document for document in Document.stored.filter(corpus=origin.corpus)}
        self.names: list[str] = []
        self.last_before_source = 0
        self.report = Report()
        self.late_labels: dict[int, core.Pair] = {}  # for pairs that are already visible, so kept until `publish`

    def add(self, source: Source) -> None:
        self.names.append(source.name)
        self.last_before_source = Pair.stored.aggregate(last=Max("pk"))["last"] or 0
        repeats: Counter[str] = Counter()
        count = 0
        try:
            for chunk in chunks(map(self._checked, source.pairs), CHUNK):
                self._add_chunk(chunk, source, repeats)
                count += len(chunk)
            if not count:
                raise InputError(_("the file holds no sentence pairs"))
        except InputError as error:
            raise error.at(file=source.name) from None

    def publish(self) -> None:
        waiting = self.known.select_for_update().filter(revision=None, superseded=False).order_by("pk")
        locked = [list(waiting.filter(pk__in=pair_ids)) for pair_ids in chunks(sorted(self.late_labels))]
        for untouched in locked:
            self.report.labelled += self._label_known(untouched)
        origin, corpus = self.origin, self.origin.corpus
        origin.source, origin.report, origin.complete = ", ".join(self.names), asdict(self.report), True
        origin.save()
        if not corpus.ready:
            corpus.ready = True
            corpus.save(update_fields=["ready"])
            if origin.user:
                Membership.objects.create(user=origin.user, corpus=corpus, role=Role.ADMINISTRATOR)
        audit.record(origin.user, "corpus.import", corpus, source=origin.source, **origin.report)

    def _checked(self, record: core.Pair) -> core.Pair:
        if max(len(record.zh), len(record.en)) > MAX_SIDE:
            raise InputError(_("a side has more than %(limit)d characters") % {"limit": MAX_SIDE}, line=record.line)
        if max(len(record.id), len(record.document)) > NAME_LENGTH:
            cause = _("an id or document name has more than %(limit)d characters") % {"limit": NAME_LENGTH}
            raise InputError(cause, line=record.line)
        if not (record.zh.strip() or record.en.strip()):
            raise InputError(_("both sides are empty"), line=record.line)
        if (spans := self.categories.update(record.spans)) != record.spans:
            record = replace(record, spans=spans)
        # An export's open suggestions may lack a category, which the reviewer then picks.
        is_open = record.state in (core.State.UNREVIEWED, core.State.PARTLY_REVIEWED)
        blank = [span.source != ranking.REVIEWED for span in record.spans if not span.category]
        validate(
            record, [*self.categories.current, ""] if is_open and blank and all(blank) else self.categories.current
        )
        return record

    def _add_chunk(self, records: list[core.Pair], source: Source, repeats: Counter[str]) -> None:
        default_document = PurePath(source.name).stem[:NAME_LENGTH]
        digests = [digest_of(record.zh, record.en) for record in records]
        by_key: dict[str, dict[str, int | None]] = defaultdict(dict)
        for pk, key, digest in self._known("key", [record.id for record in records if record.id]):
            by_key[key][digest] = pk
        by_text: dict[str, list[int]] = defaultdict(list)
        nameless = [digest for record, digest in zip(records, digests, strict=True) if not record.id]
        for pk, _key, digest in self._known("digest", nameless):
            if pk <= self.last_before_source:
                by_text[digest].append(pk)

        fresh: list[tuple[dict[str, Any], core.Pair]] = []
        for record, digest in zip(records, digests, strict=True):
            if record.id:
                key, texts = record.id, by_key[record.id]
                if texts and digest not in texts:
                    cause = _("the id %(id)r is already used in this corpus for other text") % {"id": key}
                    raise InputError(cause, line=record.line)
                is_new, twin = not texts, texts.setdefault(digest, None)
            else:
                # A file's third copy of a sentence is a duplicate only if the corpus already has three.
                repeats[digest] += 1
                copy, twins = repeats[digest], by_text[digest]
                key = digest[:16] if copy == 1 else f"{digest[:16]}-{copy}"
                is_new, twin = copy > len(twins), twins[copy - 1] if copy <= len(twins) else None
            if is_new:
                if one_sided := not (record.zh.strip() and record.en.strip()):
                    source.notes.add(_("Pairs with one side empty"), record.line)
                    self.report.one_sided += 1
                score = source.scores.get(record.line, 0 if one_sided else None)
                fresh.append((self._columns(record, key, record.document or default_document, score), record))
            else:
                source.notes.add(_("Duplicates, which were not added again"), record.line)
                self.report.duplicates += 1
                if twin and (record.spans or self._is_reviewed(record)):
                    self.late_labels.setdefault(twin, record)
        self._insert(fresh)
        self.report.added += len(fresh)

    def _known(self, column: str, values: list[str]) -> list[tuple[int, str, str]]:
        """The id, key and digest of this corpus's pairs that have one of the values, oldest first."""
        # With the corpus in the query, either database may choose to read all of the corpus for each chunk.
        rows = Pair.stored.filter(**{f"{column}__in": values}).values_list("corpus", "pk", "key", "digest")
        return sorted((pk, key, digest) for corpus_id, pk, key, digest in rows if corpus_id == self.origin.corpus_id)

    def _columns(self, record: core.Pair, key: str, document_name: str, score: float | None) -> dict[str, Any]:
        origin = self.origin
        if document_name not in self.documents:
            self.documents[document_name] = Document.stored.create(
                corpus=origin.corpus, origin=origin, name=document_name
            )
        self.position += POSITION_STEP
        return {
            "key": key,
            "document": self.documents[document_name].pk,
            "position": self.position,
            "split": (Split.TRAIN if origin.corpus.is_demo else split_of(record.zh)).value,
            "extra": dict(record.extra),
            "aside": record.extra.get("kind") in ASIDES,
            "alignment_score": score,
            **text_columns(record.zh, record.en),
        }

    def _insert(self, fresh: list[tuple[dict[str, Any], core.Pair]]) -> None:
        """The rows are made first and the write lock taken afterwards, so that reviewers' saves get in between."""
        if not fresh:
            return
        labels = [self._labels_of(record) for _columns, record in fresh]
        with transaction.atomic():
            pair_ids = reserve_ids(Pair, len(fresh))
            revision_ids = iter(reserve_ids(Revision, sum(decided is not None for decided, _proposed in labels)))
        firsts, proposals, pairs = [], {}, []
        for pk, (columns, _record), (decided, proposed) in zip(pair_ids, fresh, labels, strict=True):
            if decided:
                firsts.append((revision_id := next(revision_ids), pk, decided))
                pairs.append((pk, revision_id, decided.state.value, *columns.values()))
            else:
                pairs.append((pk, None, core.State.UNREVIEWED.value, *columns.values()))
            if proposed:
                proposals[pk] = proposed
        same = {"corpus": self.origin.corpus_id, "origin": self.origin.pk, "superseded": False}
        tables = [Rows(Pair, ["id", "revision", "state", *fresh[0][0]], pairs, **same)]
        tables += revisions.first_rows(firsts, self.change)
        with transaction.atomic():
            for rows in tables:
                rows.insert()
        suggestions.store(ranking.IMPORTED, str(self.origin.pk), proposals)

    def _label_known(self, pairs: list[Pair]) -> int:
        """Give pairs that were there before this import's labels, and count those that this changed."""
        has_labels = Suggestion.objects.filter(pair__in=pairs, suggester=ranking.IMPORTED)
        already = set(has_labels.values_list("pair_id", flat=True))
        labels = [(pair, *self._labels_of(self.late_labels[pair.pk])) for pair in pairs]
        decisions = [(pair, decided) for pair, decided, _proposed in labels if decided]
        proposals = {pair.pk: proposed for pair, _decided, proposed in labels if proposed and pair.pk not in already}
        if decisions:
            revisions.agree(decisions, self.change)
        suggestions.store(ranking.IMPORTED, str(self.origin.pk), proposals)
        return len({pair.pk for pair, _ in decisions} | set(proposals))

    def _is_reviewed(self, record: core.Pair) -> bool:
        return self.reviewed and record.labelled and record.state in (None, core.State.REVIEWED)

    def _labels_of(self, record: core.Pair) -> tuple[Annotation | None, suggestions.Proposal | None]:
        """Which of a record's labels are stored as decisions, and which as suggestions."""
        if self._is_reviewed(record):
            self.report.reviewed += 1
            return Annotation(record.spans, core.State.REVIEWED), None
        decided: list[core.Span] = []
        proposed: list[core.Span] = []
        for group in core.groups_of(record.spans):
            if self.reviewed and all(span.source == ranking.REVIEWED for span in group):
                decided += group
            else:
                proposed += (replace(span, source=ranking.IMPORTED) for span in group)
        return (
            Annotation(core.in_order(decided), core.State.PARTLY_REVIEWED) if decided else None,
            suggestions.Proposal(core.in_order(proposed)) if proposed else None,
        )

"""Storing imported pairs: whole or not at all, never twice, and never over anyone's work."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.validation import check_storable, validate
from termbank import signals
from termbank.formats.notes import Notes
from termbank.models import Batch, Corpus, Document, Membership, Pair, Revision, Role, Split, Suggestion, User
from termbank.models.corpus import NAME_LENGTH
from termbank.services import audit, merging, revisions, suggestions, taxonomy
from termbank.services.annotations import Annotation
from termbank.services.database import chunks
from termbank.services.pairs import POSITION_STEP, digest_of, new_pair, split_of

MAX_SIDE = 20_000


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
) -> Batch:
    """Add pairs to a corpus, making it if need be. On any error, nothing is left.

    `confirm` is called inside the transaction that makes the pairs visible, and may raise to prevent that.
    """
    name = clean_name(corpus_name)
    for unfinished in Batch.objects.filter(corpus__name=name, complete=False):  # left by a killed import
        discard(unfinished)
    corpus, _created = Corpus.stored.get_or_create(name=name, defaults={"ready": False, "is_demo": demo})
    writer = _Writer(Batch.objects.create(corpus=corpus, user=user), reviewed)
    try:
        for source in sources:
            writer.add(source)
        with transaction.atomic():
            confirm()
            writer.publish()
    except BaseException:
        discard(writer.batch)
        raise
    signals.pairs_added.send(Pair, corpus=corpus, pairs=Pair.objects.filter(batch=writer.batch))
    return writer.batch


def discard(batch: Batch) -> None:
    """Remove an import that is not visible, and its corpus if that holds nothing else."""
    while pair_ids := list(Pair.stored.filter(batch=batch).values_list("pk", flat=True)[:500]):
        Pair.stored.filter(pk__in=pair_ids).delete()
    with transaction.atomic():
        Document.stored.filter(batch=batch).delete()
        Batch.objects.filter(pk=batch.pk).delete()
        Corpus.stored.filter(pk=batch.corpus_id, ready=False, batches=None).delete()


class _Writer:
    def __init__(self, batch: Batch, reviewed: bool) -> None:
        self.batch = batch
        self.reviewed = reviewed
        self.categories = taxonomy.load()
        self.change = revisions.Change(batch.user, Revision.Kind.IMPORT, batch.change_set)
        self.known = Pair.stored.filter(corpus=batch.corpus)
        self.position: int = self.known.aggregate(last=Max("position"))["last"] or 0
        self.documents = {document.name: document for document in Document.stored.filter(corpus=batch.corpus)}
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
            for chunk in chunks(map(self._checked, source.pairs)):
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
            self.report.labelled += self._label([(pair, self.late_labels[pair.pk]) for pair in untouched])
        batch, corpus = self.batch, self.batch.corpus
        batch.source, batch.report, batch.complete = ", ".join(self.names), asdict(self.report), True
        batch.save()
        if not corpus.ready:
            corpus.ready = True
            corpus.save(update_fields=["ready"])
            if batch.user:
                Membership.objects.create(user=batch.user, corpus=corpus, role=Role.ADMINISTRATOR)
        audit.record(batch.user, "corpus.import", corpus, source=batch.source, **batch.report)

    def _checked(self, record: core.Pair) -> core.Pair:
        if max(len(record.zh), len(record.en)) > MAX_SIDE:
            raise InputError(_("a side has more than %(limit)d characters") % {"limit": MAX_SIDE}, line=record.line)
        if max(len(record.id), len(record.document)) > NAME_LENGTH:
            cause = _("an id or document name has more than %(limit)d characters") % {"limit": NAME_LENGTH}
            raise InputError(cause, line=record.line)
        if not (record.zh.strip() or record.en.strip()):
            raise InputError(_("both sides are empty"), line=record.line)
        record = replace(record, spans=self.categories.update(record.spans))
        # An export's open suggestions may lack a category, which the reviewer then picks.
        is_open = record.state in (core.State.UNREVIEWED, core.State.PARTLY_REVIEWED)
        blank = [span.source != merging.REVIEWED for span in record.spans if not span.category]
        validate(
            record, [*self.categories.current, ""] if is_open and blank and all(blank) else self.categories.current
        )
        return record

    def _add_chunk(self, records: list[core.Pair], source: Source, repeats: Counter[str]) -> None:
        default_document = PurePath(source.name).stem[:NAME_LENGTH]
        digests = [digest_of(record.zh, record.en) for record in records]
        by_key: dict[str, dict[str, int | None]] = defaultdict(dict)
        for pk, key, digest in self.known.filter(key__in=[r.id for r in records]).values_list("pk", "key", "digest"):
            by_key[key][digest] = pk
        by_text: dict[str, list[int]] = defaultdict(list)
        nameless = [digest for record, digest in zip(records, digests, strict=True) if not record.id]
        earlier = self.known.filter(digest__in=nameless, pk__lte=self.last_before_source).order_by("pk")
        for pk, digest in earlier.values_list("pk", "digest"):
            by_text[digest].append(pk)

        fresh: list[tuple[Pair, core.Pair]] = []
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
                pair = self._row(record, key, record.document or default_document)
                if not (record.zh.strip() and record.en.strip()):
                    source.notes.add(_("Pairs with one side empty"), record.line)
                    self.report.one_sided += 1
                    pair.alignment_score = 0
                pair.alignment_score = source.scores.get(record.line, pair.alignment_score)
                fresh.append((pair, record))
            else:
                source.notes.add(_("Duplicates, which were not added again"), record.line)
                self.report.duplicates += 1
                if twin and (record.spans or self._is_reviewed(record)):
                    self.late_labels.setdefault(twin, record)
        with transaction.atomic():
            Pair.stored.bulk_create(pair for pair, _record in fresh)
            self._label(fresh)
        self.report.added += len(fresh)

    def _row(self, record: core.Pair, key: str, document_name: str) -> Pair:
        batch = self.batch
        if document_name not in self.documents:
            self.documents[document_name] = Document.stored.create(corpus=batch.corpus, batch=batch, name=document_name)
        self.position += POSITION_STEP
        pair = new_pair(
            record.zh,
            record.en,
            key=key,
            batch=batch,
            document=self.documents[document_name],
            position=self.position,
            split=Split.TRAIN if batch.corpus.is_demo else split_of(record.zh),
        )
        pair.extra = dict(record.extra)
        return pair

    def _is_reviewed(self, record: core.Pair) -> bool:
        return self.reviewed and record.labelled and record.state in (None, core.State.REVIEWED)

    def _label(self, labelled: list[tuple[Pair, core.Pair]]) -> int:
        """Store the records' labels as decisions or as suggestions, and count the pairs that this changed."""
        decisions: list[tuple[Pair, Annotation]] = []
        proposals: dict[int, suggestions.Proposal] = {}
        has_labels = Suggestion.objects.filter(pair__in=[pair for pair, _ in labelled], suggester=merging.IMPORTED)
        already = set(has_labels.values_list("pair_id", flat=True))
        for pair, record in labelled:
            if self._is_reviewed(record):
                decisions.append((pair, Annotation(record.spans, core.State.REVIEWED)))
                self.report.reviewed += 1
                continue
            decided: list[core.Span] = []
            proposed: list[core.Span] = []
            for group in core.groups_of(record.spans):
                if self.reviewed and all(span.source == merging.REVIEWED for span in group):
                    decided += group
                else:
                    proposed += (replace(span, source=merging.IMPORTED) for span in group)
            if decided:
                decisions.append((pair, Annotation(core.in_order(decided), core.State.PARTLY_REVIEWED)))
            if proposed and pair.pk not in already:
                proposals[pair.pk] = suggestions.Proposal(core.in_order(proposed))
        if decisions:
            revisions.agree(decisions, self.change)
        suggestions.store(merging.IMPORTED, str(self.batch.pk), proposals)
        return len({pair.pk for pair, _ in decisions} | set(proposals))

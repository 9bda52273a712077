"""Checking a file's records, and telling new pairs from those that the corpus has. Nothing here writes."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.validation import validate
from termbank import taxonomy
from termbank.corpus import lineage
from termbank.corpus.pairs import digest_of
from termbank.formats.notes import Notes
from termbank.models import Pair
from termbank.models.corpus import NAME_LENGTH
from termbank.suggestions import ranking

MAX_SIDE = 20_000
CHUNK = 500  # pairs a transaction: some 30 ms of writing
CHUNK_CHARACTERS = 150_000  # or fewer pairs, if they are long


@dataclass(frozen=True)
class Source:
    """The pairs of one file, read lazily. Its name stands in errors and names the document of pairs that have none."""

    name: str
    pairs: Iterable[core.Pair]
    notes: Notes = field(default_factory=Notes)
    scores: Mapping[int | None, float] = field(default_factory=dict)  # the aligner's, by the pairs' lines
    untranslated: bool = False  # a text in one language, whose empty sides are no fault


class Match(NamedTuple):
    """A record, and what it is to the corpus. A repeat of a record that is yet to be stored has no twin."""

    record: core.Pair
    key: str
    is_new: bool
    twin: int | None
    was_left_out: bool


class _Known(NamedTuple):
    pk: int
    key: str
    digest: str
    superseded: bool


class Matcher:
    """A repaired pair is still known, through the pairs that took its text. No other hidden pair stands in the way."""

    def __init__(self, corpus_id: int | None) -> None:
        self.corpus_id = corpus_id
        self.categories = taxonomy.load()
        self.unstored: dict[str, str] = {}  # the digests of new records, by key, until the caller has stored them
        self.left_out = {before[0] for before in lineage.omissions(corpus_id or 0).values_list("before", flat=True)}

    def chunks_of(self, source: Source) -> Iterator[list[Match]]:
        last_before = Pair.stored.aggregate(last=Max("pk"))["last"] or 0
        repeats: Counter[str] = Counter()
        is_empty = True
        try:
            for records in _chunks(map(self._checked, source.pairs)):
                is_empty = False
                yield self._match(records, repeats, last_before)
            if is_empty:
                raise InputError(_("the file holds no sentence pairs"))
        except InputError as error:
            raise error.at(file=source.name) from None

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

    def _match(self, records: list[core.Pair], repeats: Counter[str], last_before: int) -> list[Match]:
        named = []
        for record in records:
            digest = digest_of(record.zh, record.en)
            if not record.id:
                repeats[digest] += 1
            copy = 0 if record.id else repeats[digest]
            named.append((record, digest, copy, record.id or (digest[:16] if copy == 1 else f"{digest[:16]}-{copy}")))
        rows = self._known("key", [key for *_rest, key in named])
        rows |= self._known("digest", [digest for _record, digest, copy, _key in named if copy])
        repaired = lineage.living_on([row.pk for row in rows if row.superseded])
        taken = {row.key for row in rows if not row.superseded}
        left_out = {row.digest for row in rows if row.pk in self.left_out}
        by_key: dict[tuple[str, str], int] = {}
        by_text: dict[str, list[int]] = defaultdict(list)
        for row in sorted(rows):
            if not row.superseded or (row.pk in repaired and all(h.digest != row.digest for h in repaired[row.pk])):
                by_key.setdefault((row.key, row.digest), row.pk)
                if row.pk <= last_before:
                    by_text[row.digest].append(row.pk)

        matches = []
        for record, digest, copy, key in named:
            if record.id:
                twin = by_key.get((key, digest))
            else:  # a file's third copy of a sentence is known only if the corpus already has three
                twin = by_text[digest][copy - 1] if copy <= len(by_text[digest]) else None
            is_new = not twin and not (record.id and self.unstored.get(key) == digest)
            if is_new and (key in taken or key in self.unstored):
                if record.id:
                    cause = _("the id %(id)r is already used in this corpus for other text") % {"id": key}
                    raise InputError(cause, line=record.line)
                key = f"{key}~{uuid.uuid4().hex[:12]}"
            if is_new:
                self.unstored[key] = digest
            matches.append(Match(record, key, is_new, twin, is_new and digest in left_out))
        return matches

    def _known(self, column: str, values: list[str]) -> set[_Known]:
        # With the corpus in the query, either database may choose to read all of the corpus for each chunk.
        rows = Pair.stored.filter(**{f"{column}__in": values}).values_list("corpus", *_Known._fields)
        return {_Known(*row) for corpus_id, *row in rows if corpus_id == self.corpus_id}


def _chunks(records: Iterable[core.Pair]) -> Iterator[list[core.Pair]]:
    chunk: list[core.Pair] = []
    characters = 0
    for record in records:
        chunk.append(record)
        characters += len(record.zh) + len(record.en)
        if len(chunk) == CHUNK or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk

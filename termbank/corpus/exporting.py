"""Exporting a corpus to a file."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import IO, Any

from django.db.models import Q, QuerySet
from django.http import FileResponse
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress, silent
from termbank import suggestions, taxonomy
from termbank.corpus import records
from termbank.corpus.kinds import EXPORT
from termbank.corpus.records import Labels
from termbank.db.transactions import snapshot
from termbank.files import downloads
from termbank.files.downloads import Format
from termbank.formats.notes import Notes
from termbank.formats.pairs import label_studio, registry, release
from termbank.jobs import queue, waiting
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Candidate, Corpus, Document, Job, Pair, Span, Split, User
from termbank.people import access

# Named and not imported, as termbank stands below annotation.
BLIND_RULE = "annotation.review.blind.hidden_from"
FEW = 3000  # pairs that a page can wait for, in the slowest format
WRITING = gettext_noop("Writing the file")
RELEASE = "release"


FORMATS = {
    **{
        name: Format(each.title, each.extension, each.media_type, use=each.use)
        for name, each in registry.WRITERS.items()
    },
    RELEASE: Format(
        gettext_noop("Dataset release"),
        "zip",
        "application/zip",
        use=gettext_noop("Train, dev and test files with checksums and a card, for Hugging Face."),
    ),
}


@dataclass(frozen=True)
class Selection:
    """An empty filter lets every pair through. A category picks whole pairs: those with a span of it or under it."""

    labels: Labels = "best"
    documents: Collection[str] = ()
    states: Collection[str] = ()
    splits: Collection[str] = ()
    categories: Collection[str] = ()


@dataclass(frozen=True)
class Summary:
    pairs: int
    notes: list[str]  # what the format could not hold

    def lines(self) -> list[str]:
        written = ngettext("Exported %(count)s pair.", "Exported %(count)s pairs.", self.pairs)
        return [written % {"count": f"{self.pairs:,}"}, *self.notes]


def is_quick(corpus: Corpus, selection: Selection) -> bool:
    """Whether a page can have the file at once. If not, `start` a job."""
    return not _lags(selection) and not _selected(corpus, selection, records.NOTHING)[FEW:].exists()


def await_suggestions(selection: Selection) -> None:
    """Let the update job bring the stored suggestions in line with the termbase, if the file will hold any."""
    if _lags(selection):
        waiting.wait(suggestions.request_update(None))


def start(corpus: Corpus, format_name: str, selection: Selection, user: User) -> Job:
    """The job belongs to no corpus, so that its owner sees it whatever their role, and nobody else gets the file."""
    _selected(corpus, selection, records.NOTHING)  # refuses unknown names now
    wanted = {name: value if name == "labels" else list(value) for name, value in asdict(selection).items()}
    arguments = {"corpus_id": corpus.pk, "format_name": format_name, "selection": wanted, "user_id": user.pk}
    return queue.enqueue(EXPORT, arguments, user=user)


def run_export(run: Run, corpus_id: int, format_name: str, selection: dict[str, Any], user_id: int) -> Outcome:
    user, wanted = User.objects.get(pk=user_id), Selection(**selection)
    if not (corpus := access.corpora_of(user).filter(pk=corpus_id).first()):
        raise UserError(_("This corpus is no longer there for you."))
    if _lags(wanted):
        waiting.within(run, suggestions.request_update(None))
    writer = partial(write, corpus, format_name, selection=wanted, user=user, progress=run.progress)
    result, summary = downloads.keep(
        run.job, _stem(corpus, format_name), FORMATS[format_name], writer, corpus_id=corpus_id
    )
    return Outcome("\n".join(summary.lines()), result)


def write(
    corpus: Corpus,
    format_name: str,
    out: IO[bytes],
    selection: Selection,
    user: User | None = None,
    progress: Progress = silent,
) -> Summary:
    """Stream the selected pairs from one snapshot, outside any transaction. The command line has no user."""
    if format_name not in FORMATS:
        raise UserError(_("The formats are: %(names)s.") % {"names": ", ".join(FORMATS)})
    notes, count = Notes(), 0

    def counted(pairs: QuerySet[Pair]) -> Iterator[core.Pair]:
        nonlocal count
        for record in streams.enter_context(closing(records.records(pairs, selection.labels, hidden))):
            if not count % 500:
                progress(WRITING, count, total)
            count += 1
            yield record

    with snapshot(), ExitStack() as streams:  # a writer that fails leaves its stream half read
        hidden: Q = import_string(BLIND_RULE)(user, corpus.pk) if user else records.NOTHING
        selected = _selected(corpus, selection, hidden)
        total = selected.count()
        if selection.labels == "best" and (blind := selected.filter(hidden).exclude(state=core.State.REVIEWED).count()):
            notes.counts[_("Pairs without their suggestions, as they wait for blind review")] = blind
        if format_name == RELEASE:
            splits = {split: counted(selected.filter(split=split)) for split in Split.values}
            release.write(corpus.name, splits, out, notes, is_demo=corpus.is_demo)
        else:
            registry.WRITERS[format_name].write(counted(selected), out, notes)
    lines = notes.lines()
    if not count:
        lines.append(_("No reviewed pair matches.") if selection.labels == "reviewed" else _("No pair matches."))
    return Summary(count, lines)


def download(corpus: Corpus, format_name: str, selection: Selection, user: User) -> tuple[FileResponse, Summary]:
    writer = partial(write, corpus, format_name, selection=selection, user=user)
    return downloads.download(_stem(corpus, format_name), FORMATS[format_name], writer)


def label_studio_layout() -> str:
    categories = taxonomy.load()
    colours = {category.code: category.colour for category in categories.listed}
    return label_studio.layout({code: colours.get(code, "#7a869a") for code in categories.current.values()})


def _lags(selection: Selection) -> bool:
    return selection.labels == "best" and suggestions.is_behind()


def _stem(corpus: Corpus, format_name: str) -> str:
    return corpus.name[:60] + ("" if format_name == FORMATS[format_name].extension else f"-{format_name}")


def _selected(corpus: Corpus, selection: Selection, hidden: Q) -> QuerySet[Pair]:
    pairs = Pair.objects.filter(corpus=corpus)
    if selection.labels == "reviewed":
        pairs = pairs.filter(state=core.State.REVIEWED)
    if selection.documents:
        documents = Document.objects.filter(corpus=corpus, name__in=selection.documents)
        _require_known(selection.documents, documents.values_list("name", flat=True), _("There is no document %r."))
        pairs = pairs.filter(document__in=documents)
    if selection.states:
        _require_known(selection.states, list(core.State), _("There is no state %r."))
        pairs = pairs.filter(state__in=selection.states)
    if selection.splits:
        _require_known(selection.splits, Split.values, _("There is no split %r."))
        pairs = pairs.filter(split__in=selection.splits)
    if selection.categories:
        codes = _with_descendants(selection.categories)
        having = Q(pk__in=Span.stored.filter(category__in=codes).values("pair"))
        if selection.labels == "best":
            having |= Q(pk__in=Candidate.stored.filter(category__in=codes).values("pair")) & ~hidden
        pairs = pairs.filter(having)
    return pairs


def _with_descendants(names: Collection[str]) -> set[str]:
    categories = taxonomy.load()
    _require_known(names, filter(categories.code_for, names), _("There is no category %r."))
    codes = {below for name in names if (code := categories.code_for(name)) for below in categories.branch(code)}
    return {code for code, current in categories.current.items() if current in codes}


def _require_known(wanted: Collection[str], known: Iterable[str], message: str) -> None:
    if unknown := set(wanted) - set(known):
        raise UserError(message % min(unknown))

"""An export that takes too long for a page, as a job that keeps the file."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.concepts import exporting, kinds
from termbank.concepts.exporting import Selection
from termbank.files import downloads
from termbank.formats.printing.glossary import Layout
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Job, User
from termbank.people import access

AT_ONCE = 3000  # concepts


def is_long(selection: Selection, user: User) -> bool:
    return not selection.starter and exporting.chosen(selection, user).count() > AT_ONCE


def start(format_name: str, selection: Selection, user: User) -> Job:
    exporting.format_named(format_name)
    layout = {"order": selection.layout.order, "columns": list(selection.layout.columns)}
    plain = {**vars(selection), "corpus": selection.corpus_id, "layout": layout}
    return queue.enqueue(kinds.EXPORT, {"format_name": format_name, "selection": plain, "user_id": user.pk}, user=user)


def run_export(run: Run, format_name: str, selection: dict[str, Any], user_id: int) -> Outcome:
    user = User.objects.get(pk=user_id)
    corpus = access.corpora_of(user).filter(pk=selection["corpus"]).first()
    if selection["corpus"] and corpus is None:
        raise UserError(_("This corpus is no longer there for you."))
    values: dict[str, Any] = {**selection, "corpus": corpus, "layout": Layout(**selection["layout"])}
    wanted = Selection(**values)
    write = partial(exporting.write, format_name, selection=wanted, user=user, progress=run.progress)
    kind = exporting.format_named(format_name)
    result, lines = downloads.keep(run.job, wanted.stem, kind, write, corpus_id=wanted.corpus_id)
    return Outcome("\n".join(lines), result)

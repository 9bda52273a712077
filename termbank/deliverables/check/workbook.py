"""The workbook that a translator works through."""

from collections.abc import Iterator, Sequence
from typing import IO

from django.db.models import F, Q
from django.utils.translation import gettext as _

from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.deliverables import locating
from termbank.deliverables.check import findings
from termbank.deliverables.check.findings import Finding
from termbank.formats.spreadsheets import Sheet, Value, write_xlsx
from termbank.models import User
from termbank.models.deliverables import Rendering, Ruling


def write(corpus_id: int, out: IO[bytes], user: User | None, *, doubtful: bool = True) -> list[str]:
    """A row for each place of each finding that is kept. Returns what to tell the user."""
    rulings = Ruling.objects.filter(corpus=corpus_id)
    wanted = Q(worth__isnull=False) | Q(concept__in=rulings.values("rendering__concept"))
    rows = Rendering.objects.filter(wanted, corpus=corpus_id, count__gt=0)
    with snapshot():
        every = findings.load(rows.order_by(F("worth").desc(nulls_first=True), "pk"))
        # The reason for adopting a rendering is told at the places of the one that gives way.
        comments = {one.ruling.displaced_id: one.ruling.comment for one in every}
        kept = [one for one in every if one.is_kept]
        sure, unsure = ([one for one in kept if one.is_doubtful == wanted] for wanted in (False, True))
        zh, en, comment = _("Chinese"), _("English"), _("Comment")
        header = [_("Section"), _("Term"), _("Rendering used"), _("Replace with"), zh, en, comment, _("Page")]
        widths = dict(zip(header, (14, 24, 20, 20, 50, 60, 28, 7), strict=True))
        parts = [(_("Findings"), sure)] + [(_("Less certain"), unsure)] * bool(doubtful and unsure)
        write_xlsx(out, [Sheet(name, header, _rows(corpus_id, own, user, comments), widths) for name, own in parts])
    lines = [_("Findings: %(count)d") % {"count": len(sure)}]
    return lines + [_("Less certain ones, on a sheet of their own: %(count)d") % {"count": len(unsure)}] * len(
        parts[1:]
    )


def _rows(
    corpus_id: int, kept: Sequence[Finding], user: User | None, comments: dict[int | None, str]
) -> Iterator[list[Value]]:
    for some in chunks(kept, 200):
        pairs = findings.visible_pairs(corpus_id, user, (place[0] for one in some for place in one.row.places))
        for one in some:
            comment = one.ruling.comment or comments.get(one.row.pk, "")
            for pair in (place.pair for place in findings.places_of(one.row, pairs)):
                section, page = (
                    locating.section_of(pair.extra, pair.document.name),
                    locating.page_of(pair.extra, one.side),
                )
                yield [section, one.row.term, one.row.text, one.replacement, pair.zh, pair.en, comment, page]

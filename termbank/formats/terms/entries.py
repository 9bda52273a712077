"""What passes between a glossary's reader and its import: the person's choices, and what was found."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.progress import Progress, silent
from termbank.formats.notes import Notes
from termbank.formats.terms.records import ConceptRecord

MAX_ENTRIES = 500_000
MAX_PLACES = 1000  # named for each cause of leaving rows out

EVERY_SHEET = ""
LEAVE_OUT, NEW = "-", "+"  # no category has these codes


@dataclass(frozen=True)
class Choices:
    """What the person decided. Whatever is missing here is found from the file.

    The first three are by a sheet's name or `EVERY_SHEET`. `columns` gives roles by a column's number, from "1".
    """

    sheets: Mapping[str, bool] = field(default_factory=dict)
    headers: Mapping[str, bool] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    marks: Mapping[str, bool] = field(default_factory=dict)  # whether each parts variants
    categories: Mapping[str, str] = field(default_factory=dict)  # unknown names, to a code, `LEAVE_OUT` or `NEW`
    update: bool | None = False  # replace what differs under a known id; None is only for Termbank's own spreadsheets
    overwrite: bool = False  # in a conflict, the file wins


@dataclass(frozen=True, slots=True)
class Entry:
    """A concept as a file has it.

    A spreadsheet that Termbank wrote has `columns`, so that an emptied cell can be told from a missing one. If the row
    still has its fingerprint, `edited` names the fields that were changed in the file since.
    """

    record: ConceptRecord
    sheet: str = ""
    columns: frozenset[str] = frozenset()
    fingerprint: str = ""
    edited: frozenset[str] = frozenset()

    @property
    def place(self) -> str:
        return place(self.sheet, self.record.line)


@dataclass(frozen=True)
class Column:
    number: int
    header: str
    role: str
    examples: list[str]


@dataclass(frozen=True)
class Sheet:
    """How a table was read. `problem` says why it cannot be, or why it was left out."""

    name: str
    used: bool
    has_header: bool
    rows: int
    columns: list[Column]
    problem: str = ""


@dataclass
class Reading:
    """One pass over a file. The reader fills in the fields after `progress`, even if it then refuses the file."""

    choices: Choices = field(default_factory=Choices)
    is_category: Callable[[str], object] = lambda name: False
    progress: Progress = silent
    notes: Notes = field(default_factory=Notes)
    left_out: Notes = field(default_factory=lambda: Notes(MAX_PLACES))  # rows and sheets, each by name
    skipped: int = 0  # those of the rows that might have been concepts
    sheets: list[Sheet] = field(default_factory=list)
    marks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # with the cells that hold each
    categories: list[dict[str, Any]] = field(default_factory=list)  # as a TBX file from Termbank describes them

    def skip(self, cause: str, where: str) -> None:
        self.skipped += 1
        self.left_out.add(_("Skipped: %(cause)s") % {"cause": cause.rstrip(".。")}, where)


def place(sheet: str, line: int | None) -> str:
    if sheet:
        return _("%(sheet)s row %(number)s") % {"sheet": sheet, "number": line}
    return _("line %(number)s") % {"number": line}


def too_many() -> InputError:
    return InputError(_("the file has more than %(limit)d concepts; split it") % {"limit": MAX_ENTRIES})

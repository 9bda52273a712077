"""What an import did, or would do."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.concepts.importing.updating import APPLIED, CONFLICT, NOT_APPLIED, Update
from termbank.formats.terms.entries import Entry, Reading
from termbank.formats.terms.records import ConceptRecord

ADDED, COMPLETED, UPDATED, MATCHED = "added", "completed", "updated", "matched"
MAX_REMARKS = 40
MAX_CHANGES = 5000
SAMPLE = 12


@dataclass
class Report:
    """`counts` has entries by outcome, and `differences` has changes by theirs. A `refusal` stops the import."""

    reading: Reading
    counts: Counter[str] = field(default_factory=Counter)
    differences: Counter[str] = field(default_factory=Counter)
    sample: list[tuple[str, ConceptRecord]] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)
    unknown_categories: Counter[str] = field(default_factory=Counter)
    category_names: dict[str, str] = field(default_factory=dict)  # by code, as the file has them
    refusal: str = ""

    @property
    def totals(self) -> dict[str, int]:
        matched = self.counts[MATCHED] + self.counts[COMPLETED] + self.counts[UPDATED]
        return {"added": self.counts[ADDED], "matched": matched, "skipped": self.reading.skipped}

    def add(self, outcome: str, record: ConceptRecord) -> None:
        self.counts[outcome] += 1
        if self.counts[outcome] <= SAMPLE and outcome != UPDATED:
            self.sample.append((outcome, record))

    def add_update(self, update: Update, entry: Entry, concept_id: int, title: str) -> None:
        is_updated = any(outcome == APPLIED for _change, outcome in update.outcomes)
        is_same = update.step.after == update.step.before
        self.add(UPDATED if is_updated else MATCHED if is_same else COMPLETED, entry.record)
        for change, outcome in update.outcomes:
            self.differences[outcome] += 1
            if outcome == CONFLICT:
                remark = _("Conflicts, left as they are in Termbank, where the field was changed too")
                self.reading.left_out.add(remark, f"{title[:35]} · {change.cells[0].label}")
            if len(self.changes) < MAX_CHANGES:
                about = {"concept": concept_id, "title": title, "place": entry.place, "outcome": outcome}
                self.changes.append(asdict(change) | about)

    def lines(self) -> list[str]:
        lines = [_("Concepts added: %(added)d. Matched: %(matched)d. Skipped: %(skipped)d.") % self.totals]
        if count := self.counts[COMPLETED]:
            lines.append(_("Matched concepts that the file added to: %(count)d") % {"count": count})
        if count := self.differences[APPLIED]:
            lines.append(_("Changes applied: %(count)d") % {"count": count})
        if count := self.differences[NOT_APPLIED]:
            lines.append(
                _("Differences that were not applied: %(count)d. Apply them in the preview, or with --update.")
                % {"count": count}
            )
        remarks = self.reading.notes.lines()
        return lines + self.reading.left_out.lines() + remarks[:MAX_REMARKS] + ["…"] * (len(remarks) > MAX_REMARKS)

    def details(self) -> list[str]:
        """For the command line: what each column was taken for, and each change."""
        lines = [
            " ".join([sheet.name, *(f"{column.number}={column.role}" for column in sheet.columns)]).strip()
            for sheet in self.reading.sheets
            if sheet.used
        ]
        return lines + [
            f"{change['title']} · {cell['label']}: “{cell['old']}” → “{cell['new']}” ({change['outcome']})"
            for change in self.changes
            for cell in change["cells"]
        ]

    def to_json(self) -> dict[str, Any]:
        """All that a preview shows, in a form that a job can keep."""
        names = self.category_names | dict(taxonomy.load().choices())
        sample = sorted(self.sample, key=lambda one: one[0] == MATCHED)
        sample = [one for one in sample if one[0] != MATCHED or not self.changes]
        return {
            "refusal": self.refusal,
            "lines": [] if self.refusal else self.lines(),
            "sheets": [asdict(sheet) for sheet in self.reading.sheets],
            "marks": list(self.reading.marks.items()),
            "categories": self.unknown_categories.most_common(),
            "described": [str(row.get("name_en")) for row in self.reading.categories],
            "changes": self.changes,
            "more_changes": self.differences.total() - len(self.changes),
            "sample": [_shown(outcome, record, names) for outcome, record in sample[:SAMPLE]],
        }


def _shown(outcome: str, record: ConceptRecord, names: Mapping[str, str]) -> dict[str, Any]:
    terms = {str(side): [asdict(term) for term in record.terms_in(side)] for side in SIDES}
    categories = [(code, names.get(code, code)) for code in record.categories]
    return {**record.to_json(), **terms, "categories": categories, "outcome": outcome}

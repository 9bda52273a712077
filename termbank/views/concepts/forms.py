"""The form for a whole concept. A row whose text is emptied is removed."""

import re
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from termbank import taxonomy
from termbank.concepts import browsing, relations, storage
from termbank.formats.terms.records import ADMITTED, ConceptRecord, Passage, TermRecord
from termbank.models import Concept, Term
from termbank.models.termbase import LANGUAGES, PARTS_OF_SPEECH

_SPARE_ROWS = 2
_MOST_ROWS = 5000


def _text(label: Any, rows: int = 0) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
    return forms.CharField(label=label, required=False, widget=widget)


class _Row(forms.Form):
    """Its labels stand once, above the table, so each field names itself for screen readers."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if not field.widget.is_hidden:
                field.widget.attrs["aria-label"] = field.label


class EnglishTermForm(_Row):
    text = _text(_("Term"))
    status = forms.ChoiceField(label=_("Status"), choices=Term.Status.choices, initial=ADMITTED)
    kind = forms.ChoiceField(label=_("Form"), choices=[("", _("full form")), *Term.Kind.choices], required=False)
    part_of_speech = forms.ChoiceField(label=_("Part of speech"), choices=[("", ""), *PARTS_OF_SPEECH], required=False)
    source = _text(_("Source"), rows=1)
    note = _text(_("Note"), rows=1)


class ChineseTermForm(EnglishTermForm):
    pinyin = _text(_("Pinyin"))
    traditional = _text(_("Traditional"))
    field_order = ["text", "pinyin", "traditional"]


class PassageForm(_Row):
    language = forms.ChoiceField(label=_("Language"), choices=LANGUAGES, initial="zh")
    text = _text(_("Text"), rows=2)
    source = _text(_("Source"), rows=1)
    term = forms.CharField(required=False, widget=forms.HiddenInput)


class RelationForm(_Row):
    kind = forms.ChoiceField(label=_("Relation"), choices=relations.LABELS, initial="related")
    other = forms.CharField(
        label=_("Concept"),
        required=False,
        widget=forms.TextInput(
            {
                "list": "concepts",
                "autocomplete": "off",
                "hx-get": reverse_lazy("concept-options"),
                "hx-trigger": "input changed delay:200ms",
                "hx-target": "#concepts",
            }
        ),
    )

    def clean_other(self) -> str:
        """The uid of the concept, which is given as "title [uid]" or by a term that only it has."""
        text: str = self.cleaned_data["other"]
        if not text:
            return ""
        if chosen := re.search(r"\[([^\[\]]+)\]$", text):
            return chosen[1]
        found = list(storage.load(browsing.having_term(text)[:6]).values())
        if not found:
            raise forms.ValidationError(gettext("No concept has this term."))
        if len(found) > 1:
            titles = "; ".join(f"{record.title} [{record.uid}]" for record in found)
            raise forms.ValidationError(gettext("Several concepts have this term: %(titles)s") % {"titles": titles})
        return found[0].uid


class _Categories(forms.MultipleChoiceField):
    """A category may have been merged or retired since the form was opened."""

    def valid_value(self, value: Any) -> bool:
        return value in taxonomy.load().current


class MainForm(forms.Form):
    state = forms.ChoiceField(label=_("State"), choices=Concept.State.choices)
    categories = _Categories(label=_("Categories"), required=False, widget=forms.CheckboxSelectMultiple)
    note = _text(_("Note"), rows=3)
    source = _text(_("Source"), rows=1)
    everyday = forms.BooleanField(
        label=_("Everyday word"),
        required=False,
        help_text=_("Suggest it only where its equivalent is on the other side, as for “subject”."),
    )
    no_context = forms.BooleanField(
        label=_("No automatic context"),
        required=False,
        help_text=_("Exports otherwise quote the best sentence, unless you have cited one."),
    )
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1)


class EntryForm:
    def __init__(self, data: QueryDict | None, record: ConceptRecord, *, version: int) -> None:
        self._record = record
        self.main = MainForm(data, initial={**asdict(record), "version": version})
        self.main.fields["note"].help_text = _("For instance, where the two terms are only partly equivalent.")
        self.main.fields["categories"].choices = _offered(record)  # type: ignore[attr-defined]
        # Only those to remove are posted, so a concept can have any number.
        self.related = relations.of(record)
        self.unrelated = data.getlist("unrelate") if data else []
        self.zh = _rows(ChineseTermForm, data, "zh", [asdict(term) for term in record.zh], _SPARE_ROWS)
        self.en = _rows(EnglishTermForm, data, "en", [asdict(term) for term in record.en], _SPARE_ROWS)
        self.definitions = _rows(PassageForm, data, "definitions", list(map(asdict, record.definitions)), 1)
        self.contexts = _rows(PassageForm, data, "contexts", list(map(asdict, record.contexts)), 0)
        self.relations = _rows(RelationForm, data, "relations", [], 1)

    @property
    def version(self) -> int:
        return int(self.main.cleaned_data["version"])

    def is_valid(self) -> bool:
        parts = (self.main, self.zh, self.en, self.definitions, self.contexts, self.relations)
        return all(valid for valid in [part.is_valid() for part in parts])

    def record(self) -> ConceptRecord:
        main, old = self.main.cleaned_data, self._record
        uids = {(term.language, term.text): term.uid for term in old.terms}
        terms = (
            *(TermRecord("zh", uid=uids.get(("zh", row["text"]), ""), **row) for row in _filled(self.zh, "text")),
            *(TermRecord("en", uid=uids.get(("en", row["text"]), ""), **row) for row in _filled(self.en, "text")),
        )
        return ConceptRecord(
            terms=tuple(_respelt(term, old) for term in terms),
            state=main["state"],
            categories=tuple(sorted(main["categories"], key=lambda code: code not in old.categories[:1])),
            definitions=tuple(Passage(**row) for row in _filled(self.definitions, "text")),
            contexts=tuple(Passage(**row) for row in _filled(self.contexts, "text")),
            note=main["note"],
            source=main["source"],
            everyday=main["everyday"],
            relations=(
                *(relation for relation in old.relations if relation[1] not in self.unrelated),
                *((row["kind"], row["other"]) for row in _filled(self.relations, "other")),
            ),
            cited=old.cited,
            no_context=main["no_context"],
        )


def _offered(record: ConceptRecord) -> list[tuple[str, str]]:
    categories = taxonomy.load()
    return [(code, name) for code, name in categories.choices() if code in (*categories.codes, *record.categories)]


def _rows(form: type[_Row], data: QueryDict | None, prefix: str, initial: list[dict[str, Any]], spare: int) -> Any:
    rows = forms.formset_factory(form, extra=spare, max_num=_MOST_ROWS, absolute_max=_MOST_ROWS)
    return rows(data, prefix=prefix, initial=None if data else initial)


def _respelt(term: TermRecord, old: ConceptRecord) -> TermRecord:
    """Pinyin and a traditional form that were left over from another spelling are made afresh."""
    if term.text not in [one.text for one in old.zh] and term.traditional in [one.traditional for one in old.zh]:
        return replace(
            term, traditional="", pinyin="" if term.pinyin in [one.pinyin for one in old.zh] else term.pinyin
        )
    return term


def _filled(rows: Any, name: str) -> list[dict[str, Any]]:
    return [row for row in rows.cleaned_data if row.get(name)]

"""Filters that travel in a review page's address, and the form for blind review."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.api.review.shapes import MAX_ID
from annotation.models import BlindPolicy
from annotation.review.queues import Order, Stage
from termbank import taxonomy
from termbank.models import Corpus, Document, Membership, Revision, User

ANY = [("", _("Any"))]


class _Filters(forms.Form):
    """A value that is not on offer, as in an old bookmark, counts as not given."""

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query, label_suffix="", use_required_attribute=False)
        for field in self.fields.values():
            field.required = False

    def offer(self, name: str, choices: Any) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [*ANY, *choices]

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name) or None

    def for_api(self) -> dict[str, Any]:
        return {name: value for name in self.fields if name != "pair" and (value := self.chosen(name))}


class QueueFilters(_Filters):
    order = forms.ChoiceField(label=_("Order"), choices=Order.choices)
    state = forms.ChoiceField(label=_("State"), choices=Stage.choices)
    document = forms.TypedChoiceField(label=_("Document"), coerce=int)
    category = forms.ChoiceField(label=_("Category"))
    reviewer = forms.TypedChoiceField(label=_("Last saved by"), coerce=int)
    text = forms.CharField(label=_("Text"), max_length=200)
    flagged = forms.BooleanField(label=_("Flagged pairs only"))
    aside = forms.BooleanField(label=_("Also examples, formulas, code and references"))
    pair = forms.IntegerField(min_value=1, max_value=MAX_ID)

    def __init__(self, query: QueryDict, corpus: Corpus) -> None:
        super().__init__(query)
        self.offer("document", Document.objects.filter(corpus=corpus).values_list("pk", "name"))
        self.offer("category", taxonomy.load().choices())
        members = Membership.objects.filter(corpus=corpus).values("user")
        saves = Revision.objects.filter(author=OuterRef("pk"), pair__corpus=corpus)
        people = User.objects.filter(Q(pk__in=members) | Q(Exists(saves)))
        self.offer("reviewer", people.order_by("username").values_list("pk", "username"))

    @property
    def narrowing(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name not in ("order", "pair")]

    @property
    def count(self) -> int:
        return sum(self.chosen(field.name) not in (None, Stage.WAITING) for field in self.narrowing)


class ReadingPlace(_Filters):
    document = forms.IntegerField(min_value=1, max_value=MAX_ID)
    pair = forms.IntegerField(min_value=1, max_value=MAX_ID)


class BlindPolicyForm(forms.ModelForm[BlindPolicy]):
    class Meta:
        model = BlindPolicy
        fields = ["scope", "double_share"]
        widgets = {"double_share": forms.NumberInput({"max": 100})}

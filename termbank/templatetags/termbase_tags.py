"""Words and marks for the termbase's pages."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.template.context import Context
from django.utils.html import format_html_join

from termbank.models import Category, Concept, Term
from termbank.models.termbase import PARTS_OF_SPEECH

register = template.Library()

_LABELS = dict([*Concept.State.choices, *Term.Status.choices, *Term.Kind.choices, *PARTS_OF_SPEECH])


@register.filter
def label(value: str) -> str:
    """A state, a status, a kind of term or a part of speech, in the reader's language."""
    return str(_LABELS.get(value, value))


@register.simple_tag(takes_context=True)
def category_marks(context: Context, codes: Iterable[str]) -> str:
    page: Any = context.render_context.dicts[0]  # lasts through includes, so that the names are read once
    if "category_names" not in page:
        page["category_names"] = {category.code: category.name for category in Category.objects.all()}
    marks = ((code, page["category_names"][code]) for code in codes)
    return format_html_join(" ", '<mark data-category="{}">{}</mark>', marks)

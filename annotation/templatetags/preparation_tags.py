"""What follows an import by itself: the consent to it, and its card."""

from typing import Any

from django import template
from django.template.context import Context

from annotation.models.preparation import Preparation
from annotation.terms import preparing
from annotation.views.preparation import described
from termbank.corpus.importing.preview import Preview
from termbank.models import Job, User

register = template.Library()


@register.inclusion_tag("preparation/consent.html", takes_context=True)
def consent(context: Context, found: Preview) -> dict[str, Any]:
    """Ticked from the start only for texts to align, for which the large download is needed anyway."""
    user, form = context["user"], context["request"].POST
    aligns = any(book.is_translated for book in found.books)
    offer = preparing.offer(user, aligns=aligns, translated=aligns or any(file.rows for file in found.files))
    return {"user": user, "offer": offer, "aligns": aligns, "ticked": "improve" in form if form else aligns}


@register.simple_tag
def preparation_of(job: Job, user: User) -> Preparation | None:
    return preparing.visible_to(user).filter(importing=job).first()


@register.inclusion_tag("preparation/card.html", takes_context=True)
def preparation_card(context: Context, preparation: Preparation, on: str) -> dict[str, Any]:
    return {"user": context["user"], **described(preparation, context["user"], on)}

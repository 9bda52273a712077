"""The labelling guideline: an administrator's own text, or else the one that fits the categories in use."""

from collections.abc import Mapping
from pathlib import Path

from django.db import transaction
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Side
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.models import User
from termbank.models.taxonomy import Guideline
from termbank.people import access, audit

MAX_LENGTH = 50_000

_FOLDER = Path(__file__).parents[1] / "data"


def text(language: str) -> str:
    """`language` is "zh" or "en"."""
    return Guideline.objects.filter(language=language).values_list("text", flat=True).first() or _shipped(language)


def html(language: str) -> SafeString:
    """`language` is the interface's. HTML in the text stays text."""
    return SafeString(
        MarkdownIt("js-default").disable("image").render(text("zh" if language.startswith("zh") else "en"))
    )


@transaction.atomic
def save(texts: Mapping[Side, str], user: User) -> None:
    """By language. An empty text, like an unchanged one of Termbank's, is not stored."""
    access.require_administrator(user)
    for language, given in texts.items():
        check_storable("the guideline", given := "\n".join(given.strip().splitlines()))
        if len(given) > MAX_LENGTH:
            raise InputError(_("A guideline has at most %(limit)d characters.") % {"limit": MAX_LENGTH})
        if given in ("", _shipped(language)):
            Guideline.objects.filter(language=language).delete()
        else:
            Guideline.objects.update_or_create(language=language, defaults={"text": given})
    audit.record(user, "guideline.change", ", ".join(texts))


def _shipped(language: str) -> str:
    """Without its title and table of categories: the page lists the taxonomy as it is now."""
    stem = "guideline" if taxonomy.load().has_linguistics else "guideline-general"
    lines = (_FOLDER / f"{stem}{'.zh' * (language == 'zh')}.md").read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if line[:1] not in ("#", "|")).strip()

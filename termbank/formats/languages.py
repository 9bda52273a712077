"""Telling the two sides apart, by language tag or by script."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.han import HAN
from mcgnn.core.pairs import Side

LATIN = re.compile("[A-Za-z]")

_SIDES: dict[str, Side] = {"zh": "zh", "zho": "zh", "chi": "zh", "cmn": "zh", "en": "en", "eng": "en"}


def side_of_tag(tag: str) -> Side | None:
    """zh, ZH_cn, zh-Hans and zh-TW are all Chinese."""
    return _SIDES.get(re.split("[-_]", tag.strip().lower())[0])


def side_of_text(text: str) -> Side | None:
    """Each language quotes the other, so the scripts are weighed: a character says as much as five letters."""
    han, latin = len(HAN.findall(text)), len(LATIN.findall(text))
    return None if not han + latin else "zh" if han * 5 >= latin else "en"


def wrong_languages(tags: Iterable[str]) -> InputError:
    found = ", ".join(sorted({tag[:20] for tag in tags if tag})[:20]) or _("no language")
    return InputError(
        _("the file needs Chinese (zh) and English (en), but its languages are: %(found)s") % {"found": found}
    )

"""gettext PO, one pair for each message."""

from collections.abc import Iterator

import polib
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair
from termbank.formats import decoding, languages
from termbank.formats.pairs.base import Format, Input
from termbank.formats.pairs.memories import Unit, pairs_of


def read(source: Input) -> Iterator[Pair]:
    return pairs_of(_units(source), source.notes)


def _units(source: Input) -> Iterator[Unit]:
    """A file names the language of its translations only. The originals are in the other."""
    text = decoding.whole(source.file)
    try:
        catalogue = polib.pofile(f"{text}\n", encoding="utf-8")  # with no line end, it may be taken for a file's name
    except (OSError, ValueError, IndexError) as error:
        raise InputError(_("the file is damaged or cut short (%(cause)s)") % {"cause": str(error)[:200]}) from None
    target = catalogue.metadata.get("Language", "")
    original = {"zh": "en", "en": "zh", None: ""}[languages.side_of_tag(target)]
    for entry in catalogue:
        if entry.obsolete:
            continue
        translation = entry.msgstr or entry.msgstr_plural.get(0, "")
        if entry.fuzzy and translation:
            source.notes.add(_("Messages left out, as their translation is marked as a guess (fuzzy)"), entry.linenum)
        else:
            yield Unit([(original, entry.msgid), (target, translation)], entry.linenum)


FORMAT = Format("PO", read)

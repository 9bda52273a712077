"""Rows for terms that an editor typed or pasted, in one language or in both."""

import re
from collections.abc import Iterable

from django.db.models import F
from django.utils.translation import gettext as _

from annotation.terms import decisions, describing, ranking, rows
from annotation.terms.describing import Row
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Side
from termbank.keys import has_han, term_key
from termbank.models import Corpus, User
from termbank.models.decisions import Decision, Verdict

EQUIVALENTS = 3

_BULLET = re.compile(r"^\s*(?:[-*•·]\s+|\d{1,4}(?:[.)]\s+|[、）\t]))")
_SEPARATOR = re.compile(r"\t|\s[/=–—-]\s|[,，;；:：/=|(（]")


def texts_of(line: str) -> dict[Side, str]:
    """The line's term, or its two terms if a separator stands between one in Chinese and one that is not."""
    line = _BULLET.sub("", line).strip() or line.strip()
    if not term_key("zh", line):
        raise InputError(_("A line is empty."))
    for found in _SEPARATOR.finditer(line):
        first, second = line[: found.start()].strip(), line[found.end() :].strip()
        second = second.removesuffix(")").removesuffix("）") if found[0] in "(（" else second
        if first and second and has_han(first) != has_han(second):
            return {_side(text): " ".join(text.split()) for text in (first, second)}
    return {_side(line): " ".join(line.split())}


def rows_for(corpus: Corpus, user: User, lines: Iterable[str]) -> list[Row]:
    """One for each line."""
    return [_row(corpus, user, texts_of(line)) for line in lines]


def _row(corpus: Corpus, user: User, texts: dict[Side, str]) -> Row:
    wanted = [(option.get("zh", ""), option.get("en", "")) for option in _options(corpus, texts)]
    keys = dict(zip(("zh_key", "en_key"), decisions.keys_of(*wanted[0]), strict=True))
    verdicts = decisions.verdicts_in(corpus.pk).filter(**keys).exclude(kind=Verdict.Kind.LEFT_OUT)
    if made := Decision.objects.filter(pk__in=verdicts.values("decision")).order_by("action", "-pk").first():
        return describing.decided([made], corpus, user)[0]
    listed = rows.undecided(corpus).filter(**keys).first()
    if listed and listed.rank == listed.row and (groups := rows.groups(corpus, [listed.row])):
        return describing.offered(groups)[0]
    pairs = [rows.unlisted(corpus, zh, en, category=listed.category if listed else "") for zh, en in wanted]
    return describing.offered([rows.Group(pairs, [])])[0]


def _options(corpus: Corpus, texts: dict[Side, str]) -> list[dict[Side, str]]:
    """The term with each likely counterpart. The ranked list is asked first, since that is many times quicker."""
    if len(texts) == 2:
        return [texts]
    [(side, text)] = texts.items()
    other: Side = "en" if side == "zh" else "zh"
    heads = ranking.rows(corpus).filter(**{f"{side}_key": term_key(side, text)}, row=F("rank"), one_sided="")
    found = list(heads.exclude(**{other: ""}).values_list(other, flat=True)[:1])
    found = found or [equivalent.text for equivalent in ranking.equivalents(corpus, side, text)[:EQUIVALENTS]]
    return [{**texts, other: counterpart} for counterpart in found] or [texts]


def _side(text: str) -> Side:
    return "zh" if has_han(text) else "en"

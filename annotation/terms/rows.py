"""What the Terms page lists: a corpus's ranked term pairs, grouped, with people's decisions applied."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from annotation.models.discovery import RankedTerm
from annotation.terms import decisions, occurrences, ranking
from termbank import taxonomy
from termbank.keys import term_key
from termbank.models import Corpus, Term, User
from termbank.models.decisions import Decision, Verdict
from termbank.models.termbase import Acceptance
from termbank.people import access
from termbank.suggestions.ranking import REVIEWED

PAGE = 50  # rows
NO_CATEGORY = "-"


class Show(StrEnum):
    OPEN = "open"
    NEW = "new"
    KNOWN = "known"  # open, and a concept of the termbase has the terms
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Selection:
    show: str = Show.OPEN
    category: str = ""
    text: str = ""


@dataclass(frozen=True)
class Counts:
    to_decide: int  # rows
    accepted: int  # concepts


@dataclass(frozen=True)
class Group:
    """The ranked pairs of one row, best first."""

    undecided: list[RankedTerm]
    accepted: list[RankedTerm]


def counts(corpus: Corpus) -> Counts:
    accepted = Acceptance.objects.filter(corpus=corpus, concept__merged_into=None)
    return Counts(undecided(corpus).values("row").distinct().count(), accepted.values("concept").distinct().count())


def known_count(corpus: Corpus) -> int:
    return _known_rows(corpus).distinct().count()


def undecided(corpus: Corpus) -> QuerySet[RankedTerm]:
    return ranking.rows(corpus).order_by().filter(~Exists(_verdicts(corpus)))


def standing(corpus: Corpus) -> Iterator[RankedTerm]:
    """The term pairs that are open or accepted, best first. Those that people typed or respelt lead."""
    ranked = ranking.rows(corpus)
    listed = set(ranked.values_list("zh_key", "en_key"))
    for decision in _accepted(corpus).order_by("pk"):
        if (keys := decisions.keys_of(decision.zh, decision.en)) not in listed:
            listed.add(keys)
            yield unlisted(corpus, decision.zh, decision.en, category=decision.category, source=REVIEWED)
    verdicts = _verdicts(corpus)
    yield from ranked.filter(~Exists(verdicts) | Exists(verdicts.filter(kind=Verdict.Kind.ACCEPTED)))


def unlisted(corpus: Corpus, zh: str, en: str, *, category: str = "", source: str = "") -> RankedTerm:
    """A term pair that a person named, in the shape of those that were found."""
    zh_key, en_key = decisions.keys_of(zh, en)
    count = occurrences.Term(zh, en).count(corpus.pk)
    return RankedTerm(
        rank=0, row=0, zh=zh, en=en, zh_key=zh_key, en_key=en_key, count=count, category=category, source=source
    )


def open_groups(corpus: Corpus, selection: Selection, after: int) -> tuple[list[Group], int | None]:
    """One page, and the `after` of the next. A row stands where its best undecided pair ranks."""
    pairs = undecided(corpus).filter(_holding(selection.text), _filed_under(selection.category))
    if selection.show == Show.KNOWN:
        pairs = pairs.filter(row__in=_known_rows(corpus))
    elif selection.show == Show.NEW:
        pairs = pairs.exclude(row__in=_known_rows(corpus))
    firsts = pairs.values_list("row").annotate(first=Min("rank")).filter(first__gt=after).order_by("first")
    page = list(firsts[: PAGE + 1])
    return groups(corpus, [row for row, _first in page[:PAGE]]), page[PAGE - 1][1] if len(page) > PAGE else None


def groups(corpus: Corpus, numbers: Collection[int]) -> list[Group]:
    verdicts = _verdicts(corpus)
    members = ranking.rows(corpus).filter(row__in=numbers).order_by()
    found: dict[int, Group] = defaultdict(lambda: Group([], []))
    marked = members.annotate(decided=Exists(verdicts), taken=Exists(verdicts.filter(kind=Verdict.Kind.ACCEPTED)))
    for pair in sorted(marked, key=lambda pair: pair.rank):
        if not pair.decided:
            found[pair.row].undecided.append(pair)
        elif pair.taken:
            found[pair.row].accepted.append(pair)
    return [found[number] for number in numbers if found[number].undecided]


def decided(corpus: Corpus, user: User, selection: Selection, after: int) -> tuple[list[Decision], int | None]:
    """One page, the latest first, and the `after` of the next."""
    made = _accepted(corpus) if selection.show == Show.ACCEPTED else rejected(corpus, user)
    if selection.text.strip():
        made = made.filter(pk__in=Verdict.objects.filter(_holding(selection.text)).values("decision"))
    if selection.show == Show.ACCEPTED:
        made = made.filter(_filed_under(selection.category))
    page = list((made.filter(pk__lt=after) if after else made).select_related("author").order_by("-pk")[: PAGE + 1])
    return page[:PAGE], page[PAGE - 1].pk if len(page) > PAGE else None


def rejected(corpus: Corpus, user: User) -> QuerySet[Decision]:
    """The rejections that hold here. Of those from corpora that the user may not see, only ones that hide a row."""
    hides_a_row = ranking.rows(corpus).filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))
    own = Q(decision__corpus__in=access.corpora_of(user)) | Q(decision__author=user)
    holding = decisions.verdicts_in(corpus.pk).filter(kind=Verdict.Kind.REJECTED)
    visible = holding if user.is_superuser else holding.filter(own | Exists(hides_a_row))
    overruled = Exists(_verdicts(corpus).filter(kind=Verdict.Kind.ACCEPTED))
    return Decision.objects.filter(pk__in=visible.filter(~overruled).values("decision"))


def _accepted(corpus: Corpus) -> QuerySet[Decision]:
    """Of a reviewer's acceptance and a curator's of the same row, the later."""
    made = Decision.objects.filter(corpus=corpus, action=Decision.Action.ACCEPT, undone=False)
    return made.filter(~Exists(made.filter(zh=OuterRef("zh"), en=OuterRef("en"), pk__gt=OuterRef("pk"))))


def _verdicts(corpus: Corpus) -> QuerySet[Verdict]:
    return decisions.verdicts_in(corpus.pk).filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))


def _known_rows(corpus: Corpus) -> QuerySet[RankedTerm, Any]:
    zh, en = (Term.objects.filter(language=side, key=OuterRef(f"{side}_key")) for side in ("zh", "en"))
    partner = Term.objects.filter(concept=OuterRef("concept"), language="en", key=OuterRef(OuterRef("en_key")))
    known = Exists(zh.filter(Exists(partner))) | Q(Exists(zh), en_key="") | Q(Exists(en), zh_key="")
    return undecided(corpus).filter(known).values("row")


def _holding(text: str) -> Q:
    if not text.strip():
        return Q()
    return Q(zh_key__contains=term_key("zh", text)) | Q(en_key__contains=term_key("en", text))


def _filed_under(code: str) -> Q:
    """With its subcategories, and under the codes of categories that were merged into them."""
    if not code:
        return Q()
    categories = taxonomy.load()
    branch = categories.branch(categories.current[code]) if code in categories.current else []
    codes = [""] if code == NO_CATEGORY else [old for old, now in categories.current.items() if now in branch]
    return Q(category__in=codes)

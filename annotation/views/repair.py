"""The repair page: one pair among its neighbours, with the doubtful ones listed beside it."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.repair import repairing
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text import sentences
from mcgnn.text.languages import LANGUAGES
from termbank.models import Corpus, Pair, Repair, Role, User
from termbank.people import access

LISTED = 12


def page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.REVIEWER)
    if request.method != "POST":
        pair = _pair(corpus, request.GET["pair"]) if "pair" in request.GET else _first(corpus)
        return _render(request, corpus, pair, mode=request.GET.get("mode", ""))
    try:
        shown = _act(request, user, corpus)
    except UserError as error:
        typed = {side: request.POST.get(side, "") for side in SIDES} if request.POST.get("action") == "correct" else {}
        pair = _pair(corpus, request.POST.get("pair", ""))
        response = _render(request, corpus, pair, mode="correct" if typed else "", error=str(error), typed=typed)
        response.status_code = 409 if isinstance(error, repairing.Stale) else 400
        return response
    return redirect(reverse("repair", args=[corpus.pk], query={"pair": shown.pk} if shown else {}))


def left_out(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.REVIEWER)
    if request.method == "POST":
        try:
            repairing.restore(user, corpus.pk, _number(request.POST.get("repair", "0")))
        except UserError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("The pair is back in its place, with its labels."))
        return redirect(request.get_full_path())
    shown = Paginator(repairing.left_out(corpus.pk), 30).get_page(request.GET.get("page"))
    pairs = Pair.stored.select_related("document").in_bulk([repair.before[0] for repair in shown])
    rows = [(repair, pairs[repair.before[0]]) for repair in shown if repair.before[0] in pairs]
    return render(request, "repair/left_out.html", {"corpus": corpus, "page": shown, "rows": rows})


def _act(request: HttpRequest, user: User, corpus: Corpus) -> Pair | None:
    """Do what was asked, and return the pair to show next."""
    form = request.POST
    pair = _pair(corpus, form.get("pair", ""))
    match form.get("action", "").split("-"):
        case ["confirm"]:
            upcoming = _next_doubtful(pair) or repairing.following(pair).first()
            repairing.confirm(user, pair)
            return upcoming or pair
        case ["merge"]:
            result = repairing.merge(user, pair, _pair(corpus, form.get("next", "")))
        case ["zh" | "en" as name, "up" | "down" as direction]:
            side: Side = "zh" if name == "zh" else "en"
            if direction == "down":
                result = repairing.shift(user, pair, _pair(corpus, form.get("next", "")), side, down=True)
            else:
                result = repairing.shift(user, _pair(corpus, form.get("previous", "")), pair, side, down=False)
                result.pairs.reverse()
        case ["split"]:
            result = repairing.split(user, pair, {side: _number(form.get(side, "")) for side in SIDES})
        case ["correct"]:
            texts = {side: _as_typed(form.get(side, ""), getattr(pair, side)) for side in SIDES}
            result = repairing.correct(user, pair, texts)
        case ["mark", "aside" | "prose" as kind]:
            result = repairing.set_aside(user, pair, aside=kind == "aside")
        case ["leave", "out"]:
            result = repairing.leave_out(user, pair)
        case ["undo"]:
            repair = get_object_or_404(Repair, corpus=corpus, user=user, pk=_number(form.get("repair", "")))
            result = repairing.undo(user, repair)
        case _:
            raise InputError(_("There is no such repair."))
    if result.lost_spans or result.lost_links:
        lost = _("Lost with this repair: %(spans)d marked terms and %(links)d links. Undo brings them back.")
        messages.warning(request, lost % {"spans": result.lost_spans, "links": result.lost_links})
    return result.pairs[0] if result.pairs else pair


def _render(request: HttpRequest, corpus: Corpus, pair: Pair | None, **context: Any) -> HttpResponse:
    doubtful = repairing.doubtful(corpus.pk)
    context.update(
        corpus=corpus,
        doubtful=doubtful[:LISTED],
        doubtful_count=doubtful.count(),
        left_out_count=len(repairing.left_out(corpus.pk)),
        threshold=repairing.DOUBTFUL,
        repair=repairing.last_repair(access.user_of(request), corpus.pk),
    )
    if pair and (pair := _current(pair)):
        before, after = list(repairing.preceding(pair)[:2]), list(repairing.following(pair)[:3])
        context.update(pair=pair, before=before[::-1], after=after, upcoming=_next_doubtful(pair))
        asides = Pair.objects.filter(corpus=corpus, aside=True).exclude(pk=pair.pk).order_by("position")
        context["next_aside"] = asides.filter(position__gt=pair.position).first() or asides.first()
        if context["mode"] == "split":
            context["cuts"] = {side: _cuts(getattr(pair, side), side) for side in SIDES}
        context["typed"] = context.get("typed") or {side: getattr(pair, side) for side in SIDES}
    return render(request, "repair/page.html", context)


def _first(corpus: Corpus) -> Pair | None:
    return repairing.doubtful(corpus.pk).first() or Pair.objects.filter(corpus=corpus).order_by("position").first()


def _current(pair: Pair) -> Pair | None:
    """What stands in the place of a pair that has been superseded."""
    if not pair.superseded:
        return pair
    here = Pair.objects.filter(corpus_id=pair.corpus_id, position=pair.position).first()
    heir = Pair.objects.filter(predecessors=pair).order_by("position").first()
    return here or heir or repairing.following(pair).first() or repairing.preceding(pair).first()


def _next_doubtful(pair: Pair) -> Pair | None:
    others = repairing.doubtful(pair.corpus_id).exclude(pk=pair.pk)
    if (score := pair.alignment_score) is None:
        return others.first()
    same = others.filter(alignment_score=score, position__gt=pair.position)
    return same.first() or others.filter(alignment_score__gt=score).first() or others.first()


def _cuts(text: str, side: Side) -> list[tuple[int, str, bool]]:
    """Each place where the text may be cut, the text that follows it, and whether it is the likeliest."""
    ends = LANGUAGES[side].sentence_starts(text)
    inner = sorted({*ends, *sentences.clause_boundaries(text)}) or [
        unit.start for unit in LANGUAGES[side].units(text)[1:]
    ]
    likeliest = ends[0] if ends else len(text)
    places = [*sorted({0, *inner, len(text)}), len(text)]
    return [(start, text[start:end], start == likeliest) for start, end in pairwise(places)]


def _as_typed(text: str, original: str) -> str:
    """Browsers send every line end as CRLF."""
    lines = text.replace("\r\n", "\n")
    if lines == original.replace("\r\n", "\n").replace("\r", "\n"):
        return original
    return text if "\r\n" in original else lines


def _pair(corpus: Corpus, pair_id: str) -> Pair:
    return get_object_or_404(Pair.stored, corpus=corpus, origin__complete=True, pk=_number(pair_id))


def _number(text: str) -> int:
    if not text.isdecimal() or len(text) > 17:
        raise Http404
    return int(text)

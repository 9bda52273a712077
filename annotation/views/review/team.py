"""The dashboard, and the page for blind review and agreement."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from annotation.models import Flag
from annotation.review import agreement, blind, dashboard
from annotation.views.review.forms import BlindPolicyForm
from termbank.corpus import corpora
from termbank.models import Category, Pair, Role
from termbank.people import access
from termbank.suggestions import ranking, table

SOURCES = {ranking.STARTER: gettext_noop("Starter glossary"), **{each.name: each.title for each in table.SUGGESTERS}}
SHADES = 4


@dataclass(frozen=True, slots=True)
class Part:
    """One stretch of a stacked bar, in units of the whole bar's total."""

    name: str
    start: int
    count: int


def _stacked(**counts: int) -> list[Part]:
    values = list(counts.values())
    return [Part(name, sum(values[:index]), values[index]) for index, name in enumerate(counts)]


def dashboard_page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id)
    progress = corpora.progress([corpus])[corpus.pk]
    pace, mentions = dashboard.pace(corpus.pk), dashboard.mentions(corpus.pk)
    reviewers = dashboard.reviewers(corpus.pk)
    context = {
        "corpus": corpus,
        "progress": progress,
        "progress_parts": _stacked(accepted=progress.reviewed, changed=progress.partly_reviewed),
        "pace": pace,
        "busiest": max(count for _day, count in pace),
        "hours_left": dashboard.hours_for(corpus.pk, progress.total - progress.reviewed),
        "reviewers": reviewers,
        "any_opinions": any(reviewer.opinions for reviewer in reviewers),
        "mentions": mentions,
        "most_mentions": max((count for _category, count in mentions), default=0),
        "verdicts": [
            (
                _(SOURCES[row.source]) if row.source in SOURCES else row.source,
                row,
                _stacked(accepted=row.accepted, changed=row.changed, rejected=row.rejected),
            )
            for row in dashboard.verdicts(corpus.pk)
        ],
        "flagged": Flag.objects.filter(pair__corpus=corpus, pair__superseded=False, resolved=False).count(),
    }
    return render(request, "review/dashboard.html", context)


def agreement_page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.CURATOR)
    form = BlindPolicyForm(request.POST if request.method == "POST" else None, instance=blind.policy_of(corpus.pk))
    if form.is_valid():
        blind.set_policy(form.save(commit=False), user)
        messages.success(request, _("The settings for blind review are saved."))
        return redirect("agreement", corpus.pk)
    found = agreement.measure(corpus.pk)
    categories = [category for category in Category.objects.all() if category.code in found.by_category]
    codes = [*(category.code for category in categories), agreement.UNMARKED]
    most = max(found.confusion.values(), default=1)
    pairs = Pair.objects.filter(corpus=corpus)
    context = {
        "corpus": corpus,
        "form": form,
        "agreement": found,
        "by_reviewer": [(name, found.pairs_by_reviewer[name], s) for name, s in sorted(found.by_reviewer.items())],
        "by_category": [(category, found.by_category[category.code]) for category in categories],
        "confusion": [
            (category, [(n := found.confusion[row, column], -(-n * SHADES // most), row == column) for column in codes])
            for category, row in zip([*categories, None], codes, strict=True)
        ],
        "disputed": blind.disputed(pairs).count(),
        "lacking_second": blind.lacking_second(pairs).count(),
    }
    return render(request, "review/agreement.html", context)


@require_POST
def accept_single_opinions(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.CURATOR)
    count = blind.accept_single_opinions(corpus.pk, user)
    messages.success(request, _("Pairs settled with one opinion: %(count)d.") % {"count": count})
    return redirect("agreement", corpus.pk)

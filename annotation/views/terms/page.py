"""The page itself. Its script fetches the rows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.review import blind
from annotation.terms import preparing, ranking, rows
from annotation.views import occurrence_strings
from annotation.views.terms import strings
from termbank import taxonomy
from termbank.concepts.rules import MAX_TERM
from termbank.jobs import visibility
from termbank.models import Pair, Role
from termbank.people import access
from termbank.views.scripting import script_config


def terms(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id)
    config = script_config(
        request,
        corpus,
        (*strings.STRINGS, *occurrence_strings.STRINGS),
        filterCategories=[*taxonomy.load().choices(), (rows.NO_CATEGORY, _("No category"))],
        conceptUrl=reverse("concept", args=[0]),
        longestTerm=MAX_TERM,
    )
    job = ranking.catch_up(corpus, user)
    preparations = preparing.shown_in(corpus, user)[:1]
    shown = preparing.jobs_of(preparations)
    context = {
        "corpus": corpus,
        "config": config,
        "looking": job and job.is_active,
        "preparations": preparations,
        "job": job and visibility.visible_to(user).filter(pk=job.pk).exclude(pk__in=shown).first(),
        "hides_pairs": blind.is_in_use(blind.policy_of(corpus_id))
        and Pair.objects.filter(blind.awaiting(), corpus=corpus).exists(),
    }
    return render(request, "terms/page.html", context)


@require_POST
def look_again(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    ranking.request(access.get_corpus(user, corpus_id, Role.REVIEWER), user)
    return redirect("terms", corpus_id)

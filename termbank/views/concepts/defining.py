"""The Define queue's page, and accepting a model-written draft."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_noop as _
from django.views.decorators.http import require_POST

from termbank.concepts import definitions, drafts, editing, glossary
from termbank.models import Role
from termbank.people import access
from termbank.views.scripting import script_config

# The texts of static/js/define/.
STRINGS = (
    _("Still to define: {count}"),
    _("Not saved yet: {count}"),
    _("Saving…"),
    _("Draft kept"),
    _("All saved"),
    _("Open the entry"),
    _("skipped earlier"),
    _("defined"),
    _("Take"),
    _("model-written, unreviewed"),
    _("No sentence of this corpus has the term. Write a definition, or skip it."),
    _("Definition in Chinese"),
    _("Definition in English"),
    _("Source"),
    _("Save and next"),
    _("Take {number} and next"),
    _("Edit"),
    _("Skip"),
    _("Back"),
    _("Undo"),
    _("Redo"),
    _("Dismiss"),
    _("Log in"),
    _("Every entry of this glossary has a definition."),
    _("Check the translation"),
    _("The definition of {term} was not saved: {cause}"),
    _("Someone else has defined {term} too. Both definitions are kept."),
    _("This browser refuses to store your work. Keep the page open until all is saved."),
    _("The server is not answering. Go on: your work is kept in this browser and sent when it is back."),
    _("Your login has expired. Your work is kept in this browser and sent once you log in as {name}."),
)


def queue(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.CURATOR)
    config = script_config(
        request,
        corpus,
        STRINGS,
        nextUrl=reverse("check", args=[corpus_id]),
        conceptUrl=reverse("concept", args=[0]),
        acceptedSource=drafts.ACCEPTED_SOURCE,
    )
    context = {"corpus": corpus, "config": config, "has_glossary": glossary.of(corpus_id).exists()}
    return render(request, "concepts/define.html", context)


@require_POST
def accept_draft(request: HttpRequest, concept_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    [draft] = definitions.drafts_for({concept_id: editing.get(concept_id)}).values()
    definitions.change(concept_id, user, add=list(map(drafts.accepted, draft)))
    return redirect("concept", concept_id)

from django.urls import path
from rest_framework.routers import SimpleRouter

from termbank.api import definitions
from termbank.api.concepts import Concepts
from termbank.views.concepts import defining, entries, lists

router = SimpleRouter()
router.register("concepts", Concepts, "api-concept")

pages = [
    path("termbase/", lists.concept_list, name="termbase"),
    path("termbase/many/", lists.act_on_many, name="concepts-act"),
    path("termbase/merge/", lists.merge, name="concept-merge"),
    path("termbase/options/", lists.options, name="concept-options"),
    path("termbase/starter/", lists.starter, name="starter"),
    path("termbase/new/", entries.create, name="concept-new"),
    path("termbase/<int:concept_id>/", entries.entry, name="concept"),
    path("termbase/<int:concept_id>/edit/", entries.edit, name="concept-edit"),
    path("termbase/<int:concept_id>/state/", entries.set_state, name="concept-state"),
    path("termbase/<int:concept_id>/cite/", entries.cite, name="concept-cite"),
    path("termbase/<int:concept_id>/comment/", entries.comment, name="concept-comment"),
    path("termbase/<int:concept_id>/split/", entries.split, name="concept-split"),
    path("termbase/<int:concept_id>/history/", entries.history, name="concept-history"),
    path("termbase/<int:concept_id>/draft/", defining.accept_draft, name="concept-accept-draft"),
    path("corpora/<int:corpus_id>/define/", defining.queue, name="define"),
]
api = [
    path("corpora/<int:corpus_id>/definitions/", definitions.QueueView.as_view(), name="api-define-queue"),
    path("concepts/<int:concept_id>/definitions/", definitions.ChangeView.as_view(), name="api-concept-definitions"),
    *router.urls,
]

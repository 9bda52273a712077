from django.urls import path

from annotation.api.terms import routes
from annotation.views import terms

pages = [
    path("corpora/<int:corpus_id>/candidates/", terms.candidates, name="candidates"),
]
api = [
    path("corpora/<int:corpus_id>/candidates/", routes.CandidatesView.as_view(), name="api-candidates"),
    path("corpora/<int:corpus_id>/occurrences/", routes.OccurrencesView.as_view(), name="api-occurrences"),
    path("corpora/<int:corpus_id>/decisions/", routes.DecisionsView.as_view(), name="api-decisions"),
    path("decisions/<uuid:decision_id>/undo/", routes.UndoView.as_view(), name="api-decision-undo"),
]

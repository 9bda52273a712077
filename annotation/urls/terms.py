from django.urls import path

from annotation.api.terms import batches, rows
from annotation.views import preparation
from annotation.views.terms import page

pages = [
    path("corpora/<int:corpus_id>/terms/", page.terms, name="terms"),
    path("corpora/<int:corpus_id>/terms/look-again/", page.look_again, name="terms-look-again"),
    path("corpora/<int:corpus_id>/candidates/", page.terms, name="candidates"),
    path("preparations/<int:preparation_id>/card/", preparation.card, name="preparation-card"),
    path("preparations/<int:preparation_id>/cancel/", preparation.cancel, name="preparation-cancel"),
    path("preparations/<int:preparation_id>/retry/", preparation.retry, name="preparation-retry"),
    path("preparations/<int:preparation_id>/close/", preparation.close, name="preparation-close"),
]
api = [
    path("corpora/<int:corpus_id>/terms/", rows.RowsView.as_view(), name="api-term-rows"),
    path("corpora/<int:corpus_id>/terms/counts/", rows.CountsView.as_view(), name="api-term-counts"),
    path("corpora/<int:corpus_id>/terms/lookup/", rows.LookupView.as_view(), name="api-term-lookup"),
    path("corpora/<int:corpus_id>/terms/decisions/", rows.DecisionsView.as_view(), name="api-term-decisions"),
    path("corpora/<int:corpus_id>/terms/take-back/", rows.TakeBackView.as_view(), name="api-term-take-back"),
    path("corpora/<int:corpus_id>/candidates/", batches.CandidatesView.as_view(), name="api-candidates"),
    path("corpora/<int:corpus_id>/occurrences/", batches.OccurrencesView.as_view(), name="api-occurrences"),
    path("corpora/<int:corpus_id>/decisions/", batches.BatchesView.as_view(), name="api-decisions"),
    path("decisions/<uuid:decision_id>/undo/", batches.BatchUndoView.as_view(), name="api-decision-undo"),
]

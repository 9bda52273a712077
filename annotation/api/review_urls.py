from django.urls import path

from annotation.api import decisions, review

urlpatterns = [
    path("corpora/<int:corpus_id>/queue/", review.QueueView.as_view(), name="api-queue"),
    path("pairs/<int:pair_id>/workbench/", review.WorkbenchView.as_view(), name="api-workbench"),
    path("pairs/<int:pair_id>/revisions/", review.RevisionsView.as_view(), name="api-revisions"),
    path("pairs/<int:pair_id>/counterparts/", review.CounterpartsView.as_view(), name="api-counterparts"),
    path("pairs/<int:pair_id>/precedents/", review.PrecedentsView.as_view(), name="api-precedents"),
    path("pairs/<int:pair_id>/flags/", review.FlagsView.as_view(), name="api-flags"),
    path("flags/<uuid:flag_id>/", review.FlagView.as_view(), name="api-flag"),
    path("corpora/<int:corpus_id>/candidates/", decisions.CandidatesView.as_view(), name="api-candidates"),
    path("corpora/<int:corpus_id>/occurrences/", decisions.OccurrencesView.as_view(), name="api-occurrences"),
    path("corpora/<int:corpus_id>/decisions/", decisions.DecisionsView.as_view(), name="api-decisions"),
    path("decisions/<uuid:decision_id>/undo/", decisions.UndoView.as_view(), name="api-decision-undo"),
]

from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.api.review import pairs, routes
from annotation.views.review import pages as review
from annotation.views.review import team

router = SimpleRouter()
router.register("pairs", pairs.Pairs, "api-pair")

pages = [
    path("pairs/<int:pair_id>/", review.pair_page, name="pair"),
    path("corpora/<int:corpus_id>/review/", review.review, name="review"),
    path("corpora/<int:corpus_id>/read/", review.read, name="reading"),
    path("corpora/<int:corpus_id>/dashboard/", team.dashboard_page, name="dashboard"),
    path("corpora/<int:corpus_id>/agreement/", team.agreement_page, name="agreement"),
    path("corpora/<int:corpus_id>/agreement/single/", team.accept_single_opinions, name="accept-single-opinions"),
]
api = [
    path("corpora/<int:corpus_id>/queue/", routes.QueueView.as_view(), name="api-queue"),
    path("pairs/<int:pair_id>/workbench/", routes.WorkbenchView.as_view(), name="api-workbench"),
    path("pairs/<int:pair_id>/revisions/", routes.RevisionsView.as_view(), name="api-revisions"),
    path("pairs/<int:pair_id>/counterparts/", routes.CounterpartsView.as_view(), name="api-counterparts"),
    path("pairs/<int:pair_id>/precedents/", routes.PrecedentsView.as_view(), name="api-precedents"),
    path("pairs/<int:pair_id>/carry/", routes.CarryView.as_view(), name="api-carry"),
    path("pairs/<int:pair_id>/flags/", routes.FlagsView.as_view(), name="api-flags"),
    path("flags/<uuid:flag_id>/", routes.FlagView.as_view(), name="api-flag"),
    *router.urls,
]

from django.urls import path

from annotation.views import review, team

urlpatterns = [
    path("pairs/<int:pair_id>/", review.pair_page, name="pair"),
    path("corpora/<int:corpus_id>/review/", review.review, name="review"),
    path("corpora/<int:corpus_id>/candidates/", review.candidates, name="candidates"),
    path("corpora/<int:corpus_id>/read/", review.read, name="reading"),
    path("corpora/<int:corpus_id>/dashboard/", team.dashboard_page, name="dashboard"),
    path("corpora/<int:corpus_id>/agreement/", team.agreement_page, name="agreement"),
    path("corpora/<int:corpus_id>/agreement/single/", team.accept_single_opinions, name="accept-single-opinions"),
]

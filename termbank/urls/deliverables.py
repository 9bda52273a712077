from django.urls import path

from termbank.api import findings
from termbank.views.deliverables import check, deliver

pages = [
    path("corpora/<int:corpus_id>/check/", check.page, name="check"),
    path("corpora/<int:corpus_id>/check/again/", check.run_again, name="check-again"),
    path("corpora/<int:corpus_id>/check/<int:finding_id>/", check.places, name="check-places"),
    path("corpora/<int:corpus_id>/deliver/", deliver.page, name="deliver"),
    path("termbase/consistency/", check.of_any_corpus, name="consistency"),
]
api = [
    path("corpora/<int:corpus_id>/findings/<int:finding_id>/", findings.DecisionView.as_view(), name="api-finding"),
]

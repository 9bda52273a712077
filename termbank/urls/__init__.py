"""Each subject's module lists its `pages` and its `api` routes."""

from django.urls import include, path

from termbank.urls import concepts, corpus, deliverables, glossary_files, jobs, operations, people, taxonomy

_SUBJECTS = (concepts, corpus, deliverables, glossary_files, jobs, operations, people, taxonomy)

urlpatterns = [
    *(route for subject in _SUBJECTS for route in subject.pages),
    path("api/v1/", include([route for subject in _SUBJECTS for route in subject.api])),
]

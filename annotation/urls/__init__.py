"""Each subject's module lists its `pages` and its `api` routes."""

from django.urls import include, path

from annotation.urls import home, repair, review, terms, training

_SUBJECTS = (home, repair, review, terms, training)

urlpatterns = [
    *(route for subject in _SUBJECTS for route in subject.pages),
    path("api/v1/", include([route for subject in _SUBJECTS for route in subject.api])),
]

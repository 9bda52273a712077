from django.urls import URLPattern, path

from annotation.views import repair

pages = [
    path("corpora/<int:corpus_id>/repair/", repair.page, name="repair"),
]
api: list[URLPattern] = []

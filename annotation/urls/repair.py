from django.urls import URLPattern, path

from annotation.views import repair

pages = [
    path("corpora/<int:corpus_id>/repair/", repair.page, name="repair"),
    path("corpora/<int:corpus_id>/repair/left-out/", repair.left_out, name="left-out"),
]
api: list[URLPattern] = []

from django.urls import URLPattern, path

from annotation.views import home

pages = [
    path("", home.home, name="home"),
    path("corpora/<int:corpus_id>/", home.corpus_page, name="corpus"),
    path("corpora/<int:corpus_id>/suggest/", home.preannotate, name="preannotate"),
    path("demo/", home.start_demo, name="demo"),
]
api: list[URLPattern] = []

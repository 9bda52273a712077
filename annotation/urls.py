from django.urls import path

from annotation.views import home

urlpatterns = [
    path("", home.home, name="home"),
    path("corpora/<int:corpus_id>/", home.corpus_page, name="corpus"),
]

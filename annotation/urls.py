from django.urls import include, path

from annotation.views import home, repair

urlpatterns = [
    path("", home.home, name="home"),
    path("corpora/<int:corpus_id>/", home.corpus_page, name="corpus"),
    path("corpora/<int:corpus_id>/suggest/", home.preannotate, name="preannotate"),
    path("corpora/<int:corpus_id>/repair/", repair.page, name="repair"),
    path("demo/", home.start_demo, name="demo"),
    path("", include("annotation.review_urls")),
    path("models/", include("annotation.version_urls")),
]

from django.urls import include, path
from rest_framework.routers import SimpleRouter

from annotation.api import pairs, versions

router = SimpleRouter()
router.register("pairs", pairs.Pairs, "api-pair")
router.register("models", versions.Models, "api-model")

urlpatterns = [
    path("corpora/<int:corpus_id>/preannotate/", versions.Preannotate.as_view(), name="api-preannotate"),
    path("", include("annotation.api.review_urls")),
    *router.urls,
]

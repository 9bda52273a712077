from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from termbank.api import concepts, corpora, files, jobs

router = SimpleRouter()
router.register("categories", concepts.Categories, "api-category")
router.register("concepts", concepts.Concepts, "api-concept")
router.register("corpora", corpora.Corpora, "api-corpus")
router.register("documents", corpora.Documents, "api-document")
router.register("imports", files.Imports, "api-import")
router.register("jobs", jobs.Jobs, "api-job")

urlpatterns = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("corpora/<int:corpus_id>/export/", files.Export.as_view(), name="api-export"),
    *router.urls,
]

from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from termbank.api import corpora, jobs

router = SimpleRouter()
router.register("corpora", corpora.Corpora, "api-corpus")
router.register("documents", corpora.Documents, "api-document")
router.register("jobs", jobs.Jobs, "api-job")

urlpatterns = [path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"), *router.urls]

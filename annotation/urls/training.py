from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.api.training import Models, Preannotate
from annotation.views.training import downloads
from annotation.views.training import pages as models

router = SimpleRouter()
router.register("models", Models, "api-model")

pages = [
    path("models/", models.page, name="models"),
    path("models/jobs/", models.jobs, name="model-jobs"),
    path("models/retrain/", models.retrain, name="model-retrain"),
    path("models/upload/", models.upload, name="model-upload"),
    path("models/downloads/", downloads.page, name="downloads"),
    path("models/downloads/start/", downloads.start, name="downloads-start"),
    path("models/downloads/pack/", downloads.pack, name="downloads-pack"),
    path("models/downloads/unpack/", downloads.unpack, name="downloads-unpack"),
    path("models/<int:version_id>/activate/", models.activate, name="model-activate"),
    path("models/<int:version_id>/prune/", models.prune, name="model-prune"),
    path("models/<int:version_id>/download/", models.download, name="model-download"),
]
api = [
    path("corpora/<int:corpus_id>/preannotate/", Preannotate.as_view(), name="api-preannotate"),
    *router.urls,
]

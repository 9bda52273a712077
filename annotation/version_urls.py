from django.urls import path

from annotation.views import versions

urlpatterns = [
    path("", versions.page, name="models"),
    path("retrain/", versions.retrain, name="model-retrain"),
    path("upload/", versions.upload, name="model-upload"),
    path("<int:version_id>/activate/", versions.activate, name="model-activate"),
    path("<int:version_id>/prune/", versions.prune, name="model-prune"),
    path("<int:version_id>/download/", versions.download, name="model-download"),
]

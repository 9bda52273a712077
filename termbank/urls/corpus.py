from django.urls import path
from rest_framework.routers import SimpleRouter

from termbank.api.corpus import corpora, files
from termbank.views.corpus import exporting, importing

router = SimpleRouter()
router.register("corpora", corpora.Corpora, "api-corpus")
router.register("documents", corpora.Documents, "api-document")
router.register("imports", files.Imports, "api-import")

pages = [
    path("import/", importing.choose_files, name="import"),
    path("import/<uuid:upload_id>/", importing.preview_page, name="import-preview"),
    path("corpora/<int:corpus_id>/imports/", importing.history, name="imports"),
    path("corpora/<int:corpus_id>/imports/<int:import_id>/undo/", importing.undo_import, name="import-undo"),
    path("corpora/<int:corpus_id>/export/", exporting.page, name="export"),
    path("corpora/<int:corpus_id>/export/file/", exporting.download, name="export-file"),
]
api = [
    path("corpora/<int:corpus_id>/export/", files.Export.as_view(), name="api-export"),
    *router.urls,
]

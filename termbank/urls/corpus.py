from django.urls import path
from rest_framework.routers import SimpleRouter

from termbank.api.corpus import corpora, files
from termbank.views.corpus import exporting, importing, imports, managing

DOCUMENT = "corpora/<int:corpus_id>/documents/<int:document_id>"

router = SimpleRouter()
router.register("corpora", corpora.Corpora, "api-corpus")
router.register("documents", corpora.Documents, "api-document")
router.register("imports", files.Imports, "api-import")

pages = [
    path("import/", importing.choose_files, name="import"),
    path("import/<uuid:upload_id>/", importing.preview_page, name="import-preview"),
    path("corpora/<int:corpus_id>/imports/", imports.history, name="imports"),
    path("corpora/<int:corpus_id>/imports/<int:import_id>/undo/", imports.undo_import, name="import-undo"),
    path("corpora/<int:corpus_id>/export/", exporting.page, name="export"),
    path("corpora/<int:corpus_id>/export/file/", exporting.download, name="export-file"),
    path("corpora/<int:corpus_id>/manage/", managing.page, name="manage"),
    path("corpora/<int:corpus_id>/rename/", managing.rename_corpus, name="corpus-rename"),
    path("corpora/<int:corpus_id>/delete/", managing.delete_corpus, name="corpus-delete"),
    path(f"{DOCUMENT}/rename/", managing.rename_document, name="document-rename"),
    path(f"{DOCUMENT}/delete/", managing.delete_document, name="document-delete"),
]
api = [
    path("corpora/<int:corpus_id>/export/", files.Export.as_view(), name="api-export"),
    *router.urls,
]

from django.urls import path

from termbank.views import exporting, importing

urlpatterns = [
    path("import/", importing.choose_files, name="import"),
    path("import/<uuid:upload_id>/", importing.preview, name="import-preview"),
    path("corpora/<int:corpus_id>/imports/", importing.history, name="imports"),
    path("corpora/<int:corpus_id>/imports/<int:batch_id>/undo/", importing.undo, name="import-undo"),
    path("corpora/<int:corpus_id>/export/", exporting.page, name="export"),
    path("corpora/<int:corpus_id>/export/file/", exporting.download, name="export-file"),
]

from django.urls import URLPattern, path

from termbank.views.concepts import files

pages = [
    path("termbase/import/", files.choose_file, name="terms-import"),
    path("termbase/import/<uuid:upload_id>/", files.preview, name="terms-preview"),
    path("termbase/imports/<int:term_import_id>/undo/", files.undo_import, name="terms-undo"),
    path("termbase/export/", files.export, name="terms-export"),
]
api: list[URLPattern] = []

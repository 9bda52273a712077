from django.urls import path

from termbank.views.termbase import entries, files, lists

urlpatterns = [
    path("", lists.concept_list, name="termbase"),
    path("many/", lists.act_on_many, name="concepts-act"),
    path("merge/", lists.merge, name="concept-merge"),
    path("options/", lists.options, name="concept-options"),
    path("starter/", lists.starter, name="starter"),
    path("categories/", lists.categories, name="categories"),
    path("new/", entries.create, name="concept-new"),
    path("<int:concept_id>/", entries.entry, name="concept"),
    path("<int:concept_id>/edit/", entries.edit, name="concept-edit"),
    path("<int:concept_id>/state/", entries.set_state, name="concept-state"),
    path("<int:concept_id>/cite/", entries.cite, name="concept-cite"),
    path("<int:concept_id>/comment/", entries.comment, name="concept-comment"),
    path("<int:concept_id>/split/", entries.split, name="concept-split"),
    path("<int:concept_id>/history/", entries.history, name="concept-history"),
    path("consistency/", files.report, name="consistency"),
    path("import/", files.choose_file, name="terms-import"),
    path("import/<uuid:upload_id>/", files.preview, name="terms-preview"),
    path("export/", files.export, name="terms-export"),
]

"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import Kind

IMPORT = Kind("import-terms", gettext_noop("Import terms"), "termbank.concepts.importing.jobs.run_import")
EXPORT = Kind("export-terms", gettext_noop("Export terms"), "termbank.concepts.export_jobs.run_export")
PREVIEW = Kind("preview-terms", gettext_noop("Preview terms"), "termbank.concepts.importing.jobs.run_preview")
UNDO_IMPORT = Kind("undo-terms", gettext_noop("Undo an import of terms"), "termbank.concepts.importing.undo.run_undo")
SET_STATE = Kind("set-states", gettext_noop("Change the state of concepts"), "termbank.concepts.editing.run_set_state")
DELETE = Kind("delete-concepts", gettext_noop("Delete concepts"), "termbank.concepts.deleting.run_delete")

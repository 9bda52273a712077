"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import GPU_QUEUE, FollowUp, Kind

IMPORT = Kind("import", gettext_noop("Import"), "termbank.corpus.importing.reading.run_import")
ALIGN = Kind("align", gettext_noop("Align and import"), "annotation.repair.aligning.run_import", GPU_QUEUE)
UNDO = Kind("undo-import", gettext_noop("Undo an import"), "termbank.corpus.importing.undo.run_undo")
CLEAR = Kind("clear-import", gettext_noop("Clear an interrupted import"), "termbank.corpus.importing.leftovers.clear")
CREATE = Kind("demo", gettext_noop("Make the demo"), "termbank.corpus.demo.run_create")
EXPORT = Kind("export", gettext_noop("Export"), "termbank.corpus.exporting.run_export")
DELETE_CORPUS = Kind("delete-corpus", gettext_noop("Delete a corpus"), "termbank.corpus.managing.run_delete_corpus")
DELETE_DOCUMENT = Kind(
    "delete-document", gettext_noop("Delete a document"), "termbank.corpus.managing.run_delete_document"
)

AFTER_IMPORT = FollowUp("after-import", "termbank.corpus.aftermath.of_import")
AFTER_REPAIR = FollowUp("after-repair", "termbank.corpus.aftermath.of_repair")
AFTER_REOPENING = FollowUp("after-reopening", "termbank.corpus.aftermath.of_reopening")
AFTER_REMOVAL = FollowUp("after-removal", "termbank.corpus.aftermath.of_removal")
PURGE_CORPUS = FollowUp("purge-corpus", "termbank.corpus.managing.purge_corpus")
PURGE_DOCUMENT = FollowUp("purge-document", "termbank.corpus.managing.purge_document")

"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import GPU_QUEUE, Kind

IMPORT = Kind("import", gettext_noop("Import"), "termbank.corpus.importing.reading.run_import")
ALIGN = Kind("align", gettext_noop("Align and import"), "annotation.repair.aligning.run_import", GPU_QUEUE)
UNDO = Kind("undo-import", gettext_noop("Undo an import"), "termbank.corpus.importing.undo.run_undo")
CLEAR = Kind("clear-import", gettext_noop("Clear an interrupted import"), "termbank.corpus.importing.leftovers.clear")
CREATE = Kind("demo", gettext_noop("Make the demo"), "termbank.corpus.demo.run_create")

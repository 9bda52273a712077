"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import Kind

IMPORT = Kind("import-terms", gettext_noop("Import terms"), "termbank.concepts.importing.run_import")

"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import Kind

MERGE = Kind("merge-categories", gettext_noop("Merge categories"), "termbank.taxonomy.merging.run_merge")

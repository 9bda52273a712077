"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import Kind

CHECK = Kind("check-terms", gettext_noop("Check the translation"), "termbank.deliverables.check.running.run_check")
WRITE = Kind("deliver", gettext_noop("Write a file to deliver"), "termbank.deliverables.delivering.run_write")

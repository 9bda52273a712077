"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import Kind

UPDATE = Kind("update-suggestions", gettext_noop("Update the suggestions"), "annotation.suggesters.termbase.run_update")

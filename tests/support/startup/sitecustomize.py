"""With this folder on PYTHONPATH, real workers know the tests' jobs."""

import os

os.environ["DJANGO_SETTINGS_MODULE"] = "termbank.site.settings"  # not the tests' own, which make a new home

from termbank.jobs import kinds

kinds.DECLARED_IN.append("tests.support.handlers")

"""With this folder on PYTHONPATH, real workers know the tests' jobs."""

from termbank.jobs import kinds

kinds.DECLARED_IN.append("tests.support.handlers")

"""The product's settings on a scratch home, so that tests never touch anyone's data."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMBANK_HOME"] = tempfile.mkdtemp(prefix="termbank-tests-")
atexit.register(shutil.rmtree, os.environ["TERMBANK_HOME"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ["TERMBANK_URL"] = os.environ["TERMBANK_FILES"] = os.environ["TERMBANK_PROXY"] = ""
# Else discovery would load the real encoder wherever it is downloaded. tests/mcgnn, which wants it, unsets this.
os.environ["MCGNN_ENCODER"] = os.path.join(os.environ["TERMBANK_HOME"], "no-encoder")  # noqa: PTH118
# Playwright keeps an event loop running in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from termbank.site.settings import *  # noqa: E402, F403
from termbank.site.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, as in the product: an in-memory database locks differently and other threads cannot share it.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

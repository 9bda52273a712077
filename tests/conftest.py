import shutil

import pytest
from django.utils import translation
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from termbank.jobs import kinds
from tests.support.browser import Visits
from tests.support.corpora import hard_text, make_corpus, make_user

pytest.register_assert_rewrite("tests.mixed")
pytest_plugins = ["tests.support.services"]

kinds.DECLARED_IN.append("tests.support.handlers")

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture(autouse=True)
def _in_english():
    """A request through the test client leaves its language active in the thread."""
    translation.deactivate()


@pytest.fixture
def administrator(db):
    return make_user("ada", superuser=True)


@pytest.fixture
def corpus(db):
    """The pairs of hard-text.jsonl, with their labels as suggestions."""
    return make_corpus(hard_text())


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium if there is one, and otherwise the one that `scripts/test` has Playwright install."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """`visit(user, path)` opens a page in a browser profile of its own. A script error fails the test."""
    visits = Visits(browser, live_server.url)
    yield visits.open
    visits.close()


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name: a zip file holds the time, and parallel workers must agree on the names."""
    return argname if isinstance(val, bytes) else None

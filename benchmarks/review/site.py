"""A served installation with one corpus, and Chromium on its review page."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from benchmarks.load.ours import CORPUS, Site
from tests.support.editor import Editor

_LOG_IN = f"""
from django.test import Client
from termbank.models import Corpus, User
user, _ = User.objects.get_or_create(username="reviewer", is_superuser=True)
(client := Client()).force_login(user)
result = Corpus.objects.get(name={CORPUS!r}).pk, client.cookies["termbank_session"].value
"""


@contextmanager
def editor_on(site: Site) -> Iterator[Editor]:
    corpus, session = site.evaluate(_LOG_IN)
    with site.serving(new=False) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.add_cookies([{"name": "termbank_session", "value": session, "url": server.url}])
        page = context.new_page()
        page.goto(f"{server.url}/corpora/{corpus}/review/")
        yield Editor(page)

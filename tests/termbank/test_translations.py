"""The Chinese catalogue is complete and compiled. `scripts/translations` renews it."""

import gettext
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT

CATALOGUE = "termbank/site/locale/zh_Hans/LC_MESSAGES/django"


@pytest.mark.skipif(not shutil.which("xgettext") and not os.environ.get("CI"), reason="needs GNU gettext")
def test_every_string_is_translated_and_compiled(tmp_path):
    for folder in ("annotation", "mcgnn", "scripts", "templates", "termbank"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    environment = {
        **os.environ,
        "LC_ALL": "C.UTF-8",
        "PATH": os.pathsep.join([f"{sys.prefix}/bin", os.environ["PATH"]]),
    }
    done = subprocess.run([tmp_path / "scripts/translations"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "untranslated" not in done.stderr and "fuzzy" not in done.stderr, done.stderr
    assert compiled(tmp_path) == compiled(ROOT)


def compiled(root):
    with (root / f"{CATALOGUE}.mo").open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


def test_the_language_button_switches_the_interface(client, administrator):
    client.force_login(administrator)
    client.post("/language/", {"language": "zh-hans"})
    assert "试用演示" in client.get("/").text

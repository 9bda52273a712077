"""What Windows and a desktop ask of the commands, as far as any system can show it. scripts/wine shows the rest."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, Installation
from tests.support.servers import until

WATCHER = """
import os, sys
from termbank.site.processes import stop_signal
stop = stop_signal(until_stdin_closes=True)
print(os.path.samestat(os.fstat(0), os.stat(os.devnull)), stop.wait(0.1), flush=True)
sys.exit(not stop.wait(60))
"""


def test_a_child_watches_its_parent_without_holding_standard_input():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WATCHER], cwd=ROOT, text=True, **pipes) as child:
        assert child.stdout.readline() == "True False\n"
    assert child.returncode == 0


@pytest.mark.parametrize("code_page", ["cp1252", "gbk"])
def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path, code_page):
    pair = {"zh": "主语", "en": "subject"}
    term = {"side": "zh", "start": 0, "end": 2, "text": "主语", "category": "Syn", "align_id": None}
    files = [tmp_path / "reference.jsonl", tmp_path / "predicted.jsonl"]
    for file, terms in zip(files, ([term], []), strict=True):
        file.write_text(json.dumps(pair | {"terms": terms}))

    def run(*arguments):
        environment = {**os.environ, "PYTHONIOENCODING": code_page, "TERMBANK_HOME": str(tmp_path / "主语")}
        return subprocess.check_output([sys.executable, *arguments], cwd=ROOT, env=environment).decode()

    evaluate = ["-c", "from mcgnn.cli import main; main()", "evaluate", *files]
    assert "主语" in run(*evaluate)
    assert "主语" in str(json.loads(run(*evaluate, "--json")))
    assert "主语" in run("manage.py", "doctor", "--only", "disk")


def test_serve_opens_the_one_time_link_in_the_browser(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >"{opened}"\n')
    browser.chmod(0o755)
    with Installation(tmp_path / "home", BROWSER=str(browser)).serving("--open", "--no-worker") as server:
        assert until(lambda: opened.exists() and opened.read_text().strip()) == server.setup_url

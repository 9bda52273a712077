"""Downloads, against a hub of the test's own on the loopback interface and a stand-in for micromamba."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mcgnn import downloads
from mcgnn.core.errors import UserError

FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": bytes(3 << 20), "model.onnx": b"unneeded"}
MICROMAMBA = """#!/bin/sh
while [ "$1" != --prefix ]; do shift; done; prefix=$2
for last; do :; done; name=${last#spacy-model-}; name=${name%=*}
mkdir -p "$prefix/$name/$name-3.8.0"
[ -z "$BROKEN" ] || { echo "no route to the channel" >&2; exit 1; }
touch "$prefix/$name/$name-3.8.0/config.cfg"
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        listing = {"id": "test/encoder", "siblings": [{"rfilename": name} for name in FILES]}
        content = FILES.get(self.path.rsplit("/", 1)[-1], json.dumps(listing).encode())
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def python(hub, tmp_path):
    """Runs a program on a machine with empty caches."""
    (tmp_path / "micromamba").write_text(MICROMAMBA)
    (tmp_path / "micromamba").chmod(0o755)
    environment = {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "MCGNN_ENCODER": "test/encoder",
        "MCGNN_ALIGNER": "test/aligner",
    }

    def run(program, **more):
        command = [sys.executable, "-c", f"from mcgnn import cli, downloads\n{program}"]
        return subprocess.run(command, env=environment | more, capture_output=True, text=True, timeout=60, check=False)

    return run


def test_download_fetches_only_what_is_needed_and_only_once(python, hub):
    first = python("print(downloads.missing()); cli.main(['download']); print(downloads.missing())")
    lines = first.stdout.splitlines()
    assert (lines[0], lines[-1]) == ("['test/encoder', 'zh_core_web_sm', 'en_core_web_sm']", "[]")
    assert "model.safetensors, MB): 3 of 3" in first.stderr
    assert any("test/aligner" in path for path in hub.requests)
    assert not any("onnx" in path for path in hub.requests)
    hub.requests.clear()
    assert python("raise SystemExit(cli.main(['download']))", BROKEN="yes").returncode == 0
    assert hub.requests == []


def test_without_a_network_the_message_says_what_is_missing_and_how_to_supply_it(python, hub):
    result = python("raise SystemExit(cli.main(['download']))", HF_HUB_OFFLINE="1")
    assert result.returncode == 1
    assert result.stderr.startswith("mcgnn: The encoder test/encoder is not on this machine")
    assert "MCGNN_ENCODER" in result.stderr


def test_a_failed_parser_download_is_a_message_and_leaves_nothing_behind(python):
    result = python("cli.main(['download']); print(downloads.missing())", BROKEN="yes")
    assert "no route to the channel" in result.stderr
    assert "MCGNN_PARSERS" in result.stderr
    assert result.stdout == "['zh_core_web_sm', 'en_core_web_sm']\n"


def test_progress_can_cancel_a_download(python):
    result = python("downloads.encoder_path('test/encoder', lambda *now: 1 / 0)")
    assert result.stderr.splitlines()[-1].startswith("ZeroDivisionError")


@pytest.mark.parametrize("layout", ["zh_core_web_sm", "zh_core_web_sm/zh_core_web_sm-3.8.0", "zh_core_web_sm-3.8.0"])
def test_folders_of_ones_own_are_used_as_they_are(monkeypatch, tmp_path, encoder, layout):
    (tmp_path / layout).mkdir(parents=True)
    (tmp_path / layout / "config.cfg").touch()
    monkeypatch.setenv("MCGNN_PARSERS", str(tmp_path))
    monkeypatch.setenv("MCGNN_ENCODER", str(encoder))
    assert (downloads.parser_path("zh"), downloads.encoder_path(str(encoder))) == (tmp_path / layout, encoder)
    assert downloads.missing() == ["en_core_web_sm"]
    with pytest.raises(UserError, match="en_core_web_sm is not in"):
        downloads.parser_path("en")

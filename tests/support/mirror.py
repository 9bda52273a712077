"""A mirror of the hub and of conda-forge on loopback, with small models, and a computer with empty caches."""

import hashlib
import io
import json
import random
import tarfile
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import zstandard
from huggingface_hub import constants

from mcgnn.config import DEFAULT_ENCODER
from mcgnn.downloads import pins, sources, transfer

COMMIT = "a" * 40
WEIGHTS = random.Random(0).randbytes(5_000_000)
ENCODER = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": WEIGHTS}


def conda_package(name):
    tar, package = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.addfile(tarfile.TarInfo(f"site-packages/{name}/{name}-3.8.0/config.cfg"))
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr(f"pkg-{name}.tar.zst", zstandard.compress(tar.getvalue()))
    return package.getvalue()


PACKAGES = {f"{parser.name}.conda": conda_package(parser.name) for parser in pins.PARSERS.values()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.requests.append((self.path, self.headers))
        siblings = [{"rfilename": name} for name in [*ENCODER, "model.onnx"]]
        listing = json.dumps({"id": "test/encoder", "sha": "b" * 40, "siblings": siblings}).encode()
        content = mirror.files.get(self.path.rsplit("/", 1)[-1], listing)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if mirror.resumes else 0
        self.send_response(mirror.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(content) - start))
        self.send_header("Content-Type", mirror.content_type)
        self.end_headers()
        limit = mirror.drops.pop(0) if content is WEIGHTS and mirror.drops else None
        with suppress(ConnectionError):
            mirror.sent += self.wfile.write(content[start:][:limit])

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    """`drops` lists after how many bytes each next answer with the weights breaks off."""
    mirror = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    vars(mirror).update(files=ENCODER | PACKAGES, requests=[], drops=[], sent=0, resumes=True, status=None)
    mirror.content_type, mirror.url = "application/octet-stream", f"http://127.0.0.1:{mirror.server_port}"

    def pinned(name):
        return pins.File(name, len(mirror.files[name]), hashlib.sha256(mirror.files[name]).hexdigest())

    monkeypatch.setitem(pins.ENCODERS, DEFAULT_ENCODER, pins.Revision(COMMIT, tuple(map(pinned, ENCODER))))
    for side, parser in list(pins.PARSERS.items()):
        monkeypatch.setitem(pins.PARSERS, side, pins.Parser(parser.name, pinned(f"{parser.name}.conda")))
    for name in sources.NAMED:
        monkeypatch.setitem(sources.NAMED, name, sources.Sources(f"{mirror.url}/{name}", f"{mirror.url}/{name}"))
    for name in ("PAUSES", "PAUSES_AT_FIRST"):
        monkeypatch.setattr(transfer, name, (0, 0))
    threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield mirror
    finally:
        mirror.shutdown()
        mirror.server_close()


def use_computer(monkeypatch, folder):
    for name in ("MCGNN_ENCODER", "MCGNN_ALIGNER", "MCGNN_PARSERS", *sources.VARIABLES.values()):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "hub"))
    monkeypatch.setattr(sources, "cache_folder", lambda: folder / "mcgnn")

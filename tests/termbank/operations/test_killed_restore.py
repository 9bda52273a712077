"""`kill -9` at each stage of a restore, one after another on the same home."""

import os
import signal
import sys
import zipfile

from tests.support.processes import ROOT, Installation

BACKUP = ROOT / "tests" / "fixtures" / "0.1.0" / "backup.zip"  # an old one, so that migrations run both ways

# `termbank`, which dies just before the first statement that begins with the last of DIE_AT's parts, taken in turn.
DYING = """
import os, signal
from django.db.backends.signals import connection_created
from termbank.site.cli import main

ahead = os.environ["DIE_AT"].split("|")

def watch(execute, sql, *rest):
    if sql.startswith(ahead[0]) and ahead.pop(0) and not ahead:
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, *rest)

def on_connection(connection, **kwargs):
    connection.execute_wrappers.append(watch)

connection_created.connect(on_connection)
main()
"""
NOTE, LOAD = 'INSERT INTO "django_migrations"', 'DELETE FROM "termbank_pair"'
STAGES = ["|".join([NOTE] * 3), 'DELETE FROM "django_migrations"', f"{LOAD}|{NOTE}"]


def test_a_killed_restore_can_be_run_again(tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if os.environ.get("TEST_DATABASE_URL") else ""
    for stage in STAGES:
        dying = Installation(tmp_path, [sys.executable, "-c", DYING], DATABASE_URL=url, DIE_AT=stage)
        assert dying.run("restore", BACKUP, check=False).returncode == -signal.SIGKILL
    files, site = tmp_path / "files", Installation(tmp_path, DATABASE_URL=url)
    next(files.rglob("weights.safetensors")).write_bytes(b"half")  # as a kill while it is written leaves it

    assert "Restored. Corpora: 2; pairs: 71" in site.run("restore", BACKUP).stdout
    stored = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files.rglob("*") if path.is_file()}
    with zipfile.ZipFile(BACKUP) as archive:
        assert stored == {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}

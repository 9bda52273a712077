"""`termbank serve` and the other commands as real processes."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
import requests

from tests.support.corpora import PASSWORD
from tests.support.processes import ROOT, Installation
from tests.support.servers import TlsRedis, free_port, until

PUBLIC = "https://terms.example.org"


@pytest.fixture
def site(tmp_path):
    return Installation(tmp_path / "home")


def healthy(server):
    return until(lambda: requests.get(f"{server.url}/health/").json()["status"] == "ok")


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_printed_link_creates_the_administrator_once_and_ctrl_c_stops_everything(site):
    with site.serving() as server, requests.Session() as visitor:
        assert server.url.startswith("http://127.0.0.1:")
        welcome = visitor.get(server.url, allow_redirects=False)
        assert (welcome.status_code, "one-time link" in welcome.text) == (200, True)
        assert server.setup_url.split("/")[-2] not in welcome.text
        assert "default-src 'self'" in welcome.headers["Content-Security-Policy"]
        assert visitor.get(f"{server.url}/setup/{'0' * 40}/").status_code == 404
        form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
        assert requests.post(server.setup_url, form).status_code == 403
        visitor.post(server.setup_url, {**form, "csrfmiddlewaretoken": visitor.cookies["termbank_csrf"]})
        assert visitor.get(f"{server.url}/people/", allow_redirects=False).status_code == 200
        assert visitor.get(server.setup_url).status_code == 404
        healthy(server)
        assert site.run("doctor", "--strict", "--only", "workers", "scheduler").stdout.count("ok ") == 2
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert family
        for process in [*family, server.process]:  # as a terminal sends it
            process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert all(map(gone, family))


def test_a_worker_that_dies_is_replaced_and_none_outlives_a_killed_server(site):
    with site.serving() as server:
        parent = psutil.Process(server.process.pid)
        [first] = until(parent.children)
        first.kill()
        [second] = until(lambda: [child for child in parent.children() if child != first])
        server.process.kill()
        until(lambda: gone(second))


def test_a_second_web_process_answers_on_the_same_port_and_dies_with_the_first(site):
    with site.serving("--no-worker", "--processes", 2) as server:
        parent = psutil.Process(server.process.pid)
        [second] = until(parent.children)
        parent.suspend()
        try:
            assert requests.get(server.setup_url, timeout=120).status_code == 200
        finally:
            parent.kill()
        until(lambda: gone(second))
    assert "--processes is 1 or more" in site.run("serve", "--processes", 0, check=False).stderr


def test_with_redis_the_one_command_still_starts_every_part(tmp_path, postgres, redis_server):
    site = Installation(tmp_path, DATABASE_URL=postgres.new_database(), REDIS_URL=redis_server.url())
    with site.serving() as server:
        healthy(server)
        report = site.run("doctor", "--strict", "--only", "database", "broker", "workers", "scheduler").stdout
        assert "PostgreSQL" in report
        assert redis_server.password not in report
        redis_server.stop()
        assert requests.get(f"{server.url}/health/").json()["checks"]["broker"] == "failed"
        postgres.stop()
        try:
            assert requests.get(f"{server.url}/health/").status_code == 503
            done = site.run("doctor", "--only", "database", "broker", "workers", "disk", check=False)
        finally:
            postgres.start()
        assert (done.returncode, done.stderr) == (1, "termbank: needs attention: database, broker\n")
        assert requests.get(f"{server.url}/health/").status_code == 200


@pytest.mark.skipif(os.name != "posix", reason="sets the limit on open files with a shell")
def test_a_class_of_idle_browsers_keeps_nobody_waiting_even_where_few_files_may_be_open(site):
    site.command = ["sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *site.command]
    with site.serving("--no-worker") as server, ExitStack() as idle:
        for _ in range(600):
            idle.enter_context(socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))))
        assert requests.get(server.setup_url, timeout=60).status_code == 200


@pytest.mark.usefixtures("redis_server")  # which says when Redis is not installed
def test_redis_over_tls_needs_a_trusted_certificate_for_its_own_name(tmp_path):
    def report(url):
        return Installation(tmp_path, REDIS_URL=url).run("doctor", "--only", "broker", check=False).stdout

    with TlsRedis() as server:
        assert report(server.url()).startswith("ok")
        assert "self-signed certificate" in report(server.url().partition("?")[0])
    with TlsRedis("DNS:other.example.org") as server:
        assert "mismatch" in report(server.url())


def test_doctor_covers_every_part_of_a_new_home(site):
    lines = dict(line.split()[1::-1] for line in site.run("doctor").stdout.splitlines())
    assert {
        "database": "ok",
        "storage": "ok",
        "workers": "warning",
        "model": "warning",
        "device": "ok",
    }.items() <= lines.items()
    assert {"broker", "scheduler", "downloads", "disk"} < set(lines)


def test_a_port_in_use_is_a_message(site):
    with site.serving("--no-worker") as server:
        done = site.run("serve", "--port", server.url.rpartition(":")[2], check=False)
    assert (done.returncode, "Choose another" in done.stderr) == (1, True)


def test_each_home_has_a_secret_key_of_its_own_that_only_its_owner_reads(tmp_path):
    keys = [tmp_path / name / "secret-key" for name in "ab"]
    for key in keys:
        Installation(key.parent).run("help")
        assert key.stat().st_mode & 0o077 == 0
    assert keys[0].read_text() != keys[1].read_text()


def test_the_web_process_imports_no_model_library(site):
    script = """
import django, json, sys
django.setup()
import termbank.management.commands.serve
from django.urls import get_resolver
get_resolver().reverse_dict
print(json.dumps(list({"torch", "spacy", "transformers", "celery", "termbank.views.jobs"} & set(sys.modules))))
"""
    environment = {**site.environment, "DJANGO_SETTINGS_MODULE": "termbank.site.settings"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT)
    assert json.loads(printed) == ["termbank.views.jobs"]


@pytest.mark.parametrize(("proxy", "status"), [("", 200), ("127.0.0.2", 301)])
def test_behind_https_only_the_trusted_proxy_can_say_that_a_request_is_secure(tmp_path, proxy, status):
    site, port = Installation(tmp_path, TERMBANK_URL=PUBLIC, TERMBANK_PROXY=proxy), free_port()
    with site.running("serve", "--no-worker", "--port", port) as process:
        assert PUBLIC in process.stdout.readline()

        def get(path, **headers):
            headers = {"Host": "terms.example.org", **headers}
            return requests.get(f"http://127.0.0.1:{port}{path}", headers=headers, allow_redirects=False)

        assert get("/login/").headers["Location"] == f"{PUBLIC}/login/"
        assert get("/health/").status_code == 200
        assert get("/health/", Host="other.example.org").status_code == 400
        page = get("/login/", **{"X-Forwarded-Proto": "https"})
        assert page.status_code == status
        assert (
            ("Strict-Transport-Security" in page.headers)
            == ("Secure" in page.headers.get("Set-Cookie", ""))
            == (not proxy)
        )


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    done = Installation(tmp_path, TERMBANK_URL=PUBLIC).run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in done.stdout


@pytest.mark.parametrize(
    "setting",
    [{"TERMBANK_URL": "terms.example.org"}, {"REDIS_URL": "localhost"}, {"DATABASE_URL": "mysql://u:word@h/d"}],
)
def test_a_wrong_setting_is_named(tmp_path, setting):
    done = Installation(tmp_path, **setting).run("doctor", check=False)
    assert done.stderr.startswith(f"termbank: {next(iter(setting))} must")
    assert "word" not in done.stderr


def test_an_upgrade_copies_sqlite_first_and_a_downgrade_is_refused(site):
    def migrations(path):
        with closing(sqlite3.connect(path)) as database:
            return database.execute("SELECT count(*) FROM django_migrations WHERE app = 'sessions'").fetchone()[0]

    site.run("backup", site.home / "x.zip")
    site.run("migrate", "sessions", "zero")
    assert not (site.home / "backups").exists()
    done = site.run("doctor", "--only", "database")
    [copy] = (site.home / "backups").iterdir()
    assert os.fspath(copy) in done.stderr
    assert (migrations(copy), migrations(site.home / "termbank.sqlite3")) == (0, 1)
    with closing(sqlite3.connect(site.home / "termbank.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('termbank', '9999_later', '2030-01-01')"
        )
    assert "newer version" in site.run("backup", site.home / "x.zip", check=False).stderr

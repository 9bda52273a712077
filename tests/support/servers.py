"""Real PostgreSQL and Redis servers on loopback, each in a scratch folder.

As a command, it runs another command with TEST_DATABASE_URL naming a new PostgreSQL server:

    python -m tests.support.servers pytest -m database
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import redis


class NotInstalled(Exception):
    pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60, pause=0.05):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


class _Server:
    """Stopped and started again, it has the same address and folder."""

    kept_folder = None
    account = {}
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.folder = self.kept_folder or Path(tempfile.mkdtemp(prefix="termbank-server-"))
        self.port = free_port()
        self.password = secrets.token_hex(12)
        self.process = None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        if not self.kept_folder:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        log = self.folder / "server.log"
        with log.open("ab") as out:
            self.process = subprocess.Popen(self.command(), stdout=out, stderr=out, cwd=self.folder, **self.account)
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self, number=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(number or self.stop_signal)
            self.process.wait(60)


class Postgres(_Server):
    stop_signal = signal.SIGINT  # which does not wait for clients to leave

    def __init__(self, *, durable=False, folder=None):
        """Only a `durable` server waits for the disk, as one in real use does. Data in `folder` outlives it."""
        self.durable, self.kept_folder = durable, folder
        on_path = [Path(found).resolve() for found in [shutil.which("initdb")] if found]
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.programs = next((p.parent for p in on_path + debian if p.with_name("postgres").exists()), None)
        if self.programs is None:
            raise NotInstalled("PostgreSQL is not installed")
        if os.name == "posix" and os.geteuid() == 0:  # it refuses to run as root
            self.account = {"user": "nobody", "extra_groups": []}

    def prepare(self):
        if (self.folder / "data").exists():
            self.password = (self.folder / "password").read_text()
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "password").write_text(self.password)
        if self.account:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = ["-D", "data", "-U", "termbank", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8"]
        command = [self.programs / "initdb", *options, "--no-locale", "--no-sync"]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account)

    def command(self):
        speed = [] if self.durable else ["-F", "-c", "full_page_writes=off"]
        return [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *speed]

    def url(self, database="postgres"):
        return f"postgresql://termbank:{self.password}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        """The URL of an empty database."""
        name = f"termbank_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(_Server):
    """It keeps nothing on disk, so a restart loses every message."""

    def prepare(self):
        if not shutil.which("redis-server"):
            raise NotInstalled("Redis is not installed")

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", *self.ports(), "--requirepass", self.password, "--save", ""]

    def ports(self):
        return ["--port", str(self.port)]

    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url(), retry=None)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class TlsRedis(Redis):
    """Its certificate is signed by itself, for `name` alone."""

    def __init__(self, name="IP:127.0.0.1"):
        self.name = name

    def prepare(self):
        super().prepare()
        key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
        names = f"-subj /CN=test -addext subjectAltName={self.name}"
        command = f"openssl req -x509 {key} {names} -out certificate.pem".split()
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def ports(self):
        files = "--tls-cert-file certificate.pem --tls-key-file key.pem"
        return f"--port 0 --tls-port {self.port} --tls-auth-clients no {files}".split()

    def url(self):
        return f"{super().url().replace('redis', 'rediss', 1)}?ssl_ca_certs={self.folder / 'certificate.pem'}"

    def client(self):
        return redis.Redis.from_url(self.url(), retry=None, ssl_check_hostname=False)


def main(command):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Postgres() as server:
            return subprocess.run(command, env={**os.environ, "TEST_DATABASE_URL": server.new_database()}).returncode
    except NotInstalled as error:
        print(f"{error}, so this was not run: {' '.join(command)}", file=sys.stderr)
        return int(os.environ.get("CI") == "true")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)

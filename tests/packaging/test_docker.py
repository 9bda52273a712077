"""The files in docker/, checked without a Docker engine."""

import re
import shlex
import subprocess
import sys
from contextlib import ExitStack

import yaml

from tests.support.processes import ROOT, Installation
from tests.support.servers import free_port, until

SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
STEPS = [line.split() for line in (ROOT / "docker" / "Dockerfile").read_text().splitlines() if line[:1].isupper()]


def with_defaults(text, **variables):
    """The innermost first, as compose does."""
    filled = re.sub(r"\$\{(\w+):-([^{}]*)\}", lambda found: variables.get(found[1], found[2]), text)
    return text if filled == text else with_defaults(filled, **variables)


def test_the_image_copies_files_that_exist_and_does_not_run_as_root():
    allowed = (ROOT / "docker" / "Dockerfile.dockerignore").read_text().split()
    copied = [name for step in STEPS if step[0] == "COPY" and not step[1].startswith("--") for name in step[1:-1]]
    assert "termbank" in copied
    assert [name for name in copied if not (ROOT / name).exists() or f"!{name}" not in allowed] == []
    assert int([step[1] for step in STEPS if step[0] == "USER"][-1]) > 0


def test_no_secret_has_a_default_and_only_the_web_port_is_open_on_loopback():
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service.get("environment", {}).items()
        if "PASSWORD" in name
    ]
    assert secrets
    assert all(re.fullmatch(r"\$\{POSTGRES_PASSWORD:\?.*\}", value) for value in secrets)
    assert "POSTGRES_PASSWORD=\n" in (ROOT / "docker" / "env.example").read_text()
    ports = [with_defaults(port) for service in SERVICES.values() for port in service.get("ports", ())]
    assert ports == ["127.0.0.1:8000:8000"]


def test_every_setting_of_the_models_and_of_storage_is_passed_on_and_the_link_follows_the_port():
    source = "".join(
        path.read_text() for folder in ("mcgnn", "termbank/site") for path in (ROOT / folder).rglob("*.py")
    )
    read = set(re.findall(r'"((?:MCGNN|AWS|HF)_[A-Z0-9_]+|TERMBANK_FILES)"', source))
    offered = set(re.findall(r"^#?([A-Z_]+)=", (ROOT / "docker" / "env.example").read_text(), re.MULTILINE))
    environment = SERVICES["worker"]["environment"]
    assert {"HF_ENDPOINT", "MCGNN_ENCODER", "TERMBANK_FILES"} < read <= set(environment)
    assert offered <= {"COMPOSE_PROFILES", *environment, *re.findall(r"\$\{(\w+)", str(SERVICES))}
    assert with_defaults(environment["TERMBANK_URL"], TERMBANK_PORT="9000") == "http://127.0.0.1:9000"


def test_every_image_is_built_with_the_mirrors():
    declared = {step[1].partition("=")[0] for step in STEPS if step[0] == "ARG"}
    for service in SERVICES.values():
        if "build" in service:
            assert {"IMAGES", "PIP_INDEX_URL", "TERMBANK_TORCH_INDEX"} <= set(service["build"]["args"]) <= declared


def test_the_entry_commands_start_together_and_pass_their_health_checks(tmp_path, postgres, redis_server):
    """As plain processes on a new database, with loopback addresses in place of the containers'."""
    environment = {name: with_defaults(value) for name, value in SERVICES["web"]["environment"].items() if value}
    environment |= {
        "DATABASE_URL": postgres.new_database().replace(f":{postgres.password}", ""),
        "PGPASSWORD": postgres.password,
        "REDIS_URL": redis_server.url(),
    }
    site, port = Installation(tmp_path, **environment), str(free_port())
    programs = {"python": [sys.executable], "termbank": site.command}

    def local(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", port) for word in words]

    def passes(check):
        command = [*programs[check[1]], *local(check[2:])]
        return subprocess.run(command, env=site.environment, capture_output=True).returncode == 0

    ours = [service for service in SERVICES.values() if "build" in service]
    with ExitStack() as stack:
        commands = [local(shlex.split(with_defaults(service["command"]))) for service in ours]
        processes = [stack.enter_context(site.running(*command)) for command in commands]
        for service in ours:
            until(lambda service=service: passes(service["healthcheck"]["test"]), seconds=120, pause=1)
    assert [process.returncode for process in processes] == [0, 0, 0, 0]
    assert not any(passes(SERVICES[name]["healthcheck"]["test"]) for name in ("web", "worker"))

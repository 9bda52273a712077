"""scripts/launch.py, with stand-ins for the Pythons that it may meet. The real one is run by scripts/test."""

import json
import os
import runpy
import shutil
import site
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest

from tests.support.processes import ROOT

LAUNCH = runpy.run_path(str(ROOT / "scripts" / "launch.py"))
LINUX = {"version": "3.12", "usual": True, "system": "Linux", "machine": "x86_64", "libc": ["glibc", "2.36"]}
MAC = LINUX | {"system": "Darwin", "machine": "arm64", "macos": "14.1", "libc": ["", ""]}
WINDOWS = LINUX | {"system": "Windows", "machine": "amd64", "libc": ["", ""]}

PYTHON = """#!/bin/sh
echo "$*" | head -n 1 >>"$CALLS"
case "$*" in
-c*) echo '{facts}' ;;
"-m venv"*) rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
*--version) echo pip ;;
*+cpu*--index-url*) exit "${{CPU_INDEX_STATUS:-0}}" ;;
*+cpu) exit 1 ;;
*--editable*) echo "Downloading a wheel"; exit "${{PIP_STATUS:-0}}" ;;
esac
"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds of torch to choose from")


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        (LINUX | {"version": "3.15"}, "is Python 3.15"),
        (LINUX | {"version": "3.9"}, "is Python 3.9"),
        (LINUX | {"libc": ["glibc", "2.17"]}, "glibc 2.28"),
        (LINUX | {"libc": ["musl", "1.2"]}, "glibc 2.28"),
        (LINUX | {"machine": "armv7l"}, "armv7l"),
        (LINUX | {"usual": False}, "usual build"),
        (MAC | {"machine": "x86_64"}, "Intel Macs"),
        (MAC | {"macos": "13.6"}, "macOS 14"),
        (WINDOWS | {"machine": "arm64"}, "x64"),
        (WINDOWS | {"machine": "win32"}, "x64"),
    ],
)
def test_a_python_without_wheels_is_refused_by_its_cause(facts, cause):
    assert cause in LAUNCH["objection"](facts)


def test_the_supported_systems_and_this_python_are_accepted():
    supported = [LINUX, MAC, MAC | {"macos": "26.0"}, WINDOWS, LAUNCH["facts_of"]([sys.executable])]
    assert not any(map(LAUNCH["objection"], supported))


def test_on_windows_a_deep_checkout_gets_its_environment_in_a_short_folder(monkeypatch):
    folder_of = LAUNCH["environment_folder"]
    monkeypatch.setenv("HOME", "/Users/ada")
    monkeypatch.setitem(folder_of.__globals__, "WINDOWS", True)
    monkeypatch.setitem(folder_of.__globals__, "ROOT", PureWindowsPath(r"C:\termbank"))
    assert str(folder_of()) == r"C:\termbank\.venv"
    monkeypatch.setitem(folder_of.__globals__, "ROOT", PureWindowsPath("C:/Users/ada", *["My documents"] * 6))
    assert len(str(folder_of())) + LAUNCH["DEEPEST_FILE"] <= LAUNCH["LONGEST_PATH"]


def test_a_checkout_with_a_chinese_name_is_found_whatever_the_code_page(monkeypatch, tmp_path):
    pointer = tmp_path / "Lib" / "site-packages" / "_termbank.pth"
    pointer.parent.mkdir(parents=True)
    pointer.write_text("/张三/termbank", encoding="utf-8")
    monkeypatch.setitem(LAUNCH["spell_in_ascii"].__globals__, "ROOT", "/张三/termbank")
    monkeypatch.setattr(sys, "path", list(sys.path))
    LAUNCH["spell_in_ascii"](tmp_path)
    site.addsitedir(pointer.parent)
    assert (pointer.read_bytes().isascii(), sys.path[-1]) == (True, "/张三/termbank")


class Checkout:
    def __init__(self, folder):
        self.root, self.bin, self.log = folder / "my checkout", folder / "bin", folder / "calls"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.root)
        self.program(self.bin / "nvidia-smi", "#!/bin/sh\nexit 9")
        (self.bin / "python3").symlink_to(sys.executable)
        self.good = self.python(self.bin / "good")

    def program(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return str(path)

    def python(self, path, **facts):
        return self.program(path, PYTHON.format(facts=json.dumps(LINUX | {"base": str(path)} | facts)))

    def start(self, *arguments, **variables):
        self.log.write_text("")
        path = f"{self.bin}{os.pathsep}{os.defpath}"
        environment = {"PATH": path, "CALLS": str(self.log), "PYTHON": self.good, **variables}
        command = [self.root / "scripts" / "start", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        self.calls = self.log.read_text()
        return done


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_it_installs_once_in_sight_and_then_only_serves(checkout):
    assert "Downloading a wheel" in checkout.start().stderr
    assert checkout.start("--port", "1").returncode == 0
    assert "install" not in checkout.calls
    assert checkout.calls.endswith("serve --open --port 1\n")


def test_a_failed_installation_is_tried_again(checkout):
    assert "PIP_INDEX_URL" in checkout.start(PIP_STATUS="1").stderr
    assert "serve" not in checkout.calls
    checkout.start()
    assert "--editable" in checkout.calls


def test_a_python_that_does_not_suit_is_named_before_anything_is_installed(checkout):
    done = checkout.start(PYTHON=checkout.python(checkout.bin / "new", version="3.15"))
    assert (done.returncode, "is Python 3.15" in done.stderr) == (1, True)
    assert not (checkout.root / ".venv").exists()


@pytest.mark.parametrize("version", ["3.15", "3.11"])
def test_an_environment_on_a_bad_python_or_on_another_than_the_chosen_is_replaced(checkout, version):
    checkout.python(checkout.root / ".venv" / "bin" / "python", version=version)
    assert checkout.start().returncode == 0
    assert '"3.12"' in (checkout.root / ".venv" / "bin" / "python").read_text()


@on_linux
def test_without_an_nvidia_card_torch_comes_from_the_cpu_index(checkout):
    assert "3 GB" not in checkout.start(TERMBANK_TORCH_INDEX="file:///wheels").stderr
    assert checkout.calls.index("+cpu --index-url file:///wheels") < checkout.calls.index("--editable")


@on_linux
def test_the_large_torch_is_announced(checkout):
    assert "3 GB larger" in checkout.start(CPU_INDEX_STATUS="1", PIP_STATUS="1").stderr
    checkout.program(checkout.bin / "nvidia-smi", "#!/bin/sh\necho GPU 0: A card")
    assert "3 GB more" in checkout.start().stderr
    assert "+cpu" not in checkout.calls

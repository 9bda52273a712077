"""Termbank installed outside the checkout, with the dependencies that this environment already has."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from urllib.request import Request, urlopen

import pytest

from tests.support.processes import ROOT, Installation


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What git would commit of the working tree, so that a file which .gitignore drops is missed here too."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")[:-1]:
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=copy)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_commands_work_with_templates_and_static_files(source, repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    scripts = tmp_path / "env" / "bin"
    # A path line adds the libraries without running their own .pth files, one of which points at the checkout.
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", repository)
        [requirement] = (tmp_path / "dist").glob("*.whl")
    else:
        requirement = f"git+{repository.as_uri()}"
    run(
        scripts / "python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        requirement,
    )
    assert run(scripts / "python", "-c", "import termbank; print(termbank.__file__)").startswith(str(packages))

    assert "predict" in run(scripts / "mcgnn", "--help")
    installation = Installation(tmp_path / "home", [str(scripts / "termbank")])
    (tmp_path / "pairs.tsv").write_text("音位变体很多。\tThere are many allophones.\n", encoding="utf-8")
    installation.run("import_corpus", "pairs.tsv", "--corpus", "book")
    installation.run("export_corpus", "book", "--format", "bio", "--out", "book.bio")
    assert "allophones\tB-Pho\t1" in (tmp_path / "book.bio").read_text(encoding="utf-8")
    with installation.serving() as server:
        assert "one-time link" in urlopen(server.url).read().decode()
        assert "管理员" in urlopen(Request(server.url, headers={"Accept-Language": "zh-CN"})).read().decode()
        for path in (ROOT / "static").rglob("*.*"):
            assert urlopen(f"{server.url}/{path.relative_to(ROOT).as_posix()}").read() == path.read_bytes()

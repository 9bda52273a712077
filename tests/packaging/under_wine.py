"""The whole path on the Windows build, with the tiny encoder. scripts/wine prepares Wine and runs this."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import psutil
import requests

from tests.support.models import TINY, starter_pairs, tiny_environment
from tests.support.processes import ROOT
from tests.support.servers import until

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}  # Wine's Python needs them
SECONDS = 1800  # so that a job that hangs is a failure


class Windows:
    """A checkout and a home with spaces and Chinese in their paths."""

    def __init__(self, work):
        self.checkout = work / "my 术语库"
        for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)
        self.folder = Path(tempfile.mkdtemp(prefix="run 试 ", dir=work))
        tiny = tiny_environment(self.folder)
        settings = {"epochs": 1, "mixed_precision": True}  # one pass over the starter pairs, through the int8 runtime
        Path(tiny["MCGNN_CONFIG"]).write_text(json.dumps(TINY | settings))
        own = {"MCGNN_ALIGNER": tiny["MCGNN_ENCODER"], "TERMBANK_HOME": str(self.folder / "home")}
        self.environment = {**os.environ, **tiny, **own, "PYTHONPATH": "", "PIP_NO_COMPILE": "0"}  # 0 means: do not

    def start(self):
        command = ["wine", "cmd", "/c", r"scripts\start.cmd", "--port", "0", "--no-open"]
        return subprocess.Popen(
            command, cwd=self.checkout, env=self.environment, encoding="utf-8", errors="replace", **PIPES
        )

    def run(self, program, *arguments, **variables):
        print(f"> {program}", *arguments, flush=True)
        command = ["wine", self.checkout / ".venv" / "Scripts" / f"{program}.exe", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=self.environment | variables, timeout=SECONDS, **PIPES)
        print(output := done.stdout.decode(), flush=True)
        assert done.returncode == 0
        return output

    def pythons(self):
        home = self.environment["TERMBANK_HOME"]
        every = psutil.process_iter(["name", "environ"], ad_value={})
        return [
            one
            for one in every
            if one.info["name"] == "python.exe" and (one.info["environ"] or {}).get("TERMBANK_HOME") == home
        ]


def create_account(server):
    for line in server.stdout:
        print(line, end="", flush=True)
        assert "any key" not in line  # the pause after a failure
        if "/setup/" in line:
            link, visitor = line.strip(), requests.Session()
            visitor.get(link)
            form = {"username": "ada", "password1": "a long password", "password2": "a long password"}
            assert visitor.post(link, {**form, "csrfmiddlewaretoken": visitor.cookies["termbank_csrf"]}).ok
            return visitor, link.partition("/setup/")[0]
    sys.exit("The server did not start.")


def write_inputs(folder):
    pairs = starter_pairs()
    (folder / "书.txt").write_text("\n\n".join(pair.zh for pair in pairs[:40]), encoding="gb18030")
    (folder / "book.txt").write_text("\n\n".join(pair.en for pair in pairs[:40]), encoding="utf-8")
    (folder / "术语.csv").write_text("zh,en\n元音,vowel\n韵尾,coda\n", encoding="gb18030")
    workbook = openpyxl.Workbook()
    for row in [("zh", "en"), *((pair.zh, pair.en) for pair in pairs[40:80])]:
        workbook.active.append(row)
    workbook.save(folder / "表.xlsx")


def work_through(windows):
    """The commands hand their jobs to the server's worker."""
    run, folder = windows.run, windows.folder
    run("mcgnn", "download", "--pack", "models.pack")
    run("termbank", "import_corpus", "表.xlsx", "--corpus", "表")
    run("termbank", "import_corpus", "书.txt", "--translation", "book.txt", "--corpus", "书")
    run("termbank", "retrain")
    run("termbank", "preannotate", "书")
    run("termbank", "export_corpus", "书", "--format", "jsonl", "--out", "书.jsonl")
    pairs = [json.loads(line) for line in (folder / "书.jsonl").read_bytes().splitlines()]
    assert any(term["source"] == "model" for pair in pairs for term in pair["terms"])
    run("termbank", "export_candidates", "书", "--out", "terms.xlsx")
    assert openpyxl.load_workbook(folder / "terms.xlsx").active.max_row > 10
    run("termbank", "import_terms", "术语.csv")
    run("termbank", "check_terms", "书", "--out", "findings.xlsx")
    assert json.loads(run("mcgnn", "evaluate", "书.jsonl", "书.jsonl", "--json"))["pairs"]
    run("termbank", "doctor", "--strict")
    run("termbank", "backup", "backup.zip")
    assert any(name.endswith("weights.safetensors") for name in zipfile.ZipFile(folder / "backup.zip").namelist())


def main(work):
    windows = Windows(work)
    write_inputs(windows.folder)
    server = windows.start()
    visitor, url = create_account(server)
    until(lambda: visitor.get(f"{url}/health/").json()["status"] == "ok", seconds=SECONDS, pause=1)
    work_through(windows)
    assert visitor.get(f"{url}/models/").ok
    family = windows.pythons()
    assert family
    for process in family:  # Wine passes this on as Ctrl+C, which a console gives to all
        process.send_signal(signal.SIGINT)
    assert psutil.wait_procs(family, timeout=120)[1] == []
    print(server.communicate(timeout=120)[0])
    assert server.returncode == 0
    windows.run("termbank", "restore", "backup.zip", TERMBANK_HOME=str(windows.folder / "restored"))
    shutil.rmtree(windows.folder)
    print("The whole path ran under Wine.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

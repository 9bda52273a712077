"""Load an export into the real Label Studio, look at it in a browser, and import what Label Studio exports.

python -m benchmarks.files.prove_label_studio PATH/bin/label-studio [MORE.jsonl]
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.load import label_studio
from tests.support.processes import ROOT, Installation


def exported(ours: Installation, corpus: str, folder: Path) -> list[dict]:
    ours.run("export_corpus", corpus, "--format", "jsonl", "--out", folder / "out.jsonl")
    return [json.loads(line) for line in (folder / "out.jsonl").read_bytes().splitlines()]


def content(record: dict) -> tuple:
    """Label Studio has relations and no numbers for links."""
    links: dict[object, set] = {}
    for term in record["terms"]:
        span = tuple(term.get(key) for key in ("side", "start", "end", "text", "category", "no_equivalent"))
        links.setdefault(term["align_id"] or span, set()).add(span)
    return (
        record["id"],
        record["document"],
        record["zh"],
        record["en"],
        record["state"],
        set(map(frozenset, links.values())),
    )


def highlighted(reviewer: label_studio.Reviewer, port: int, tasks: list[int]) -> list[list[str]]:
    site = f"http://127.0.0.1:{port}"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()
        context.add_cookies([{"name": k, "value": v, "url": site} for k, v in reviewer.client.cookies.items()])
        # The page, and through /heidi-tips/ its server, would otherwise call other sites.
        context.route(lambda url: not url.startswith(site) or "/heidi-tips" in url, lambda route: route.abort())
        page, found = context.new_page(), []
        for task in tasks:
            page.goto(f"{site}/projects/{reviewer.project}/data?task={task}", timeout=120_000)
            page.wait_for_selector(".htx-highlight", timeout=120_000)
            page.wait_for_timeout(1000)
            found.append(page.locator(".htx-highlight").all_text_contents())
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("more", type=Path, nargs="*", help="labelled pairs to add to hard-text.jsonl")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours = Installation(folder / "home")
        ours.run("import_corpus", ROOT / "tests/inputs/hard-text.jsonl", *arguments.more, "--corpus", "a", "--reviewed")
        ours.run("import_corpus", ROOT / "tests/inputs/pairs-utf16-english-first.txt", "--corpus", "a")
        ours.run("export_corpus", "a", "--format", "label-studio", "--out", folder / "tasks.json")
        records = exported(ours, "a", folder)
        with label_studio.serving(arguments.program, folder / "label-studio") as [reviewer, *_others]:
            reviewer.create_project()
            reviewer.load(folder / "tasks.json", len(records))
            shown = [1, 2, 3, 4, len(records)]  # a rare character, IPA, wide spaces, and a prediction
            for task, texts in zip(shown, highlighted(reviewer, reviewer.client.link.port, shown), strict=True):
                assert texts == [term["text"] for term in records[task - 1]["terms"]], texts
                print("highlighted:", " | ".join(texts))
            address = f"/api/projects/{reviewer.project}/export?exportType=JSON"
            (folder / "back.json").write_bytes(reviewer.client.send("GET", address))
        ours.run("import_corpus", folder / "back.json", "--corpus", "b", "--reviewed")
        reviewed = [record for record in records if record["state"] == "reviewed"]
        assert list(map(content, exported(ours, "b", folder))) == list(map(content, reviewed))
        spans = sum(len(record["terms"]) for record in reviewed)
        print(f"{len(records)} tasks loaded; {len(reviewed)} came back reviewed, with {spans} spans and all links")


if __name__ == "__main__":
    main()

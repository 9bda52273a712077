"""From a chapter's two Word files to its glossary, findings and index, in Chromium, counting gestures.

    python -m benchmarks.deliver.walk DATA --out DIR

DATA holds chapter/zh.docx and en.docx. The editor is simulated. It goes through the first rows of the Terms page,
accepts a row whose headwords are a pair of the starter, of glossaries/grammar.tsv or of the model-labelled links in
linguistics/, and rejects any other. It takes each entry's first sentence as its definition, and gives each finding one
key. It respells no term and trims no definition, which a person would sometimes do.

DIR gets the three files and a screenshot of each step. Aligning the chapter needs the encoder.
"""

import argparse
import shutil
import tempfile
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from mcgnn.core import glossary, jsonl, starter
from mcgnn.text.languages import CHINESE, ENGLISH
from tests.support.processes import Installation
from tests.support.walking import Walk

EXTENSIONS = {"glossary": "docx", "findings": "xlsx", "index": "docx"}


def known_pairs(data: Path) -> set[tuple[str, str]]:
    listed = glossary.read((data / "glossaries" / "grammar.tsv").read_text(encoding="utf-8").splitlines())
    pairs = [pair for entry in (*starter.entries(), *listed) for pair in product(entry.zh, entry.en)]
    for name in ("train", "dev"):
        labelled = jsonl.read((data / "linguistics" / f"{name}.jsonl").read_bytes().splitlines())
        pairs += [(link.zh[0].text, link.en[0].text) for pair in labelled for link in pair.links]
    return {(CHINESE.key(zh), ENGLISH.key(en)) for zh, en in pairs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=150, help="of the Terms page")
    parser.add_argument("--files", type=Path, nargs="+", help="to import instead of the two Word files")
    parser.add_argument("--home", type=Path, help="a new folder, in which to keep the installation")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    known = known_pairs(given.data)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Installation(given.home or scratch).serving() as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        walk = Walk(page, lambda step: page.screenshot(path=given.out / f"{step}.png"))
        page.goto(server.setup_url)
        page.get_by_label("Username").fill("editor")
        for field in page.locator("input[type=password]").all():
            field.fill("only for this walk")
        page.get_by_role("button", name="Create and log in").click()

        walk.bring_in(given.files or [given.data / "chapter" / f"{side}.docx" for side in ("zh", "en")], "chapter")
        accepted = walk.choose_terms(lambda zh, en: (CHINESE.key(zh), ENGLISH.key(en)) in known, given.rows)
        walk.define(accepted)
        findings = walk.check()
        for name, content in walk.deliver().items():
            (given.out / f"{name}.{EXTENSIONS[name]}").write_bytes(content)
        entries = int(page.get_by_role("link", name="Entries:").text_content().split()[-1])
        page.get_by_role("link", name="Overview").click()
        page.screenshot(path=given.out / "steps.png")
    print(", ".join(f"{step} {count}" for step, count in walk.gestures.items()))
    print(f"{accepted} rows accepted, {findings} findings decided, {entries} entries delivered")
    print(f"{walk.gestures.total() / entries:.2f} gestures for each entry")


if __name__ == "__main__":
    main()

"""The Terms page on a large corpus: how fast it answers, and from Enter to the next row painted with its sentences.

python -m benchmarks.terms.page PAIRS.jsonl FOLDER

The pairs are repeated up to --pairs. FOLDER keeps the imported corpus for the next run.
"""

import argparse
import json
import shutil
import statistics
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.load import data
from benchmarks.load.ours import CORPUS, Site

_LOG_IN = f"""
from django.test import Client
from annotation.models.discovery import RankedTerm
from termbank.models import Corpus, User
user, _ = User.objects.get_or_create(username="editor", is_superuser=True)
(client := Client()).force_login(user)
result = Corpus.objects.get(name={CORPUS!r}).pk, client.cookies["termbank_session"].value, RankedTerm.objects.count()
"""

# From the key event's own time stamp to the first task after the frame that shows another row and its sentences.
_WATCH = """() => {
  window.times = [];
  addEventListener("keydown", (event) => {
    const page = document.getElementById("terms");
    const left = page.dataset.row;
    const frame = () => requestAnimationFrame(() => {
      if (page.dataset.row === left || page.querySelector(".occurrences[aria-busy=true]")) return frame();
      const channel = new MessageChannel();
      channel.port1.onmessage = () => times.push(performance.now() - event.timeStamp);
      channel.port2.postMessage(null);
    });
    frame();
  }, true);
}"""
_PAINTED = "async (count) => { while (times.length < count) await new Promise((done) => setTimeout(done, 20)) }"


def report(name: str, times: list[float]) -> None:
    print(f"{name}: p50 {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms")


def answers(page: Page, url: str) -> list[float]:
    times = []
    for _request in range(20):
        began = time.perf_counter()
        assert page.request.get(url).ok, url
        times.append(1000 * (time.perf_counter() - began))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=23_000)
    parser.add_argument("--presses", type=int, default=120)
    parser.add_argument("--pause", type=int, default=300, help="milliseconds between a paint and the next key")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    site = Site(options.folder / f"home-{options.pairs}")
    if not site.home.exists():
        plain = options.folder / "plain.jsonl"
        records = map(json.loads, options.source.read_text(encoding="utf-8").splitlines())
        plain.write_text("".join(json.dumps({**record, "terms": []}) + "\n" for record in records), encoding="utf-8")
        file = data.repeated(plain, options.folder / f"{options.pairs}.jsonl", options.pairs)
        site.run("import_corpus", file, "--corpus", CORPUS)
        site.run("export_candidates", CORPUS, "--out", options.folder / "terms.csv")  # it waits for the list
    corpus, session, ranked = site.evaluate(_LOG_IN)
    print(f"{options.pairs} pairs, {ranked} ranked term pairs")

    with site.serving(new=False) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 1440, "height": 900}, base_url=server.url)
        context.add_cookies([{"name": "termbank_session", "value": session, "url": server.url}])
        page = context.new_page()
        page.goto(f"/corpora/{corpus}/terms/")
        page.wait_for_selector(".term-row mark")
        page.evaluate(_WATCH)
        for press in range(options.presses):
            page.wait_for_timeout(options.pause)
            page.keyboard.press("Enter" if press % 4 else "x")
            page.evaluate(_PAINTED, press + 1)
        page.wait_for_selector('#saving[data-waiting="0"]')
        report("A decision to the next row painted", page.evaluate("times"))

        report("The page", answers(page, f"/corpora/{corpus}/terms/"))
        for query in ("", "?show=new", "?show=known", "?show=accepted", "?show=rejected", "?text=verb", "counts/"):
            report(f"terms/{query}", answers(page, f"/api/v1/corpora/{corpus}/terms/{query}"))


if __name__ == "__main__":
    main()

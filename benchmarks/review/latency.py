"""From Enter to the next pair painted, and the weight of the page's JavaScript.

python -m benchmarks.review.latency LABELLED.jsonl FOLDER

FOLDER keeps the imported corpus for the next run.
"""

import argparse
import gzip
import statistics
from pathlib import Path

from benchmarks.load import data
from benchmarks.load.ours import CORPUS, Site
from benchmarks.review.site import editor_on

# From the key event's own time stamp to the first task after the frame that shows another pair.
_WATCH = """() => {
  window.times = [];
  addEventListener("keydown", (event) => {
    const editor = document.getElementById("editor");
    const left = editor.dataset.pair;
    const frame = () => requestAnimationFrame(() => {
      if ([left, ""].includes(editor.dataset.pair)) return frame();
      const channel = new MessageChannel();
      channel.port1.onmessage = () => times.push(performance.now() - event.timeStamp);
      channel.port2.postMessage(null);
    });
    frame();
  }, true);
}"""
_SCRIPTS = (
    "() => performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => /\\.js$/.test(name))"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=data.SIZE)
    parser.add_argument("--presses", type=int, default=200)
    parser.add_argument("--pause", type=int, default=250, help="milliseconds between a paint and the next Enter")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    site = Site(options.folder / f"home-{options.pairs}")
    if not site.home.exists():
        file = data.repeated(options.source, options.folder / f"{options.pairs}.jsonl", options.pairs)
        site.run("import_corpus", file, "--corpus", CORPUS)
    with editor_on(site) as editor:
        page = editor.page
        page.evaluate(_WATCH)
        for press in range(options.presses):
            page.wait_for_timeout(options.pause)
            page.keyboard.press("Enter")
            page.evaluate(
                "async (count) => { while (times.length < count) await new Promise((r) => setTimeout(r, 50)) }",
                press + 1,
            )
        editor.saved()
        times = page.evaluate("times")
        scripts = [page.request.get(url).body() for url in page.evaluate(_SCRIPTS)]

    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"Enter to paint: p50 {statistics.median(times):.0f} ms, p95 {p95:.0f} ms, max {max(times):.0f} ms")
    compressed = sum(len(gzip.compress(script)) for script in scripts)
    print(
        f"JavaScript, {len(scripts)} files: {sum(map(len, scripts)) / 1000:.0f} kB, {compressed / 1000:.0f} kB gzipped"
    )


if __name__ == "__main__":
    main()

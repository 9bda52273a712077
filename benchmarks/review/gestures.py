"""Gestures that a scripted reviewer needs to turn what the editor shows into a file's labels.

python -m benchmarks.review.gestures REFERENCE.jsonl [--blind | --suggestions PREDICTED.jsonl]

The file's text is imported into an empty home, where the starter glossary suggests. `--suggestions` adds a model's
predictions for the same pairs; `--blind` hides every suggestion and proposal. A gesture is a drag, a click or a key
press. The script knows the answers and sees only the page; afterwards the export must equal the file.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.load.ours import CORPUS, Site
from benchmarks.review.site import editor_on
from benchmarks.review.unpainted import Unpainted
from mcgnn.core import jsonl
from mcgnn.core.pairs import Pair, Span, groups_of

_BLIND = """
from annotation.models import BlindPolicy
from termbank.models import Corpus
result = BlindPolicy.objects.create(corpus=Corpus.objects.get(), scope="all").pk
"""

Group = tuple[Span, ...]


def content(group: Group) -> set:
    return {(span.place, span.category) for span in group}


def touches(group: Group, other: Group) -> bool:
    return any(span.overlaps(each) for span in group for each in other)


class Reviewer:
    def __init__(self, editor: Unpainted) -> None:
        self.editor = editor
        self.gestures = 0
        self.missed: Counter[int] = Counter()  # one-to-one pairs with nothing suggested, by the gestures they took
        self.codes = editor.page.eval_on_selector_all(".palette button", "all => all.map((b) => b.dataset.category)")
        self.look()

    def look(self) -> None:
        marks = self.editor.marks()
        self.spans = [
            Span(
                m["side"],
                m["start"],
                m["end"],
                m["text"],
                m["category"],
                int(m["link"]) if m["link"].isdigit() else None,
            )
            for m in marks
        ]
        self.focus = next((span for span, mark in zip(self.spans, marks, strict=True) if mark["focus"]), None)

    def do(self, gesture, *arguments, **options) -> None:
        self.gestures += 1
        gesture(*arguments, **options)
        self.look()

    def review(self, pair: Pair) -> None:
        self.look()
        wanted = groups_of(pair.spans)
        unseen = [group for group in wanted if not touches(group, tuple(self.spans))]
        # A suggestion goes unless resizing can make it part of one wanted term pair.
        while bad := [g for g in groups_of(self.spans) if not any(all(touches((s,), w) for s in g) for w in wanted)]:
            self.reject(bad[0])
        for _round in range(3):
            for group in wanted:
                before = self.gestures
                self.build(group)
                if len(group) == 2 and group in unseen and not _round:
                    self.missed[self.gestures - before] += 1
            while extra := [group for group in groups_of(self.spans) if not touches(group, pair.spans)]:
                self.reject(extra[0])
            if sorted(map(sorted, map(content, groups_of(self.spans)))) == sorted(map(sorted, map(content, wanted))):
                break
        self.gestures += 1
        self.editor.accept()

    def reject(self, group: Group) -> None:
        rows = sorted(groups_of(self.spans), key=lambda each: (each[0].side != "zh", each[0].start))
        self.do(self.editor.reject_row, rows.index(group))

    def build(self, wanted: Group) -> None:
        for span in wanted:
            if not self.at(span):
                self.mark(span, wanted)
        if not all(map(self.at, wanted)):
            return
        first = wanted[0]
        for span in sorted(wanted[1:], key=lambda span: span.side == first.side):
            if self.at(span) not in self.group_of(first):
                self.choose(first)
                self.do(self.editor.click_at, span.side, span.start, holding="Shift")
        for stray in [span for span in self.group_of(first) if not touches((span,), wanted)]:
            if self.at(stray) not in self.group_of(first):
                continue
            if len(wanted) == 1:
                self.choose(first)
                self.do(self.editor.press, "u")
            else:
                self.choose(first)
                self.do(self.editor.click_at, stray.side, stray.start, holding="Shift")
        if self.at(first).category != first.category:
            self.choose(first, anywhere_in_group=True)
            self.do(self.editor.press, str(self.codes.index(first.category) + 1))

    def mark(self, span: Span, wanted: Group) -> None:
        begun = [each for each in wanted if self.at(each)]
        in_hand = self.focus and touches((self.focus,), wanted)
        if self.focus and not in_hand and self.focus.side != span.side:
            self.do(self.editor.press, "Escape")  # or the selection might become the counterpart of the last term
        # With one span on each side already right, a further one is added with Shift.
        adds = len({each.side for each in begun}) == 2 or any(each.side == span.side for each in begun)
        extend = adds and in_hand and self.focus.align_id and not touches((span,), tuple(self.spans))
        self.do(self.editor.drag, span.side, span.start, span.end, holding="Shift" if extend else None)
        made = next((each for each in self.spans if each.overlaps(span)), None)
        if made and made.place != span.place:  # a drag takes whole English words
            self.choose(made)
            for key in "]" * (span.start - made.start) + "," * (made.end - span.end):
                self.do(self.editor.press, key)

    def choose(self, span: Span, anywhere_in_group: bool = False) -> None:
        if self.focus not in (self.group_of(span) if anywhere_in_group else [self.at(span)]):
            self.do(self.editor.click_at, span.side, span.start)

    def at(self, span: Span) -> Span | None:
        return next((each for each in self.spans if each.place == span.place), None)

    def group_of(self, span: Span) -> Group:
        return next(group for group in groups_of(self.spans) if self.at(span) in group)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--blind", action="store_true")
    parser.add_argument("--suggestions", type=Path)
    parser.add_argument("--limit", type=int)
    options = parser.parse_args()
    pairs = list(jsonl.read(options.reference.read_bytes().splitlines()))[: options.limit]

    with tempfile.TemporaryDirectory() as folder:
        site, file = Site(Path(folder) / "home"), Path(folder) / "pairs.jsonl"
        offered = [replace(pair, spans=()) for pair in pairs]
        if options.suggestions:
            offered = list(jsonl.read(options.suggestions.read_bytes().splitlines()))[: options.limit]
        file.write_text("".join(jsonl.write(offered)), encoding="utf-8")
        site.run("import_corpus", file, "--corpus", CORPUS)
        if options.blind:
            site.evaluate(_BLIND)
        with editor_on(site) as editor:
            reviewer = Reviewer(Unpainted(editor.page))
            for pair in pairs:
                reviewer.review(pair)
        site.run("export_corpus", CORPUS, "--format", "jsonl", "--labels", "reviewed", "--out", file)
        saved = list(jsonl.read(file.read_bytes().splitlines()))

    def said(pair: Pair) -> list:
        return sorted(sorted(content(group)) for group in groups_of(pair.spans))

    wrong = [pair.id for pair, result in zip(pairs, saved, strict=True) if said(pair) != said(result)]
    links = sum(len(pair.links) for pair in pairs)
    theirs = 7 * links + len(pairs)
    print(
        f"{len(pairs)} pairs, {links} links: {reviewer.gestures} gestures, {reviewer.gestures / len(pairs):.2f} a pair"
    )
    print(f"At 7 a link and 1 a pair, Label Studio takes {theirs}; this is {reviewer.gestures / theirs:.3f} of that")
    print("Missed term pairs, by the gestures they took:", dict(sorted(reviewer.missed.items())))
    if wrong:
        raise SystemExit(f"These pairs differ from the reference: {wrong}")


if __name__ == "__main__":
    main()

"""How many of the cuts that people made between pairs the aligner finds, and how many of its own cross theirs.

python -m benchmarks.files.cuts all.en-zh.tmx --rows 141 1080
python -m benchmarks.files.cuts textbook-unlabelled.jsonl --rows 1000 1400 --academic 1

The pairs are joined into running text. A paragraph ends only where a pair does not end as a sentence does, as a heading
or an item of a list does not. A cut is a place in both texts. It crosses unless it is one of theirs or lies inside one
of their pairs on both sides.
"""

import argparse
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from django.conf import settings

settings.configure(USE_I18N=False)

from benchmarks.files import academic  # noqa: E402
from benchmarks.files.alignment import Remembering  # noqa: E402
from benchmarks.files.alignment_texts import one_sentence_pairs, squeezed  # noqa: E402
from mcgnn.alignment import texts  # noqa: E402
from mcgnn.core.paragraphs import Paragraph  # noqa: E402
from mcgnn.text.passages import passage_of, sentences_of  # noqa: E402
from termbank.formats.pairs import registry  # noqa: E402
from termbank.formats.pairs.base import Input  # noqa: E402

Cut = tuple[int, int]

_END = re.compile(r"[。！？.!?]\W*\Z")


def running(own: Sequence[str], gap: str, *, is_one_paragraph: bool) -> list[Paragraph]:
    text = "".join(side + (gap if is_one_paragraph or _END.search(side) else "\n") for side in own if side)
    return [Paragraph(line.strip()) for line in text.splitlines() if line.strip()]


def cuts_of(pairs: Sequence[tuple[str, str]]) -> list[Cut]:
    zh, en = (accumulate(map(len, own)) for own in zip(*map(squeezed, pairs), strict=True))
    return list(zip(zh, en, strict=True))


def crosses(cut: Cut, theirs: list[Cut]) -> bool:
    at = bisect_left(theirs, cut)
    before, after = theirs[at - 1] if at else (0, 0), theirs[at]
    return cut != after and not (before[0] < cut[0] < after[0] and before[1] < cut[1] < after[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--rows", type=int, nargs=2, default=[0, None], help="the first, from 0, and the end")
    parser.add_argument("--academic", type=int, metavar="SEED", help="add notes' numbers, citations and the like")
    arguments = parser.parse_args()
    if is_dressed := arguments.academic is not None:
        pairs = academic.dressed(one_sentence_pairs(arguments.pairs)[slice(*arguments.rows)], arguments.academic)
    else:
        with arguments.pairs.open("rb") as file:
            records = registry.FORMATS[registry.detect(arguments.pairs.name, file)].read(Input(file))
            pairs = [(pair.zh.strip(), pair.en.strip()) for pair in records][slice(*arguments.rows)]
    zh, en = (
        running(own, gap, is_one_paragraph=is_dressed)
        for own, gap in zip(zip(*pairs, strict=True), ("", " "), strict=True)
    )
    aligned = texts.align(sentences_of(zh, "zh"), sentences_of(en, "en"), Remembering())
    theirs = cuts_of(pairs)
    ours = cuts_of([(passage_of(pair.zh, "zh").text, passage_of(pair.en, "en").text) for pair in aligned])
    found, crossing = len(set(theirs) & set(ours)), sum(crosses(cut, theirs) for cut in ours)
    print(f"found {found / len(theirs):.1%} of {len(theirs)}; crossing {crossing / len(ours):.2%} of {len(ours)}")


if __name__ == "__main__":
    main()

"""How many of the prose pairs that a chapter gives as DOCX it also gives as EPUB, HTML and PDF.

python -m benchmarks.files.chapter FOLDER    which holds zh.docx, en.docx, zh.pdf and so on
"""

import argparse
from collections import Counter
from pathlib import Path

from django.conf import settings

settings.configure(USE_I18N=False)

from benchmarks.files.alignment import Remembering  # noqa: E402
from benchmarks.files.alignment_texts import squeezed  # noqa: E402
from mcgnn.alignment import texts  # noqa: E402
from mcgnn.core.pairs import SIDES, Pair  # noqa: E402
from mcgnn.core.paragraphs import ASIDES  # noqa: E402
from termbank.formats import books  # noqa: E402
from termbank.formats.books.pairs import pairs_of  # noqa: E402


def aligned(folder: Path, extension: str, embed: texts.Embed) -> list[Pair]:
    sentences = []
    for side in SIDES:
        with (path := folder / f"{side}.{extension}").open("rb") as file:
            sentences.append(books.sentences_of(books.read(path.name, file), side))
    return pairs_of("chapter", [(pair.zh, pair.en) for pair in texts.align(*sentences, embed)])


def prose(pairs: list[Pair]) -> Counter[tuple[str, str]]:
    """A pair counts only if both its sides are the same, white space aside."""
    return Counter(squeezed((p.zh, p.en)) for p in pairs if p.zh and p.en and p.extra.get("kind") not in ASIDES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, embed = parser.parse_args().folder, Remembering()
    found = {extension: aligned(folder, extension, embed) for extension in ("docx", "epub", "html", "pdf")}
    wanted = prose(found["docx"])
    for extension, pairs in found.items():
        kinds = dict(Counter(pair.extra.get("kind", "prose") for pair in pairs))
        print(f"{extension:5} {(prose(pairs) & wanted).total() / wanted.total():6.1%} of {wanted.total()}  {kinds}")


if __name__ == "__main__":
    main()

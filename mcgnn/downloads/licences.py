"""The notice that travels with a trained model, and with a pack."""

from collections.abc import Iterable

from mcgnn.downloads.pins import LICENCES, PARSERS

FILE = "LICENCES.txt"


def of_model(encoder: str) -> str:
    """`encoder` is empty for a model without one."""
    parts = []
    if encoder:
        parts.append(f"This model holds weights, changed by training, and the tokenizer of:\n{_lines([encoder])}")
    parsers = _lines(parser.name for parser in PARSERS.values())
    parts.append(f"It may use these parsers of spaCy's, by Explosion, which it does not hold:\n{parsers}")
    parts.append("It also holds words and terms from the texts that it was trained on.\n")
    return "\n".join(parts)


def of_pack(names: Iterable[str]) -> str:
    return f"This file holds unchanged copies of:\n{_lines(names)}"


def _lines(names: Iterable[str]) -> str:
    return "".join(f"  {name}: {_licence(name)}\n" for name in names)


def _licence(name: str) -> str:
    known = LICENCES.get(name)
    return f"{known}, https://spdx.org/licenses/{known}.html" if known else "under the licence that its makers give"

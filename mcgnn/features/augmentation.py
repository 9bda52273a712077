"""Puts other terms into a training pair, so that the network learns what a term looks like in general."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair, Span, in_order
from mcgnn.text.folding import singular

Term = tuple[str, str]
Stock = dict[tuple[str, bool], list[Term]]  # by category, and by whether the English is plural


def stock_of_links(pairs: Iterable[Pair]) -> Stock:
    return _stock(
        (link.zh[0].category, (link.zh[0].text, link.en[0].text)) for pair in pairs for link in pair.links if link.en
    )


def stock_of_glossary(glossary: Iterable[Entry]) -> Stock:
    return _stock(
        (entry.category, (entry.zh[0], entry.en[0]))
        for entry in glossary
        if entry.zh and entry.en and not entry.everyday
    )


def swap_terms(pair: Pair, stocks: Sequence[Stock], chance: random.Random) -> Pair:
    """Replace about half of the linked terms, on both sides and at every mention, with others of their category."""
    choices: dict[str, Term | None] = {}
    texts: dict[Span, str] = {}
    for link in pair.links:
        if link.zh and link.en:
            if (old := link.zh[0].text) not in choices:
                kind = (link.zh[0].category, _is_plural(link.en[0].text))
                offers = [stock[kind] for stock in stocks if kind in stock]
                choices[old] = chance.choice(chance.choice(offers)) if offers and chance.random() < 0.5 else None
            if term := choices[old]:
                texts.update({span: term[span.side == "en"] for span in link.spans})
    if not texts or pair.rejected:
        return pair
    sides, spans = [], []
    for side in SIDES:
        text, at = "", 0
        for span in in_order(pair.spans_on(side)):
            text += pair.text(side)[at : span.start]
            new = texts.get(span, span.text)
            spans.append(replace(span, start=len(text), end=len(text) + len(new), text=new))
            text += new
            at = span.end
        sides.append(text + pair.text(side)[at:])
    return Pair(sides[0], sides[1], tuple(spans), state=pair.state)


def _stock(terms: Iterable[tuple[str, Term]]) -> Stock:
    stock: Stock = defaultdict(list)
    for category, term in sorted(set(terms)):
        stock[category, _is_plural(term[1])].append(term)
    return dict(stock)


def _is_plural(term: str) -> bool:
    return any(singular(word) != word for word in term.lower().split()[-1:])

"""Markdown, by way of the HTML that it stands for."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from termbank.formats.books import html
from termbank.formats.books.blocks import Block
from termbank.formats.notes import Notes

TABLE_RULE = re.compile(r"[\r\n](?=[-: \t]*+\|)(?=[|: \t]*+-)[-|: \t]{3,}+(?:[\r\n]|\Z)")

_FRONT_MATTER = re.compile(r"\A---\s*\n(?:\w+:.*\n|[ -] .*\n)+---\s*\n")


def read(text: str, notes: Notes) -> Iterator[Block]:
    """Tags stay text, since <a> and <SUBJ> are how linguists write. Indented lines are no code: Chinese is indented."""
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("code")
    parser.use(footnote_plugin, inline=False)
    tokens = parser.parse(_FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text))
    for token in tokens:
        if token.type == "tr_open" and token.map:
            token.attrSet("data-line", token.map[0] + 1)
    page = re.sub("&lt;br ?/?&gt;", "<br>", parser.renderer.render(tokens, parser.options, {}))
    return html.read({"": html.parse(page)}, notes)

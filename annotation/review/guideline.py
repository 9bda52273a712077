"""The labelling guideline as HTML."""

from functools import cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from termbank import starter


@cache
def html(language: str) -> SafeString:
    """Without the title and the table of categories: the page lists the taxonomy as it is now."""
    name = "guideline.zh.md" if language.startswith("zh") else "guideline.md"
    lines = (starter.FOLDER.parent / name).read_text(encoding="utf-8").splitlines()
    return SafeString(MarkdownIt("js-default").render("\n".join(line for line in lines if line[:1] not in ("#", "|"))))

"""What a Word file's styles and automatic numbering say about a paragraph or a run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mcgnn.core.paragraphs import BIBLIOGRAPHY, CODE, EXAMPLE, FORMULA
from termbank.formats.markup import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_HEADING = re.compile(r"(?:heading|标题) ?(\d)|title")
_KINDS = {
    BIBLIOGRAPHY: re.compile("bibliography|references?$|reference list|参考文献|书目"),
    CODE: re.compile(r"\bcode\b|sourcecode|preformatted|代码"),
    EXAMPLE: re.compile(r"example|\bgloss\b|interlinear|_imt$|例句"),
    FORMULA: re.compile("equation|formula|公式"),
}


def value(element: Element | None, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val", "")


class Styles:
    def __init__(self, styles: Element | None) -> None:
        own = {style.get(f"{W}styleId"): style for style in (() if styles is None else styles.iter(f"{W}style"))}
        self._lineages: dict[str | None, list[Element]] = {}
        for name, style in own.items():
            lineage = self._lineages[name] = [style]
            while len(lineage) < 20 and (base := value(lineage[-1], "basedOn")) and base in own:
                lineage.append(own[base])

    def name(self, paragraph: Element) -> str:
        return next((value(style, "name") or "" for style in self._of(paragraph, "pPr", "pStyle")), "").lower()

    def setting(self, paragraph: Element, *path: str) -> str | None:
        """The paragraph's own, or else its style's."""
        found = (value(each, "pPr", *path) for each in (paragraph, *self._of(paragraph, "pPr", "pStyle")))
        return next((each for each in found if each is not None), None)

    def level(self, paragraph: Element) -> int:
        """1 for the highest headings, and 0 for body text."""
        if named := _HEADING.fullmatch(self.name(paragraph)):
            return int(named[1] or 1)
        outline = self.setting(paragraph, "outlineLvl") or "9"
        return int(outline) + 1 if outline in tuple("012345678") else 0

    def kind(self, paragraph: Element) -> str:
        name = self.name(paragraph)
        return next((kind for kind, pattern in _KINDS.items() if pattern.search(name)), "")

    def hides(self, paragraph: Element) -> bool:
        return any(_is_on(value(style, "rPr", "vanish")) for style in self._of(paragraph, "pPr", "pStyle"))

    def switched_on(self, run: Element) -> dict[str, bool]:
        """Each property of a run, such as "b" for bold, from its own formatting or its character style."""
        holders = (*reversed(list(self._of(run, "rPr", "rStyle"))), run)
        settings = (setting for holder in holders for setting in holder.iterfind(f"{W}rPr/*"))
        return {str(setting.tag).removeprefix(W): _is_on(setting.get(f"{W}val", "")) for setting in settings}

    def _of(self, element: Element, *path: str) -> Iterator[Element]:
        name = value(element, *path)
        return iter(self._lineages.get(name, ()) if name else ())


class Numbering:
    """Counts paragraphs as Word does, to give the labels that it prints: 7.1, 第7章, (12). All numerals are digits."""

    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str | None, Element] = {}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._restarts: dict[str | None, dict[int, int]] = {}
        if numbering is not None:
            abstract = {each.get(f"{W}abstractNumId"): each for each in numbering.iterfind(f"{W}abstractNum")}
            for each in numbering.iterfind(f"{W}num"):
                if (found := abstract.get(value(each, "abstractNumId"))) is not None:
                    self._lists[each.get(f"{W}numId")] = found
                    self._restarts[each.get(f"{W}numId")] = {
                        _number(override.get(f"{W}ilvl")): _number(start) - 1
                        for override in each.iterfind(f"{W}lvlOverride")
                        if (start := value(override, "startOverride"))
                    }

    def label(self, paragraph: Element) -> str:
        """Call it once for each paragraph, in order."""
        name = self._styles.setting(paragraph, "numPr", "numId")
        if name is None or name not in self._lists:
            return ""
        levels = {_number(each.get(f"{W}ilvl")): each for each in self._lists[name].iterfind(f"{W}lvl")}
        depth = _number(self._styles.setting(paragraph, "numPr", "ilvl"))
        counts = self._counts[self._lists[name]]
        counts.update(self._restarts.pop(name, {}))
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        counts[depth] = counts.get(depth, _number(value(levels.get(depth), "start")) - 1) + 1

        def numeral(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            count = counts.get(at, _number(value(levels.get(at), "start")))
            return chr(97 + (count - 1) % 26) if "Letter" in (value(levels.get(at), "numFmt") or "") else str(count)

        pattern = value(levels.get(depth), "lvlText") or ""
        return re.sub(r"%(\d)", numeral, pattern[:100]) if "%" in pattern else ""


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else 0


def _is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")

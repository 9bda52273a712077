"""Word's equations, as one line of text."""

from termbank.formats import markup
from termbank.formats.markup import Element

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_BETWEEN = {"f": "/", "mr": " ", "m": "; ", "eqArr": "; ", "func": " ", "oMathPara": " "}


def text_of(element: Element) -> str:
    """Subscripts and superscripts follow their base, as they do in the text around."""
    name = markup.name_of(element)
    if name == "t":
        return element.text or ""
    parts = [text_of(child) for child in element if not markup.name_of(child).endswith("Pr")]
    if name == "d":
        between = _sign(element, "sepChr", "|")
        return _sign(element, "begChr", "(") + between.join(parts) + _sign(element, "endChr", ")")
    if name == "f":
        parts = [part if part.isalnum() else f"({part})" for part in parts]
    text = _BETWEEN.get(name, "").join(parts)
    if name in ("acc", "bar"):
        return text + _sign(element, "chr", "\u0302" if name == "acc" else "\u0304")
    return {"rad": "√", "nary": _sign(element, "chr", "∫")}.get(name, "") + text


def _sign(element: Element, name: str, usual: str) -> str:
    found = element.find(f"{M}{markup.name_of(element)}Pr/{M}{name}")
    return usual if found is None else found.get(f"{M}val", "")

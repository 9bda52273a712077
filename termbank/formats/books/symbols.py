"""The fonts whose letters are drawn as other signs: in Symbol, q is θ."""

_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
# Those that Word's AutoCorrect types for --> and <=>, and the hand and ticks of tableaux.
_WINGDINGS = {0x20: " ", 0x45: "☜☞", 0x4A: "☺😐☹💣☠", 0xDF: "←→↑↓↖↗↙↘←→↑↓", 0xEF: "⇦⇨⇧⇩⇔⇕", 0xFB: "✗✓☒☑"}
_FONTS = {
    name: {
        private + first + at: sign
        for first, signs in ranges.items()
        for at, sign in enumerate(signs)
        for private in (0, 0xF000)
    }
    for name, ranges in (("symbol", _SYMBOL), ("wingdings", _WINGDINGS))
}


def as_drawn(text: str, font: str) -> str:
    signs = _FONTS.get(font.lower())
    return text.translate(signs) if signs else text

"""Fuzz the readers with atheris. Any file must give valid pairs, concepts, or an `InputError`.

    pip install atheris
    python -m benchmarks.files.fuzz SCRATCH_FOLDER -max_total_time=120

The folder is seeded with a file in each format. A failing input is saved in it; keep each as a test.
"""

import io
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import atheris
from django.conf import settings

settings.configure(USE_I18N=False)

with atheris.instrument_imports(include=["termbank", "mcgnn"]):
    from mcgnn.core import jsonl
    from mcgnn.core.errors import InputError
    from mcgnn.core.pairs import SIDES, State
    from mcgnn.core.validation import validate
    from termbank.formats import books
    from termbank.formats.notes import Notes
    from termbank.formats.pairs import registry
    from termbank.formats.pairs.base import Input
    from termbank.formats.terms import reading
    from termbank.formats.terms.entries import Reading

from tests.support import documents as make  # noqa: E402

INPUTS = Path(__file__).parents[2] / "tests" / "inputs"
NAMES = ["a.txt", "a.csv", "a.md", "a.json", "a.xlf", "a.bio", "a.html", "a.po"]
TEXTS = [
    '<xliff srcLang="zh" trgLang="en"><file><unit><segment><source>天<cp hex="7"/><pc>地</pc></source>'
    '<target xml:space="preserve">sky<ph/></target></segment></unit></file></xliff>',
    '<xliff><file source-language="en" target-language="zh"><trans-unit translate="yes"><source>a</source><seg-source>'
    '<mrk mtype="seg" mid="1">a</mrk></seg-source><target><mrk mtype="seg" mid="1">天</mrk></target></trans-unit>'
    "</file></xliff>",
    '{"text": "𠮷语<sep>a word", "label": [[0, 2, "Syn"]]}\n{"text": "天\\nsky", "label": ["x"]}',
    '题\n\nsep=;\n中文;English\n天;"sky; ""up"""\n',
    "# 第一章\n\n他说：“走。”（1）a. 好。\nSee e.g. Li et al. (2001). It is.\n\n|a|b|\n|-|-|\n|天|sky|\n",
    "---\ntitle: a\n---\n\n## 1.1 Tone\n\nA *tone*[^1] is pitch.\n\n    (1) ma⁵⁵\n\n```\ncode\n```\n\n[^1]: See Li.\n",
    'msgid ""\nmsgstr "Language: zh_CN\\n"\n\n#, fuzzy\nmsgctxt "a"\nmsgid "sky"\nmsgstr "天"\n\n'
    'msgid "tone"\nmsgid_plural "tones"\nmsgstr[0] "声调"\n',
    "音位phoneme\n1. 声调 tone：音高。\n- **X-bar theory** (X 杠理论)\n",
]
PAGE = (
    '<h1>1 Tone</h1><p>A <i>tone</i><a epub:type="noteref" href="#n1"><sup>1</sup></a> is <ruby>调<rt>diào</rt></ruby>.'
    '<span epub:type="pagebreak" title="4"/><math><msub><mi>x</mi><mn>1</mn></msub></math></p><pre>a</pre>'
    '<table><tr><td rowspan="2">天</td><td colspan="2">sky</td></tr><tr><td hidden="">heaven</td></tr></table>'
    '<ol start="3"><li>(1) a. 好</li></ol><aside epub:type="footnote" id="n1"><p>1 See Li.</p></aside>'
)
SHEET = [
    make.line("Tone 7", 20),
    make.line("1.1 Vowels", 50, size=14),
    make.line("A _vowel_ is a sound that is made with no conso-", 80),
    make.line("nant in it.^1^ It is open.", 92),
    make.line("元音是开放的。", 120),
    make.line("^1^ See Li.", 450, size=8),
]


def archives() -> list[tuple[dict[str, bytes], str]]:
    """Each with the member that is mutated, since a change to the packed bytes only breaks a checksum."""
    registry.WRITERS["xlsx"].write(samples()[:1], workbook := io.BytesIO(), Notes())
    call = '<w:r><w:footnoteReference w:id="1"/><w:sym w:font="Symbol" w:char="F071"/></w:r>'
    word = make.docx(
        make.paragraph("音系", properties='<w:outlineLvl w:val="0"/>'),
        make.paragraph("天。Sky.", call, make.field('XE "tone"'), "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"),
        footnotes=f'<w:footnote w:id="1">{make.paragraph("See Li.")}</w:footnote>',
    )
    table = make.docx(make.table(["中文", "English"], ["音位", "phoneme"], ["声调", "tone"]))
    cells = make.ods_cell("语素", 'table:number-rows-spanned="2"') + make.ods_cell("morpheme")
    ods = make.ods(make.ods_row(cells, 'table:number-rows-repeated="2"'))
    mutated = [
        (workbook.getvalue(), "xl/worksheets/sheet1.xml"),
        (word, "word/document.xml"),
        (word, "word/footnotes.xml"),
        (table, "word/document.xml"),
        (ods, "content.xml"),
        (make.epub(PAGE), "OPS/text/c0.xhtml"),
        (make.epub(PAGE), "OPS/book.opf"),
    ]
    opened = ((zipfile.ZipFile(io.BytesIO(content)), member) for content, member in mutated)
    return [({name: archive.read(name) for name in archive.namelist()}, member) for archive, member in opened]


def samples() -> list:
    pairs = jsonl.read((INPUTS / "hard-text.jsonl").read_bytes().splitlines())
    return [replace(pair, state=State.REVIEWED) for pair in pairs][1:3]


def seeds() -> list[bytes]:
    files = [text.encode() for text in (*TEXTS, f"<html>{PAGE}")] + [make.pdf(SHEET, SHEET)]
    files += [path.read_bytes() for path in INPUTS.rglob("*.*") if path.stat().st_size < 6000]
    for writer in registry.WRITERS.values():
        writer.write(samples(), out := io.BytesIO(), Notes())
        files.append(out.getvalue())
    inside = [bytes([len(NAMES) + number]) + members[member] for number, (members, member) in enumerate(ARCHIVES)]
    return [b"\0" + content for content in files] + inside


def squeezed(paragraphs: list) -> str:
    return "".join("".join(paragraph.text for paragraph in paragraphs).split())


def read(data: bytes) -> None:
    """The first byte chooses the file's name, or the archive that the rest is put into."""
    choice, file = data[0] % (len(NAMES) + len(ARCHIVES)) if data else 0, io.BytesIO(data[1:])
    name = NAMES[choice % len(NAMES)]
    if choice >= len(NAMES):
        members, member = ARCHIVES[choice - len(NAMES)]
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for path, content in {**members, member: data[1:]}.items():
                archive.writestr(path, content)
    with suppress(InputError):
        if (kind := registry.detect(name, file)) == registry.BOOK:
            paragraphs = books.read(name, file)
            for side in SIDES:
                sentences = books.sentences_of(paragraphs, side)
                assert squeezed(sentences) == squeezed(paragraphs)
        else:
            for pair in registry.FORMATS[kind].read(Input(file)):
                validate(pair)
    with suppress(InputError):
        list(reading.read(file, Reading()))


if __name__ == "__main__":
    ARCHIVES = archives()
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(seed)
    atheris.Setup([*sys.argv, f"-artifact_prefix={folder}/", "-timeout=20"], read)
    atheris.Fuzz()

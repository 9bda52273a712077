"""Fuzz the readers with atheris. Any file must give valid pairs or an `InputError`.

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
import docx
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

INPUTS = Path(__file__).parents[2] / "tests" / "inputs"
NAMES = ["a.txt", "a.csv", "a.md", "a.json", "a.xlf", "a.bio"]
TEXTS = [
    '<xliff srcLang="zh" trgLang="en"><file><unit><segment><source>天<cp hex="7"/><pc>地</pc></source>'
    '<target xml:space="preserve">sky<ph/></target></segment></unit></file></xliff>',
    '<xliff><file source-language="en" target-language="zh"><trans-unit translate="yes"><source>a</source><seg-source>'
    '<mrk mtype="seg" mid="1">a</mrk></seg-source><target><mrk mtype="seg" mid="1">天</mrk></target></trans-unit>'
    "</file></xliff>",
    '{"text": "𠮷语<sep>a word", "label": [[0, 2, "Syn"]]}\n{"text": "天\\nsky", "label": ["x"]}',
    '题\n\nsep=;\n中文;English\n天;"sky; ""up"""\n',
    "# 第一章\n\n他说：“走。”（1）a. 好。\nSee e.g. Li et al. (2001). It is.\n\n|a|b|\n|-|-|\n|天|sky|\n",
]


def office_files() -> list[tuple[dict[str, bytes], str]]:
    """Each with the member that is mutated, since a change to the packed bytes only breaks a checksum."""
    workbook, document = io.BytesIO(), io.BytesIO()
    registry.WRITERS["xlsx"].write(samples()[:1], workbook, Notes())
    text = docx.Document()
    text.add_heading("音系")
    text.add_paragraph("天。\nSky.")
    text.save(document)
    archives = [
        (zipfile.ZipFile(workbook), "xl/worksheets/sheet1.xml"),
        (zipfile.ZipFile(document), "word/document.xml"),
    ]
    small = {"word/styles.xml": b'<styles xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>'}
    return [
        (
            {name: small.get(name, b"" if "Effects" in name else archive.read(name)) for name in archive.namelist()},
            member,
        )
        for archive, member in archives
    ]


def samples() -> list:
    pairs = jsonl.read((INPUTS / "hard-text.jsonl").read_bytes().splitlines())
    return [replace(pair, state=State.REVIEWED) for pair in pairs][1:3]


def seeds() -> list[bytes]:
    files = [text.encode() for text in TEXTS] + [path.read_bytes()[:1000] for path in INPUTS.iterdir()]
    for writer in registry.WRITERS.values():
        writer.write(samples(), out := io.BytesIO(), Notes())
        files.append(out.getvalue())
    inside = [bytes([len(NAMES) + number]) + members[member] for number, (members, member) in enumerate(OFFICE)]
    return [b"\0" + content for content in files] + inside


def squeezed(paragraphs: list) -> str:
    return "".join("".join(paragraph.text for paragraph in paragraphs).split())


def read(data: bytes) -> None:
    """The first byte chooses the file's name, or the archive that the rest is put into."""
    choice, file = data[0] % (len(NAMES) + len(OFFICE)) if data else 0, io.BytesIO(data[1:])
    name = NAMES[choice % len(NAMES)]
    if choice >= len(NAMES):
        members, member = OFFICE[choice - len(NAMES)]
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


if __name__ == "__main__":
    OFFICE = office_files()
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(seed)
    atheris.Setup([*sys.argv, f"-artifact_prefix={folder}/", "-timeout=20"], read)
    atheris.Fuzz()

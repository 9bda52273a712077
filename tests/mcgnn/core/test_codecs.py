import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcgnn.core import bio, jsonl
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Pair, Span, from_groups
from mcgnn.core.units import units_of
from mcgnn.text.folding import english_key

INPUTS = Path(__file__).parents[2] / "inputs"
HARD = list(jsonl.read((INPUTS / "hard-text.jsonl").read_bytes().splitlines()))
TABLE_2 = (INPUTS / "table2.bio").read_text(encoding="utf-8")


def through_bio(pairs):
    return list(bio.read("".join(bio.write(pairs)).split("\n")))


def through_jsonl(pairs):
    return list(jsonl.read(line.encode() for line in jsonl.write(pairs)))


@st.composite
def pairs(draw):
    alphabet = st.sampled_from([*"主语𠮷ab1-#<>\"'. \t\r\n\u3000\xa0\u0301\u2028\ufe00\x01", "<sep>", "<U+0020>"])
    texts = {side: "".join(draw(st.lists(alphabet, max_size=12))) for side in SIDES}
    groups = {}
    for side, text in texts.items():
        cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False):
            if text[start:end].strip():
                group = draw(st.integers(0, 2))
                span = Span(side, start, end, text[start:end], "Syn", no_equivalent=group == 0)
                groups.setdefault(group or span.place, []).append(span)
    return Pair(**texts, spans=from_groups(groups.values()), id=draw(st.sampled_from(["", "a\tb", "#1"])))


@pytest.mark.parametrize("through", [through_bio, through_jsonl])
class TestRoundTrip:
    def test_hard_text_is_kept_exactly(self, through):
        assert through(HARD) == HARD

    @given(st.lists(pairs(), max_size=3))
    @settings(derandomize=True, max_examples=200, deadline=None)
    def test_any_pairs_are_kept_exactly(self, through, originals):
        assert through(originals) == originals


def test_the_papers_table_reads_as_its_example():
    [pair] = bio.read(TABLE_2.splitlines())
    assert (pair.zh, pair.en, pair.spans) == (HARD[0].zh, HARD[0].en, HARD[0].spans)


def test_bio_writes_chinese_by_character_and_english_by_word():
    rows = [line for line in "".join(bio.write(HARD[:1])).splitlines() if "\t" in line]
    assert rows == TABLE_2.strip().splitlines()


@pytest.mark.parametrize(
    "typed",
    [
        TABLE_2.replace("\t", " "),
        TABLE_2.replace("\n", "\t\r\n"),
        "\n\nSequence\tLabel\tAlign_id\n" + TABLE_2 + "\n\n",
        TABLE_2.replace("<sep>\tO", "<SEP>").replace("\tO", "\to"),
        TABLE_2.replace("I-Syn\t1", "I-Syn"),
    ],
)
def test_bio_as_people_type_it_reads_the_same(typed):
    assert list(bio.read(typed.split("\n"))) == list(bio.read(TABLE_2.split("\n")))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("主\tB-Syn", "主\tI-Syn", 3, "does not continue"),
        ("语\tI-Syn\t1", "语\tI-Syn\t2", 4, "changes inside"),
        ("subject\tB-Syn\t1", "subject\tB-Syn\t2", 1, "no span on the en side"),
        ("的\tO", "的\tX", 5, "expected a unit"),
        ("<sep>\tO\n", "", 1, "no <sep>"),
        ("理\tO", '# zh = "误解"\n理\tO', 2, "differs from the text"),
    ],
)
def test_impossible_bio_names_line_and_cause(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        list(bio.read(TABLE_2.replace(old, new, 1).split("\n")))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end": 99}, "out of range"),
        ({"start": -1}, "out of range"),
        ({"start": 4, "end": 2}, "reversed"),
        ({"end": 2}, "empty"),
        ({"text": "谓语"}, "differs"),
        ({"side": "en", "start": 31, "end": 34, "text": "sub"}, "overlaps"),
        ({"align_id": 2}, "no span on the"),
        ({"start": "2"}, "whole number"),
        ({"side": "fr"}, "side"),
        ({"no_equivalent": True}, "both linked"),
    ],
)
def test_impossible_jsonl_names_line_and_cause(change, cause):
    record = jsonl.record_of(HARD[0])
    record["terms"][0].update(change)
    with pytest.raises(InputError, match=cause) as caught:
        list(jsonl.read([b"\n", json.dumps(record).encode()]))
    assert caught.value.line == 2


@pytest.mark.parametrize(
    "line",
    [
        b"{",
        b"[" * 100_000,
        b"[]",
        b'{"zh": "a"}',
        b'{"zh": "\\u0000", "en": ""}',
        b'{"zh": "\\ud800", "en": ""}',
        b"\xff",
    ],
    ids=range(7),
)
def test_broken_jsonl_is_a_message(line):
    with pytest.raises(InputError, match="line 1"):
        list(jsonl.read([line]))


def test_numeric_ids_and_unknown_keys_survive():
    record = {"id": 7, "zh": "字", "en": "character", "terms": [], "page": [3]}
    assert jsonl.record_of(jsonl.pair_from(record)) == record


def test_a_mark_stays_with_its_base():
    assert [unit.text for unit in units_of("nu\u0308\u030c 读", "zh")] == ["n", "u\u0308\u030c", "读"]
    assert [unit.text for unit in units_of("nu\u0308\u030c, 吉字", "en")] == ["nu\u0308\u030c", ",", "吉", "字"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Morphemes", "morpheme", True),
        ("noun-phrases", "noun  phrase", True),
        ("parts of speech", "part of speech", True),
        ("affixes", "affix", True),
        ("dependencies", "dependency", True),
        ("clauses", "clause", True),
        ("clitics", "clitic", True),
        ("NPs", "NP", True),
        ("corpora", "corpus", True),
        ("semantics", "semantic", False),
        ("-ing", "ing", False),
    ],
)
def test_english_keys_fold_inflection(first, second, same):
    assert (english_key(first) == english_key(second)) is same


def test_the_core_needs_only_the_standard_library():
    code = (
        "import importlib, pkgutil, mcgnn.core as core\n"
        "for module in pkgutil.iter_modules(core.__path__): importlib.import_module('mcgnn.core.' + module.name)"
    )
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=INPUTS.parents[1]).returncode == 0

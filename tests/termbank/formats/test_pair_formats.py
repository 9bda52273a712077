import json
import re
from dataclasses import replace

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair, State
from termbank.formats import json_stream, limits
from termbank.formats.notes import Notes
from termbank.formats.pairs import registry
from tests.support.corpora import INPUTS, hard_text, labelled
from tests.support.documents import zipped
from tests.support.files import any_pairs, labels_of, read, terms_of, texts_of, written

SUBJECT = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), id="a", state=State.REVIEWED)


def assert_round_trip(format_name, pairs):
    name, data, _notes = written(format_name, pairs)
    back = read(name, data)
    if format_name == "tmx":  # a side of white space alone is no translation
        pairs = [replace(p, zh=p.zh if p.zh.strip() else "", en=p.en if p.en.strip() else "") for p in pairs]
    else:
        assert list(map(labels_of, back)) == list(map(labels_of, pairs))
        assert [pair.state or State.REVIEWED for pair in back] == [pair.state for pair in pairs]
    assert [(p.id, p.document, p.zh, p.en) for p in back] == [(p.id, p.document, p.zh, p.en) for p in pairs]


@pytest.mark.parametrize("format_name", registry.WRITERS)
class TestRoundTrip:
    def test_hard_text(self, format_name):
        assert_round_trip(format_name, [replace(pair, state=State.REVIEWED) for pair in hard_text()])

    @settings(max_examples=60)
    @given(pairs=st.lists(any_pairs(), min_size=1, max_size=3))
    def test_any_pairs(self, format_name, pairs):
        assert_round_trip(format_name, pairs)

    def test_a_suggestion_with_no_category(self, format_name):
        blank = [replace(span, category="") for span in SUBJECT.spans]
        assert_round_trip(format_name, [replace(SUBJECT.with_spans(blank), state=State.UNREVIEWED)])


def test_composite_labels_end_with_the_link():
    assert "主\tB-Syn-1\n语\tI-Syn-1\n在\tO\n" in written("composite-bio", [SUBJECT])[1].decode()


def test_an_export_says_what_it_could_not_hold():
    name, data, notes = written("tmx", [SUBJECT, Pair("响\x07铃", "bell", id="b", extra={"page": 3})])
    assert texts_of(read(name, data))[1] == ("响\ufffd铃", "bell")
    assert notes == [
        "Pairs whose marked terms and links TMX cannot hold: 1 (a)",
        "Pairs whose other keys this format cannot hold: 1 (b)",
        "Pairs with a control character that XML cannot hold, written as U+FFFD: 1 (b)",
    ]
    lone = SUBJECT.with_spans([replace(SUBJECT.spans[0], align_id=None, no_equivalent=True)])
    for format_name in registry.WRITERS:
        name, data, notes = written(format_name, [lone])
        assert bool(notes) == (labels_of(read(name, data)[0]) != lone.spans)


def test_the_sample_inputs_read():
    pairs = read("pairs.txt", (INPUTS / "pairs-utf16-english-first.txt").read_bytes())
    assert texts_of(pairs)[1] == ("所谓“虚词”没有词汇意义。", 'The so-called "empty word" has no lexical meaning.')
    assert terms_of(read("table2.txt", (INPUTS / "table2.bio").read_bytes())[0]) == [("主语", "subject")]


def test_an_unquoted_separator_in_a_sentence_is_refused():
    with pytest.raises(InputError, match="line 3: this row has too many cells"):
        read("a.csv", "zh,en\n天,sky\n是的,Yes, it is\n地,earth\n")


def test_what_a_table_has_besides_its_pairs_is_reported():
    notes = Notes()
    assert len(read("a.tsv", "Left\tRight\tx\n天\tsky\tok\n地\tearth\tok\tsee above\n", notes)) == 2
    assert notes.lines() == [
        "Title rows left out: 1 (line 1)",
        "Columns left out: 1 (ok)",
        "Rows with further cells, which were left out: 1 (line 3)",
    ]


def test_offsets_that_pandas_wrote_as_floats_and_rules_between_rows():
    for format_name in ("jsonl", "doccano"):
        name, data, _notes = written(format_name, [SUBJECT])
        assert read(name, re.sub(rb": (\d+)", rb": \1.0", data))[0].spans == SUBJECT.spans
    assert texts_of(read("a.csv", "zh,en\n---,---\n天,sky\n")) == [("天", "sky")]


def test_row_numbers_are_no_ids_and_other_ids_are():
    assert [pair.id for pair in read("a.csv", "ID,zh,en\n1,天,sky\nch1-2,地,earth\n")] == ["", "ch1-2"]


def tmx(*units):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>\n{body}</body></tmx>'


def test_tmx_languages_go_by_tag_and_inline_codes_go_with_their_content():
    coded = '<bpt i="1">&lt;b></bpt>T<hi>o</hi>ne<ept i="1">&lt;/b></ept><ph>{1<sub>alt</sub>}</ph><it/><ut>x</ut>s'
    notes = Notes()
    units = [{"EN-gb": coded, "fr": "tons", "zh_CN": "声调"}, {"zh-TW": "韻"}, {"fr": "seul"}]
    assert texts_of(read("a.tmx", tmx(*units), notes)) == [("声调", "Tones"), ("韻", "")]
    assert notes.lines() == ["Units left out, as they have no Chinese or English text: 1 (line 4)"]


def test_a_memory_in_other_languages_names_them():
    with pytest.raises(InputError, match="its languages are: en-us, fr-ca"):
        read("a.tmx", tmx({"en-US": "cat", "fr-CA": "chat"}))


def test_xliff_1_gives_a_pair_for_each_segment():
    xliff = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
    <file source-language="en-US" target-language="zh-CN"><body><group translate="no">
      <trans-unit id="0"><source>Code</source></trans-unit></group>
      <trans-unit id="1"><source>One. Two.</source>
        <seg-source><mrk mtype="seg" mid="1"><g id="1">One</g>.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></seg-source>
        <target><mrk mtype="seg" mid="2">二。</mrk><mrk mtype="seg" mid="1">一<ph id="2">&lt;br></ph>。</mrk></target>
        <alt-trans><target>别的</target></alt-trans></trans-unit>
      <trans-unit id="2"><source>
        Three<x id="3"/>
        words.</source></trans-unit></body></file></xliff>"""
    assert texts_of(read("a.xlf", xliff)) == [("一。", "One."), ("二。", "Two."), ("", "Three words.")]


def xliff(target, header=""):
    unit = f"<trans-unit><source>名词短语</source><target>{target}</target></trans-unit>"
    return f'<xliff xmlns:mq="MQXliff"><file source-language="zh" target-language="en">{header}{unit}</file></xliff>'


@pytest.mark.parametrize(
    "target",
    [
        '<mrk mtype="x-sdl-deleted">name</mrk><mrk mtype="x-sdl-added">noun</mrk> phrase',
        'noun <mrk mtype="x-mq-tc" mq:tctype="del">group</mrk> <mrk mtype="x-mq-tc" mq:tctype="ins">phrase</mrk>',
        'noun<x ctype="lb"/>phrase',
        'noun<x id="7"/>phrase',
        "noun<ph>&lt;br/></ph>phrase",
        'noun <ph subType="xlf:lb"/>phrase',
        'noun<ph>&lt;mq:ch val="\n"/></ph>phrase',
        'no<x ctype="x-bookmark"/>un phr<bx id="1"/>ase',
    ],
)
def test_a_memory_gives_its_text_as_last_revised_with_a_space_for_a_line_break(target):
    assert texts_of(read("a.sdlxliff", xliff(target))) == [("名词短语", "noun phrase")]


def test_an_sdlxliff_may_embed_a_source_file_of_any_size():
    embedded = '<header><internal-file form="base64">' + f"{'A' * 99_999}\n" * 120 + "</internal-file></header>"
    [pair] = read("a.sdlxliff", xliff("noun phrase", embedded))
    assert (pair.en, pair.line) == ("noun phrase", 121)


def test_omegats_tags_go_but_only_from_its_own_memories():
    memory = tmx({"zh": "&lt;e0>声调&lt;/e0>见&lt;x1/>。", "en": "See &lt;x1/> for&lt;br2/>tones."})
    omegat = memory.replace("<header/>", '<header creationtool="OmegaT"/>')
    assert texts_of(read("a.tmx", omegat)) == [("声调见。", "See for tones.")]
    assert read("a.tmx", memory)[0].zh == "<e0>声调</e0>见<x1/>。"


CATALOGUE = r"""msgid ""
msgstr "Language: zh_CN\n"

msgid ""
"The \"third\" "
"tone"
msgstr "上声"

#, fuzzy
msgid "The fourth tone"
msgstr "上声"

msgid "One tone"
msgid_plural "Tones"
msgstr[0] "声调"

#~ msgid "Old"
#~ msgstr "旧"
"""


def test_po_gives_its_messages_but_not_its_guesses():
    notes = Notes()
    assert texts_of(read("a.txt", CATALOGUE, notes)) == [("上声", 'The "third" tone'), ("声调", "One tone")]
    assert notes.lines() == ["Messages left out, as their translation is marked as a guess (fuzzy): 1 (line 9)"]
    with pytest.raises(InputError, match="its languages are: en, fr"):
        read("a.po", CATALOGUE.replace("zh_CN", "fr"))
    with pytest.raises(InputError, match="damaged"):
        read("a.po", __file__)  # which is not opened


@given(any_pairs().filter(lambda pair: pair.zh.strip() and pair.en.strip()))
def test_any_text_comes_through_po(pair):
    catalogue = polib.POFile()
    catalogue.metadata["Language"] = "zh"
    catalogue.append(polib.POEntry(msgid=pair.en, msgstr=pair.zh))
    assert texts_of(read("a.po", str(catalogue))) == texts_of([pair])


def test_xliff_2_keeps_wrapped_text_and_skips_matches():
    xliff = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="zh-Hans" trgLang="en"><file><unit>
      <m:matches xmlns:m="m"><m:match><source>旧</source><target>old</target></m:match></m:matches>
      <segment><source><pc id="1">元<mrk id="m">音</mrk></pc><ph id="2"/></source><target>v<cp hex="0007"/></target>
      </segment><ignorable><source> </source></ignorable></unit></file></xliff>"""
    assert texts_of(read("a.xml", xliff)) == [("元音", "v\x07")]


def doccano(text, *places, relations=(), **more):
    entities = [{"id": n + 10, "label": "Syn", "start_offset": a, "end_offset": b} for n, (a, b) in enumerate(places)]
    relations = [{"from_id": a + 10, "to_id": b + 10, "type": "is"} for a, b in relations]
    return json.dumps({"id": 1, "text": text, "entities": entities, "relations": relations, **more}, indent=2)


@pytest.mark.parametrize(
    "content",
    [
        doccano("主语在前\nThe subject is first", (0, 2), (9, 16), relations=[(0, 1)]),
        doccano("主语在前\r\nThe subject is first", (0, 2), (10, 17), relations=[(1, 0)]),
        doccano("主语在前 <sep> The subject is first", (0, 2), (15, 22), relations=[(0, 1)]),
        doccano("The subject is first<sep>主语在前", (25, 27), (4, 11), relations=[(0, 1), (1, 0)]),
    ],
)
def test_doccano_text_is_split_and_relations_become_links(content):
    [pair] = read("a.jsonl", content)
    assert (pair.zh, pair.en, pair.spans) == (SUBJECT.zh, SUBJECT.en, SUBJECT.spans)


def test_doccano_may_have_two_fields_or_a_list_of_spans():
    records = [
        {"text": "主语在前", "label": ["The subject is first"]},
        {"text": "主语在前", "label": [[0, 2, "Syn"]], "translation": "The subject is first", "url": "a long address"},
    ]
    first, second = read("a.jsonl", "\n".join(map(json.dumps, records)))
    assert texts_of([first, second]) == texts_of([SUBJECT] * 2)
    assert (first.labelled, terms_of(second)) == (False, [("主语",)])


@pytest.mark.parametrize("shift", [0, 1])
def test_offsets_may_count_code_points_or_a_browsers_units(shift):
    places = [(start + shift, end + shift) for start, end in ((2, 5), (11, 18))]
    [pair] = read("a.jsonl", doccano("𠮷是异体字\nIt's variant now", *places, relations=[(0, 1)]))
    assert terms_of(pair) == [("异体字", "variant")]


def test_relations_on_one_side_are_reported_and_shared_ends_make_one_link():
    notes = Notes()
    content = doccano("甲乙丙\nA B", (0, 1), (1, 2), (2, 3), (4, 5), relations=[(0, 3), (1, 3), (1, 2)])
    assert terms_of(read("a.jsonl", content, notes)[0]) == [("丙",), ("甲", "乙", "A")]
    assert notes.lines() == ["Relations left out, as they join spans on one side: 1 (line 1)"]


def region(name, to_name, start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["Syn"]}
    return {"id": name, "type": "labels", "from_name": "label", "to_name": to_name, "value": value}


@pytest.mark.parametrize(
    ("data", "regions"),
    [
        ({"src": SUBJECT.en, "tgt": SUBJECT.zh}, [("t2", 0, 2), ("t1", 4, 11)]),
        ({"text_id": "x1", "original": f"{SUBJECT.zh}\n{SUBJECT.en}"}, [("text", 0, 2), ("text", 9, 16)]),
    ],
)
def test_label_studio_tasks_have_two_fields_or_one(data, regions):
    result = [region("a", *regions[0], "主语"), region("b", *regions[1], "subject")]
    result.append({"type": "relation", "from_id": "a", "to_id": "b"})
    tasks = [
        {"id": 1, "data": data, "annotations": [{"result": result}, {"result": [], "was_cancelled": True}]},
        {"id": 2, "data": data, "annotations": [], "predictions": [{"result": result}]},
    ]
    done, predicted = read("a.json", json.dumps(tasks))
    assert (done.zh, done.en, done.spans, done.state) == (SUBJECT.zh, SUBJECT.en, SUBJECT.spans, None)
    assert (predicted.spans, predicted.state) == (SUBJECT.spans, State.UNREVIEWED)


def test_json_records_may_cross_blocks_and_know_their_lines(monkeypatch):
    monkeypatch.setattr(json_stream, "BLOCK", 7)
    record = json.dumps({"zh": "天", "en": "sky", "n": [1.5e10, None, True]})
    assert [pair.line for pair in read("a.json", f"[\n{record},\n\n{record}]")] == [2, 4]


BAD = {
    "a.pdf": (b"Not found", "not what its extension says"),
    "a.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Word file"),
    "a.ods": (zipped({"mimetype": "", "META-INF/manifest.xml": "<manifest:encryption-data/>"}), "encrypted"),
    "a.xlsx": ("zh,en", "not what its extension says"),
    "empty.csv": ("", "empty"),
    "a.xml": ("<?xml version='1.0'?><martif/>", "TBX glossary"),
    "a.svg": ("<?xml version='1.0'?><svg/>", "neither TMX nor XLIFF"),
    "cut.tmx": (tmx({"zh": "天", "en": "sky"})[:-9], "cut short"),
    "cut.xlsx": (written("xlsx", [SUBJECT])[1][:2000], "damaged or cut short"),
    "cut.json": (written("label-studio", [SUBJECT])[1][:-2], "closing ] is missing"),
    "cut.jsonl": ('{"zh": "天", "en": "sky"}\n{"zh": "地", "en": "ear', "line 2: not valid JSON, or cut short"),
    "deep.jsonl": ('{"zh": ' + "[" * 100_000, "nested too deeply"),
    "long.jsonl": ('{"zh": "' + "a" * (3 * limits.MAX_RECORD), "one record is larger"),
    "one-language.jsonl": (doccano("Only English here"), "no Chinese and English pair"),
    "across.jsonl": (doccano("主语\nsubject", (1, 5)), "runs from one side into the other"),
    "overlap.jsonl": (doccano("主语\nsubject", (0, 2), (1, 2)), "overlap"),
    "dangling.jsonl": (doccano("主语\nsubject", (0, 2), relations=[(0, 5)]), "does not exist"),
    "min.json": ('[{"text": "天", "annotation_id": 1}]', "JSON-MIN"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_cause(name):
    content, cause = BAD[name]
    with pytest.raises(InputError, match=cause):
        read(name, content)

"""Edits made in an exported spreadsheet come back."""

from dataclasses import replace

import pytest

from mcgnn.core.pairs import Pair as Text
from termbank.concepts import editing
from termbank.formats.terms.records import ConceptRecord, Passage, TermRecord
from termbank.models import Pair, Termbase
from tests.support.corpora import make_corpus
from tests.support.glossaries import rows_of, saved, store, take_back
from tests.support.terms import add, change, concept_id, concepts, export_terms, review

pytestmark = pytest.mark.django_db

EDITS = [
    ({"en": "onset"}, {}),
    ({"zh": "声类"}, {"pinyin": "shēng lèi | shēng niǔ", "traditional": "聲類 | 聲紐"}),
    ({"zh": "起首", "en": "beginning"}, {"pinyin": "qǐ shǒu | shēng niǔ", "traditional": "起首 | 聲紐"}),
    ({"zh": "声纽", "zh admitted": "声母"}, {"pinyin": "shēng niǔ | shēng mǔ", "traditional": "聲紐 | 聲母"}),
    ({"zh admitted": ""}, {"pinyin": "shēng mǔ", "traditional": "聲母"}),
    ({"en admitted": "onset | head"}, {}),
    ({"en deprecated": "head sound"}, {}),
    ({"en abbreviation": "INI"}, {}),
    ({"category": "形态学"}, {"category": "Mor"}),
    ({"category": ""}, {}),
    ({"state": "obsolete"}, {}),
    ({"pinyin": "shēngmǔ | shēng niǔ"}, {}),
    ({"part of speech": "noun"}, {}),
    ({"en definition": "The first consonant\nof a syllable."}, {}),
    ({"en definition": "", "en definition source": ""}, {}),
    ({"en definition source": "Chao"}, {}),
    ({"zh definition": "音节开头的辅音。"}, {}),
    ({"note": ""}, {}),
    ({"source": "Wang"}, {}),
    ({"everyday": "yes"}, {}),
]


@pytest.fixture
def initial():
    Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})  # so that exports have no drafts
    terms = (TermRecord("zh", "声母"), TermRecord("zh", "声纽"), TermRecord("en", "initial", note="Not a letter."))
    definitions = (Passage("en", "A consonant.", "Primer"),)
    add("输入/输出", "input, output", "Syn")
    return editing.create(ConceptRecord(terms, categories=("Pho",), definitions=definitions, note="Old."), None)


def exported(format_name="csv"):
    return rows_of(export_terms(format_name, every_state=True))


def cells(concept):
    [row] = [row for row in exported().values() if row["id"] == editing.get(concept).uid]
    return {**row, "fingerprint": ""}


@pytest.mark.parametrize("without", [(), ("fingerprint", "zh abbreviation")], ids=["now", "0.1.0"])
def test_every_kind_of_edit_is_counted_then_applied_then_undone(initial, without):
    before, rows = concepts(), exported("xlsx")
    for edit, follows in EDITS[:5] if without else EDITS:
        content = saved([rows["输入/输出"], rows["声母"] | edit], without)
        assert "Differences that were not applied" in store(content).lines()[1], edit
        assert concepts() == before
        report = store(content, "edited", update=True)
        assert report.totals == {"added": 0, "matched": 2, "skipped": 0}
        assert cells(initial) == {**rows["声母"], "occurrences": "0", "fingerprint": "", **edit, **follows}
        assert editing.get(initial).en[0].note == "Not a letter."
        assert not store(content, "again", update=True).differences
        take_back("edited")
        assert concepts() != before, edit
        take_back("again")
        assert concepts() == before, edit


@pytest.mark.parametrize("without", [(), ("fingerprint",)], ids=["now", "0.1.0"])
def test_a_field_changed_on_both_sides_is_a_conflict_and_one_changed_here_alone_stays(initial, without):
    rows = exported()
    change(initial, note="Ours.", source="Ours too.")
    rows["声母"] |= {"note": "Theirs.", "en": "onset"}
    report = store(saved(rows, without), update=True)
    assert report.differences == {"applied": 1, "conflict": 1}
    assert "声母 / initial · Note" in report.lines()[2]
    assert report.changes[1]["cells"] == [{"label": "Note", "old": "Ours.", "new": "Theirs."}]
    assert [cells(initial)[name] for name in ("en", "note", "source")] == ["onset", "Ours.", "Ours too."]
    store(saved(rows, without), update=True, overwrite=True)
    assert [cells(initial)[name] for name in ("note", "source")] == ["Theirs.", "Ours too."]


def test_a_change_made_before_the_export_is_no_conflict(initial):
    change(initial, note="Newer.")
    rows = exported()
    rows["声母"]["note"] = "Old."
    assert store(saved(rows), update=True).differences == {"applied": 1}


def test_deleted_columns_and_rows_and_an_unknown_category_delete_nothing(initial):
    before, row = concepts(), exported()["声母"]
    kept = {name: row[name] for name in ("zh", "en", "en definition", "id", "fingerprint")}
    store(
        saved(
            [
                {"Comments": "Check this."}
                | kept
                | {"note": row["note"], "category": "Astronomy", "en definition": "New."}
            ]
        ),
        update=True,
    )
    old = before["声母 / initial"]
    assert concepts() == before | {"声母 / initial": replace(old, definitions=(Passage("en", "New.", "Primer"),))}


def test_a_row_copied_to_make_a_new_concept_leaves_the_original(initial):
    before, row = concepts(), exported()["声母"]
    store(saved([row | {"zh": "韵母", "zh admitted": "", "en": "final"}, row]), update=True)
    after = concepts()
    assert after.pop("韵母 / final").zh[0].pinyin == "yùn mǔ"
    assert after == before


def test_an_edited_relation_moves_the_concept_and_an_undo_moves_it_back(initial):
    sound, part = (editing.get(add(*terms)).uid for terms in (("语音", "sound"), ("成分", "part")))
    change(initial, relations=(("broader", sound),))
    rows = exported()
    rows["声母"]["broader"] = part
    store(saved(rows), "moved", update=True)
    assert editing.get(initial).relations == (("broader", part),)
    take_back("moved")
    assert editing.get(initial).relations == (("broader", sound),)


def test_a_quoted_sentence_is_neither_an_edit_nor_a_conflict(initial, administrator):
    make_corpus([Text("机密的声母", "A secret initial")])
    review("机密的声母", ("声母", "initial", "Pho"))
    editing.cite(initial, Pair.objects.get(), administrator)
    rows = exported()
    assert rows["声母"]["en context"] == "A secret initial"
    for content in (saved(rows), saved(rows, ["en context source"]), export_terms("tbx")):
        assert not store(content, update=True).differences
    assert not editing.get(initial).contexts
    rows["声母"] |= {"en context": "My own initial.", "en context source": ""}
    assert store(saved(rows), update=True).differences == {"applied": 1}
    assert editing.get(initial).contexts == (Passage("en", "My own initial."),)


def test_a_draft_definition_is_stored_only_if_it_was_edited():
    morpheme = add("语素", "morpheme")
    rows = exported()
    assert rows["语素"]["en definition source"].startswith("Model-written")
    for content in (saved(rows), saved(rows, ["en definition source"]), export_terms("tbx")):
        assert not store(content, update=True).differences
    assert not editing.get(morpheme).definitions
    rows["语素"]["en definition"] = "The smallest sign."
    store(saved(rows), update=True)
    [definition] = editing.get(morpheme).definitions
    assert (definition.text, definition.source.startswith("Model-written")) == ("The smallest sign.", False)


def test_another_tool_s_corrected_file_adds_by_itself_and_replaces_when_told_to():
    store("id,zh,en,definition\n1,声母,initial,A vowel.")
    corrected = "id,zh,en,definition,note\n1,声母,initial,A consonant.,See 2."
    assert store(corrected).differences == {"not applied": 1}
    concept = concept_id("声母 / initial")
    assert (cells(concept)["en definition"], cells(concept)["note"]) == ("A vowel.", "See 2.")
    store(corrected, update=True)
    assert cells(concept)["en definition"] == "A consonant."

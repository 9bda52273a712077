import io
from dataclasses import replace

import pytest
from openpyxl import Workbook

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair as Text
from termbank import taxonomy
from termbank.concepts import editing, importing
from termbank.formats.terms.entries import Choices
from termbank.formats.terms.records import Passage, TermRecord
from termbank.models import Concept, ConceptChange
from tests.support.corpora import INPUTS, make_corpus, make_user
from tests.support.glossaries import store
from tests.support.terms import change, concept_id, concepts, import_terms, outcome, review

pytestmark = pytest.mark.django_db

TBX_2008 = """<?xml version="1.0"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><martifHeader/><text><body>
<termEntry id="c1">
  <descrip type="subjectField">音系学</descrip>
  <descripGrp><descrip type="definition">The first
        consonant.</descrip><admin type="source">Primer</admin></descripGrp>
  <langSet xml:lang="EN-gb">
    <ntig><termGrp><term id="t1">initial</term><termNote type="partOfSpeech">noun</termNote></termGrp></ntig>
    <tig><term><hi>head</hi> sound</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
  </langSet>
  <langSet xml:lang="de"><tig><term>Anlaut</term></tig></langSet>
  <langSet xml:lang="zh_CN"><tig><term>声母</term></tig></langSet>
</termEntry>
</body></text></martif>"""
TBX_DCT = """<tbx type="TBX-Basic" style="dct" xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="m" xmlns:b="b"><text><body>
<conceptEntry id="c1">
  <m:subjectField>Phonology</m:subjectField>
  <langSec xml:lang="zh-Hans"><termSec><term>声母</term></termSec></langSec>
  <langSec xml:lang="en">
    <descripGrp><b:definition>The first consonant.</b:definition><b:source>Primer</b:source></descripGrp>
    <termSec><term>head sound</term><m:administrativeStatus>supersededTerm-admn-sts</m:administrativeStatus></termSec>
    <termSec id="t1"><term>initial</term><m:partOfSpeech>noun</m:partOfSpeech></termSec>
  </langSec>
</conceptEntry>
</body></text></tbx>"""


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_the_gb18030_glossary_imports_as_approved_and_again_adds_nothing():
    content = (INPUTS / "glossary-gb18030.csv").read_bytes()
    assert outcome(import_terms(content)) == (5, 0, 0)
    before = concepts()
    assert {concept.state for concept in before.values()} == {"approved"}
    assert before["浊音特征 / +voice"].categories == ("Pho",)
    assert outcome(import_terms(content)) == (0, 5, 0)
    assert concepts() == before
    assert not ConceptChange.objects.exists()


@pytest.mark.parametrize(
    "content",
    [
        "1,语素|词素,morpheme,Mor\n2,声母,initial,Pho\n",
        "zh\ten\tcategory\n语素|词素\tmorpheme\tMor\n声母\tinitial\tPho\n",
        "术语表\n\nENGLISH;类别;中文\r\n\r\nmorpheme;形态学;语素；词素\r\ninitial;PHONOLOGY;声母\r\n".encode("utf-16"),
        '\ufeffChinese term,English term,Subject field\n" 语素 | 词素 ",morpheme ,morphology\n,,\n声母,initial,pho',
        workbook(
            [["Read me"]],
            [["中文", "英文", "类别"], ["语素\n词素", "morpheme", "Mor"]],
            [["zh", "en", "domain"], ["声母", "initial", "Pho"]],
        ),
    ],
    ids=["no header", "tsv", "utf-16", "csv", "xlsx"],
)
def test_tables_as_people_save_them_give_the_same_concepts(content):
    assert outcome(import_terms(content)) == (2, 0, 0)
    assert [([term.text for term in one.terms], one.categories) for one in concepts().values()] == [
        (["语素", "词素", "morpheme"], ("Mor",)),
        (["声母", "initial"], ("Pho",)),
    ]


def test_the_report_names_what_was_skipped_or_left_out_and_the_preview_agrees():
    content = (
        "zh,en,category,status,colour\n声母,initial,Astronomy,,red\n韵母,,Pho\n$$,$$\n聲母,Initials,Pho\n"
        f"韵,rhyme,,draft\n调,tone,,hmm\n声母,head sound,,forbidden\n长,{'x' * 300}\n"
    )
    preview = importing.preview(io.BytesIO(content.encode()))
    assert not Concept.stored.exists()
    assert import_terms(content).lines() == preview.lines()
    assert outcome(preview) == (3, 2, 3)
    for remark in (
        "no English term: 1 (line 3 韵母)",
        "no Chinese term: 1 (line 4 $$)",
        "“Astronomy”",
        "(colour)",
        "(line 7)",
    ):
        assert remark in "\n".join(preview.lines())
    assert [concept.state for concept in concepts().values()] == ["approved", "proposed", "proposed"]
    initial = concepts()["声母 / initial"]
    assert (initial.categories, initial.en[1].text, initial.en[1].status) == (("Pho",), "head sound", "deprecated")


@pytest.mark.parametrize("content", [TBX_2008, TBX_DCT, TBX_DCT.encode("utf-16")], ids=["2008", "dct", "utf-16"])
def test_every_style_of_tbx_is_read(content):
    assert outcome(import_terms(content)) == (1, 0, 0)
    concept = concepts()["声母 / initial"]
    assert (concept.uid, concept.state, concept.categories) == ("c1", "approved", ("Pho",))
    assert concept.definitions == (Passage("en", "The first consonant.", "Primer"),)
    assert concept.en == (
        TermRecord("en", "initial", "preferred", "noun", uid="t1"),
        TermRecord("en", "head sound", "deprecated"),
    )


def test_another_file_that_uses_the_same_id_does_not_overwrite_the_concept():
    import_terms(TBX_2008)
    other = TBX_2008.replace("声母", "韵母").replace(">initial", ">final").replace("head", "tail")
    assert [outcome(import_terms(other)) for _ in range(2)] == [(1, 0, 0), (0, 1, 0)]
    assert list(concepts()) == ["声母 / initial", "韵母 / final"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TBX_2008.replace("zh_CN", "fr"), "EN-gb, de, fr"),
        (TBX_2008[:-30], "cut short"),
        ('<!DOCTYPE tbx [<!ENTITY a "b">]><tbx>&a;</tbx>', "entities"),
        ('<?xml version="1.0"?><tmx/>', "not a TBX or MultiTerm file"),
        ("<tbx/>", "no concepts"),
        ("one,two\nthree,four\n", "no column holds Chinese"),
        ('zh,en\n声母,initial\n韵母,"final', "not closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\xff\xfe\xfd", "text"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_stored(content, cause):
    with pytest.raises(InputError, match=cause):
        import_terms(content)
    assert not Concept.stored.exists()


def test_an_import_approves_a_matching_proposal_but_undoes_no_decision_of_an_editor():
    make_corpus([Text("语素", "morphemes")])
    review("语素", ("语素", "morphemes", "Syn"))
    content = "zh,en,category,definition\n语素,morpheme,Mor,\n声母|声纽,initial,Pho,Wrong.\n"
    assert outcome(import_terms(content)) == (1, 1, 0)
    morpheme = concepts()["语素 / morpheme"]
    assert (morpheme.state, morpheme.categories) == ("approved", ("Mor",))

    initial = concept_id("声母 / initial")
    zh, _variant, en = editing.get(initial).terms
    change(initial, terms=(zh, en), definitions=(), categories=("His",), state="obsolete")
    before = concepts()
    import_terms(content)
    assert concepts() == before
    import_terms("zh,en,note\n声母,initial,New.")
    assert editing.get(initial) == replace(before["声母 / initial"], note="New.")


def test_the_person_says_what_unknown_categories_mean():
    content = "zh,en,category\n声母,initial,语音\n合同,contract,民法\n星,star,天文"
    store(content, categories={"语音": "Phonology", "民法": "+", "天文": "-"})
    assert [one.categories for one in concepts().values()] == [("Pho",), (taxonomy.load().code_for("民法"),), ()]
    for user, meaning, cause in ((None, "Nothing", "no category"), (make_user("mei"), "+", "Only an administrator")):
        choices = Choices(categories={"天文": meaning})
        assert cause in importing.preview(io.BytesIO(content.encode()), user, choices=choices).refusal


@pytest.mark.parametrize("categories", [("Pho", "Syn"), ("民法", "刑法")])
def test_the_same_terms_with_other_definitions_and_categories_are_two_concepts(categories):
    first, second = "同化,assimilation,{},Of sounds.\n", "同化,assimilation,{},Of words.\n"
    header = "zh,en,category,definition\n"
    store(header + first.format(categories[0]))
    content = header + (first + second).format(*categories) + second.format(categories[1])
    assert [outcome(store(content)) for _ in range(2)] == [(1, 2, 0), (0, 3, 0)]
    assert [[one["text"] for one in concept.definitions] for concept in Concept.objects.all()] == [
        ["Of sounds."],
        ["Of words."],
    ]

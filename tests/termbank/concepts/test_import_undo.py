"""Undoing the import of a glossary."""

import json
from itertools import permutations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mcgnn.core.pairs import Pair as Text
from termbank import taxonomy
from termbank.concepts import editing, importing
from termbank.concepts.importing import undo
from termbank.formats.terms.records import Passage
from termbank.models import Concept, ConceptChange, Relation
from termbank.models.glossary_files import TermImport
from termbank.taxonomy import merging
from tests.support.corpora import make_corpus
from tests.support.glossaries import store, take_back
from tests.support.terms import add, change, concept_id, concepts, import_terms, review

pytestmark = pytest.mark.django_db

FILES = {
    "old": "zh,en,definition,category\n声母|声纽,initial,A vowel.,Pho\n韵母,final,,\n语素,morpheme,Small.,\n",
    "corrected": "zh,en,definition,category\n声母,initial|onset,A consonant.,Pho\n语素|词素,morpheme,Small.,Mor\n",
    "third": "zh,en,note\n声纽|声母,initial,Old.\n声调,tone,\n",
}


def contents():
    return {title: {**record.to_json(), "uid": ""} for title, record in concepts().items()}


def planned(name):
    found = vars(undo.effect(TermImport.objects.get(name=name)))
    return {group: [editing.get(one.pk).title for one in ones] for group, ones in found.items() if ones}


@pytest.mark.parametrize("order", list(permutations(FILES))[::2], ids="-".join)
def test_after_each_undo_the_termbase_is_what_the_other_files_alone_would_give(order):
    def fill(names):
        Concept.stored.all().delete()
        TermImport.objects.all().delete()
        add("语素", "morpheme", note="Ours.")
        for name in names:
            store(FILES[name], name)
        return contents()

    expected = [fill(name for name in FILES if name not in order[:count]) for count in (1, 2, 3)]
    fill(FILES)
    for name, wanted in zip(order, expected, strict=True):
        take_back(name)
        assert contents() == wanted
    for name in FILES:
        store(FILES[name], name)
    again = contents()
    assert again == fill(FILES)


def test_it_says_first_what_will_go_and_an_editor_s_work_stays(administrator):
    known = add("语素", "morpheme")
    store(FILES["old"] + "声调,tone,,\n元音,vowel,,\n辅音,consonant,,\n音节,syllable,,\n", "old")
    store("zh,en\n声调,tone", "other")
    change(concept_id("声母 / initial"), note="Mine.")
    change(known, note="Mine too.")
    editing.comment(concept_id("元音 / vowel"), "Is it?", administrator)
    add("音段", "segment", relations=(("narrower", concepts()["辅音 / consonant"].uid),))
    before = concepts()
    assert planned("old") == {
        "removed": ["音节 / syllable", "韵母 / final"],
        "edited": ["辅音 / consonant", "声母 / initial", "元音 / vowel"],
        "supplied": ["声调 / tone"],
        "changed": ["语素 / morpheme"],
    }
    assert take_back("old") == "Concepts removed: 2. Changed back: 1. Kept: 4."
    after = concepts()
    assert (after["语素 / morpheme"].definitions, after.pop("语素 / morpheme").note) == ((), "Mine too.")
    assert after == {title: before[title] for title in before if title[:2] not in ("音节", "韵母", "语素")}


def test_a_definition_that_an_editor_corrected_stays_and_so_does_a_merge():
    known = add("语素", "morpheme")
    store(FILES["old"], "old")
    change(known, definitions=(Passage("en", "The smallest sign."),))
    editing.merge(concept_id("声母 / initial"), [concept_id("韵母 / final")], None)
    before = concepts()
    assert "removed" not in planned("old")
    take_back("old")
    assert concepts() == before


def test_proposals_return_to_their_evidence():
    make_corpus([Text("声母", "initial"), Text("韵母", "final")])
    review("声母", ("声母", "initial", "Mor"))
    before = concepts()
    store(FILES["old"], "old")
    review("韵母", ("韵母", "final", "Pho"))
    take_back("old")
    assert concepts()["声母 / initial"] == before["声母 / initial"]
    assert [(one.state, one.automatic) for one in Concept.objects.all()] == [("proposed", True)] * 2


def test_a_relation_goes_with_the_last_file_that_states_it():
    parent = editing.get(add("语音", "sound")).uid
    add("声母", "initial")
    for name in "ab":
        store(f"zh,en,broader\n声母,initial,{parent}", name)
    take_back("a")
    assert Relation.objects.exists()
    take_back("b")
    assert not Relation.objects.exists()


def many(count, more=""):
    rows = (f"{chr(0x4E00 + at // 100)}{chr(0x5000 + at % 100)},term {at}{more}" for at in range(count))
    return "\n".join(rows)


def test_an_import_that_was_cut_off_can_be_undone_and_so_can_an_undo():
    def cut_off(stage, done, total):
        if done and stage in ("Storing", "Undoing"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store(many(60), "cut", progress=cut_off)
    assert Concept.objects.count() == 25
    store(many(60), "whole")
    with pytest.raises(KeyboardInterrupt):
        undo.undo(TermImport.objects.get(name="whole"), None, cut_off)
    take_back("whole")
    assert Concept.objects.count() == 25
    take_back("cut")
    assert not concepts()


def test_a_category_merged_during_an_import_stays_on_no_concept(administrator):
    def merge_halfway(stage, done, total):
        if stage == "Storing" and done and taxonomy.load().current["Pho"] == "Pho":
            merging.merge("Pho", "Mor", administrator)

    store(many(60, ",Pho"), "a", progress=merge_halfway)
    assert {record.categories for record in concepts().values()} == {("Mor",)}
    take_back("a")
    assert not concepts()


def test_two_hundred_children_of_one_concept_write_little_history():
    parent = add("语音", "sound")
    import_terms("zh,en,broader\n" + many(200, f",{editing.get(parent).uid}"))
    assert len(editing.get(parent).relations) == 200
    assert len(json.dumps(list(ConceptChange.objects.values_list("record")))) < 20_000


def test_a_preview_asks_no_more_for_more_concepts(tmp_path):
    def queries(count):
        (path := tmp_path / "terms.csv").write_text(many(count), encoding="utf-8")
        with CaptureQueriesContext(connection) as asked, path.open("rb") as file:
            assert importing.preview(file).totals["added"] == count
        return len(asked)

    assert queries(2000) == queries(10)

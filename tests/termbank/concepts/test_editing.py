from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import Pair as Text
from termbank.concepts import concordance, editing, evidence, rules
from termbank.formats.terms.records import Passage, TermRecord
from termbank.models import Concept, ConceptChange, Pair, Role
from tests.support.corpora import make_corpus, make_user
from tests.support.terms import add, change, concept_id, concepts, record, review

pytestmark = pytest.mark.django_db


@pytest.fixture
def book():
    return make_corpus(
        [
            Text("语素很小", "Morphemes are small", document="one"),
            Text("词素有意义", "A morpheme has meaning", document="two"),
            Text("语素是单位", "A formative is a unit", document="two"),
        ]
    )


def statuses(concept):
    return [(term.text, term.status) for term in editing.get(concept).terms]


def actions(concept):
    return list(ConceptChange.objects.filter(concept=concept).order_by("pk").values_list("action", flat=True))


def test_the_first_term_of_a_language_is_preferred_and_a_category_is_optional():
    concept = add(" 反切 |反语|反切", "!spelling|fanqie")
    assert statuses(concept) == [
        ("反切", "preferred"),
        ("反语", "admitted"),
        ("fanqie", "preferred"),
        ("spelling", "deprecated"),
    ]
    assert editing.get(concept).categories == ()


@pytest.mark.parametrize(
    ("term", "pinyin"),
    [
        ("反切", "fǎn qiè"),
        ("连读变调", "lián dú biàn diào"),
        ("上聲", "shǎng shēng"),
        ("重叠", "chóng dié"),
        ("重音", "zhòng yīn"),
        ("屈折", "qū zhé"),
        ("汉藏语", "hàn zàng yǔ"),
        ("長距離", "cháng jù lí"),
        ("重构", "chóng gòu"),
        ("像似性", "xiàng sì xìng"),
        ("言外行为", "yán wài xíng wéi"),
        ("句子算子", "jù zi suàn zǐ"),
        ("声调音系", "shēng diào yīn xì"),
    ],
)
def test_pinyin_takes_the_readings_of_linguistics(term, pinyin):
    assert editing.get(add(term, "x")).zh[0].pinyin == pinyin


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"terms": ()}, "needs a Chinese or an English term"),
        ({"terms": (TermRecord("zh", "甲", "preferred"), TermRecord("zh", "乙", "preferred"))}, "Only one term"),
        ({"terms": (TermRecord("en", "x" * 201),)}, "at most 200"),
        ({"terms": (TermRecord("en", "x\0"),)}, "U\\+0000"),
        ({"terms": (TermRecord("en", "x", "best"),)}, "no status"),
        ({"categories": ("Astronomy",)}, "no category"),
        ({"state": "done"}, "no state"),
        ({"relations": (("broader", "nowhere"),)}, "no concept"),
    ],
)
def test_an_impossible_concept_is_refused_and_nothing_is_stored(fields, cause):
    with pytest.raises(InputError, match=cause):
        editing.create(replace(record("语素", "morpheme"), **fields), None)
    assert not Concept.stored.exists()


def test_correcting_a_mention_changes_counts_and_contexts_but_no_decision(book, administrator):
    review("语素很小", ("语素", "Morphemes", "Mor"))
    concept = concept_id("语素 / morpheme")
    editing.set_state([concept], "approved", administrator)
    editing.cite(concept, Pair.objects.get(zh="语素很小"), administrator)
    decided = editing.get(concept)
    assert evidence.counts({concept: decided}, administrator) == {concept: 1}
    assert [piece.text for piece in concordance.cited(decided, administrator)[0].en if piece.category] == ["Morphemes"]

    review("语素很小", ("语素", "Morphemes", "Syn"))
    review("语素很小")
    assert editing.get(concept) == decided
    assert evidence.counts({concept: decided}, administrator) == {concept: 0}
    assert concordance.cited(decided, administrator)


def test_an_obsolete_concept_is_not_proposed_again(book):
    add("语素", "morpheme", state="obsolete")
    review("语素很小", ("语素", "Morphemes", "Mor"))
    assert [concept.state for concept in concepts().values()] == ["obsolete"]


def test_a_reviewer_picks_the_category_of_a_concept_that_has_none(book):
    concept = add("语素", "morpheme")
    review("语素很小", ("语素", "Morphemes", "Mor"))
    assert editing.get(concept).categories == ("Mor",)


def test_renderings_are_counted_by_document_and_show_those_of_other_concepts(book):
    concept = add("语素|词素", "morpheme")
    review("语素很小", ("语素", "Morphemes", "Mor"))
    review("词素有意义", ("词素", "morpheme", "Mor"))
    review("语素是单位", ("语素", "formative", "Mor"))
    found = evidence.renderings(editing.get(concept), None)
    assert {(one.zh, one.en, one.en_status, *one.documents[0]) for one in found} == {
        ("语素", "morpheme", "preferred", "book", "one", 1),
        ("词素", "morpheme", "preferred", "book", "two", 1),
        ("语素", "formative", "", "book", "two", 1),
    }


def test_a_stale_edit_is_refused():
    concept = add("语素", "morpheme")
    change(concept, note="first")
    with pytest.raises(editing.Stale):
        editing.update(concept, record("语素", "morpheme", note="second"), None, version=1)
    assert editing.get(concept).note == "first"


def test_bulk_approval_counts_only_what_changed_and_leaves_a_history(book):
    review("语素很小", ("语素", "Morphemes", "Mor"))
    proposed, approved = concept_id("语素 / morpheme"), add("音位", "phoneme")
    assert editing.set_state([proposed, approved, 999], "approved", None) == 1
    assert (actions(proposed), actions(approved)) == (["origin", "state"], ["create"])


def test_relations_are_read_from_both_ends_and_never_form_a_cycle():
    sound = add("语音", "sound")
    vowel = add("元音", "vowel", relations=(("broader", editing.get(sound).uid),))
    schwa = add("央元音", "schwa", relations=(("broader", editing.get(vowel).uid),))
    assert editing.get(sound).relations == (("narrower", editing.get(vowel).uid),)
    before = editing.get(sound)
    with pytest.raises(InputError, match="both broader and narrower"):
        change(sound, note="lost", relations=(*before.relations, ("broader", editing.get(schwa).uid)))
    assert editing.get(sound) == before


def test_a_merge_keeps_everything_and_the_history_reverses_it(book):
    unit = add("单位", "unit")
    kept = add("语素", "morpheme", "Mor", note="smallest")
    other = add(
        "词素",
        "morpheme|formative",
        "Lex",
        definitions=(Passage("en", "A part of a word.", "Me"),),
        relations=(("broader", editing.get(unit).uid),),
    )
    review("语素很小", ("语素", "Morphemes", "Mor"))
    review("词素有意义", ("词素", "morpheme", "Mor"))
    before = concepts()

    editing.merge(kept, [other], None)
    merged = editing.get(kept)
    assert [status for _text, status in statuses(kept)] == ["preferred", "admitted", "preferred", "admitted"]
    assert (merged.categories, merged.note, len(merged.definitions)) == (("Mor", "Lex"), "smallest", 1)
    assert editing.get(unit).relations == (("narrower", merged.uid),)
    assert evidence.counts({kept: merged}, None) == {kept: 2}
    assert list(concepts()) == ["单位 / unit", "语素 / morpheme"]

    for concept in (other, kept):
        editing.restore(ConceptChange.objects.get(concept=concept, action="create"), None)
    assert concepts() == before


def test_the_version_that_a_merge_emptied_cannot_be_restored():
    kept, other = add("语素", "morpheme"), add("词素", "morpheme")
    editing.merge(kept, [other], None)
    with pytest.raises(InputError):
        editing.restore(ConceptChange.objects.get(concept=other, action="merge"), None)
    assert list(concepts()) == ["语素 / morpheme"]


def test_a_split_takes_evidence_along_and_can_share_a_homonym(book):
    concept = add("语素|词素", "morpheme", "Mor")
    review("词素有意义", ("词素", "morpheme", "Mor"))
    new = editing.split(concept, [("zh", "词素")], None, shared=[("en", "morpheme")])
    assert statuses(new) == [("词素", "preferred"), ("morpheme", "preferred")]
    assert evidence.counts({pk: editing.get(pk) for pk in (concept, new)}, None) == {concept: 0, new: 1}
    with pytest.raises(UserError, match="leave at least one"):
        editing.split(new, [("zh", "词素"), ("en", "morpheme")], None)


def test_duplicates_and_conflicts_are_told_from_homonyms():
    add("声调", "tone|!pitch", "Pho")

    def verdicts(*entry):
        pk = add(*entry)
        return [(clash.conflict, clash.reason) for clash in rules.clashes(editing.get(pk), pk)][:1]

    assert verdicts("语气", "tone", "Pra") == [(False, "It also has the term “tone”.")]
    assert verdicts("聲調", "Tones", "Pho") == [
        (True, "It has the same Chinese and English terms: probably a duplicate.")
    ]
    assert verdicts("声调", "pitch", "Pho") == [(True, "“pitch” is deprecated in one and allowed in the other.")]
    assert verdicts("声调", "toneme", "Pho") == [(True, "It is approved, and prefers another equivalent for “声调”.")]


def test_reviewers_comment_but_only_curators_edit(book):
    concept = add("语素", "morpheme")
    viewer, reviewer, curator = (
        make_user(r.name, corpus=book, role=r) for r in (Role.VIEWER, Role.REVIEWER, Role.CURATOR)
    )
    assert editing.comment(concept, " Why not 词素? ", reviewer).text == "Why not 词素?"
    with pytest.raises(PermissionDenied):
        editing.comment(concept, "Hello", viewer)
    with pytest.raises(PermissionDenied):
        editing.set_state([concept], "obsolete", reviewer)
    assert editing.set_state([concept], "obsolete", curator) == 1


def test_only_an_occurrence_can_be_cited(book, administrator):
    with pytest.raises(UserError, match="none of the concept"):
        editing.cite(add("词缀", "affix"), Pair.objects.first(), administrator)

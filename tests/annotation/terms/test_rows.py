import json
import re
import uuid

import pytest

from annotation.models import BlindPolicy
from annotation.terms import rows as listing
from annotation.terms import typed
from annotation.views.terms import strings
from termbank.concepts import glossary, storage
from termbank.corpus import managing
from termbank.jobs.running import run_job
from termbank.models import Candidate, Concept, Corpus, Revision, Role
from termbank.taxonomy import editing, merging
from termbank.views.scripting import SHARED_STRINGS
from tests.support.corpora import labelled, make_corpus
from tests.support.processes import ROOT
from tests.support.ranked import decide, listed, rank, rows, take_back, ticked
from tests.support.reviewing import Person, plain_corpus, still_suggested
from tests.support.terms import add

pytestmark = pytest.mark.django_db

SHORT, LONG = ("HPSG理论", "HPSG", "Syn"), ("中心语驱动的短语结构语法", "HPSG", "Syn")
VOWEL = ("元音", "vowel", "Pho")
PAIRS = [
    ("HPSG理论很好。", "HPSG is good.", SHORT),
    ("中心语驱动的短语结构语法很好。", "HPSG is fine.", LONG),
    ("元音很响。", "A vowel is loud.", VOWEL),
    ("这个元音很长。", "This vowel is long.", VOWEL),
]
VERB_PHRASE = [
    ("动词短语", "VP", 30),
    ("动词短语", "verb phrase", 20),
    ("动词词组", "verb phrase", 6),
    ("动词短语", "phrase", 9),
]


@pytest.fixture
def chen():
    return Person("chen", plain_corpus(*PAIRS), Role.CURATOR)


def elsewhere(name="lin", role=Role.CURATOR):
    pairs = [labelled(*pair, id=f"q{number}") for number, pair in enumerate(PAIRS, 1)]
    return Person(name, make_corpus(pairs, "other"), role)


def entries(corpus):
    records = storage.load(glossary.of(corpus.pk).values_list("pk", flat=True)).values()
    return [(record.state, *(term.text + "*" * bool(term.kind) for term in record.terms)) for record in records]


def counts(person):
    return person.get("api-term-counts", person.corpus.pk).json()


def test_a_row_groups_renderings_spellings_and_the_abbreviation_with_counts_and_ticks(chen):
    spellings = {"en": [["verb phrase", 15], ["Verb Phrases", 4], ["verb-phrase", 1]]}
    rank(chen.corpus, VERB_PHRASE[0], (*VERB_PHRASE[1], {"spellings": spellings}), *VERB_PHRASE[2:])
    [row] = rows(chen)
    assert [(term["text"], term["count"], term["ticked"], term["kind"]) for term in row["terms"]] == [
        ("动词短语", 50, True, ""),
        ("动词词组", 6, True, ""),
        ("verb phrase", 26, True, ""),
        ("VP", 30, True, "abbreviation"),
        ("phrase", 9, False, ""),
        ("verb-phrase", 1, False, ""),
    ]


def test_the_noun_is_the_headword_and_rare_renderings_start_unticked(chen):
    starter = {"source": "starter"}
    rank(chen.corpus, ("句法", "syntactic", 20), ("句法", "syntax", 9), ("造句法", "syntactic", 1, starter))
    assert listed(chen) == ["句法 / syntax"]
    rank(
        chen.corpus,
        ("承继", "inheritance", 20),
        ("承继", "inherit", 9),
        *((f"{zh}承继", "inheritance", 9) for zh in "甲乙丙丁戊"),
    )
    [row] = rows(chen)
    assert (ticked(row), len(row["terms"]), len(row["pairs"])) == (["承继", "inheritance"], 6, 7)


def test_a_row_says_why_and_gives_a_percentage_only_for_the_model(chen):
    evidence = [{"kind": "gloss", "pair": 1, "section": "7.1"}]
    rank(
        chen.corpus,
        ("粘着语言", "glue language", 12, {"evidence": evidence}),
        ("元音", "vowel", 1, {"source": "starter"}),
        ("词", "word", 2, {"source": "model", "probability": 0.874}),
    )
    assert [row["why"] for row in rows(chen)] == [
        "glossed in 7.1; 12 uses",
        "1 use; in the starter glossary",
        "2 uses; the model is 87% sure",
    ]


def test_accepting_makes_one_approved_concept_and_what_was_unticked_does_not_return(chen):
    rank(chen.corpus, *VERB_PHRASE)
    others = [{"side": "zh", "text": "动词词组"}, {"side": "en", "text": "VP"}]
    decision = decide(chen, "accept", "动词短语", "verb phrase", others=others, offered=rows(chen)[0]["pairs"])
    assert entries(chen.corpus) == [("approved", "动词短语", "动词词组", "verb phrase", "VP*")]
    rank(chen.corpus, *reversed(VERB_PHRASE), ("动词词组", "VP", 3), ("", "verb phrase", 2))  # after another import
    assert (listed(chen), listing.counts(chen.corpus)) == ([], listing.Counts(0, 1))
    assert not Revision.objects.exists()
    assert take_back(chen, decision) == take_back(chen, decision) == 204
    assert (Concept.objects.count(), listing.counts(chen.corpus).accepted, bool(listed(chen))) == (0, 0, True)


def test_a_rendering_that_turns_up_later_joins_the_accepted_concept(chen):
    decide(chen, "accept", "动词短语", "verb phrase")
    rank(chen.corpus, VERB_PHRASE[1], VERB_PHRASE[3], VERB_PHRASE[2])
    [row] = rows(chen)
    assert ticked(row) == ["动词短语", "动词词组", "verb phrase"]
    decide(chen, "accept", "动词短语", "verb phrase", others=[{"side": "zh", "text": "动词词组"}], offered=row["pairs"])
    assert entries(chen.corpus) == [("approved", "动词短语", "动词词组", "verb phrase")]


def test_a_reviewer_proposes_and_a_curator_approves_the_same_concept(chen):
    rui = Person("rui", chen.corpus)
    decide(rui, "accept", "元音", "vowel", category="Pho")
    assert [(row["concept"]["state"], row["category"]) for row in rows(chen, show="accepted")] == [("proposed", "Pho")]
    approval = decide(chen, "accept", "元音", "vowel")
    assert [row["concept"]["state"] for row in rows(chen, show="accepted")] == ["approved"]
    assert (take_back(rui, approval), take_back(chen, approval)) == (403, 204)
    assert entries(chen.corpus) == [("proposed", "元音", "vowel")]


def test_a_rejection_holds_for_that_pair_and_no_other_in_every_corpus_and_in_review(chen):
    decision = decide(chen, "reject", *SHORT[:2])
    lin = elsewhere()
    for person in (chen, lin):
        rank(person.corpus, (*SHORT[:2], 1), (*LONG[:2], 1))
        assert listed(person) == ["中心语驱动的短语结构语法 / HPSG"]
    assert [still_suggested(key) for key in ("p1", "q1", "p2", "q2")] == [[], [], [LONG], [LONG]]
    assert lin.item("q1")["suggestions"] == [] and not Candidate.objects.filter(zh_text=SHORT[0]).exists()

    [row] = rows(lin, show="rejected")
    assert (ticked(row), row["decision"]["author"]) == (["HPSG理论", "HPSG"], "")
    assert take_back(lin, decision) == 204
    assert (still_suggested("p1"), Candidate.objects.filter(zh_text=SHORT[0]).count()) == ([SHORT], 2)


def test_rejections_of_another_client_are_listed_only_where_they_hide_a_row(chen):
    decide(chen, "reject", "机密", "secret")
    accepted = decide(chen, "accept", "元音", "vowel")
    lin = elsewhere()
    assert (listed(lin, show="rejected"), listed(chen, show="rejected")) == ([], ["机密 / secret"])
    assert (listed(lin, show="accepted"), take_back(lin, accepted)) == ([], 404)


@pytest.mark.django_db(transaction=True)
def test_a_rejection_outlives_its_corpus(chen):
    lin = elsewhere()
    decide(lin, "reject", "元音", "vowel")
    run_job(managing.delete_corpus(lin.corpus, None).pk)
    assert Corpus.stored.count() == 1
    assert still_suggested("p3") == []


def test_an_acceptance_outranks_a_rejection_in_its_own_corpus_only(chen):
    lin = elsewhere()
    decide(lin, "reject", "元音", "vowel")
    accepted = decide(chen, "accept", "元音", "vowel")
    assert (still_suggested("p3"), still_suggested("q3")) == ([VOWEL], [])
    assert Candidate.objects.filter(zh_text="元音").count() == 2
    assert "chen has accepted it" in decide(chen, "reject", "元音", "vowel", status=400)["error"]["message"]
    take_back(chen, accepted)
    assert not Candidate.objects.filter(zh_text="元音").exists()


def test_a_reviewer_cannot_silence_an_approved_term_in_other_corpora(chen):
    add("元音", "vowel")
    decide(elsewhere("rui", Role.REVIEWER), "reject", "元音", "vowel")
    assert (len(still_suggested("p3")), still_suggested("q3")) == (1, [])


def test_a_decision_sent_twice_is_stored_once_and_stays_undone(chen):
    same = uuid.uuid4()
    for _twice in range(2):
        decision = decide(chen, "accept", "元音", "vowel", id=same)
    assert len(rows(chen, show="accepted")) == 1
    take_back(chen, decision)
    decide(chen, "accept", "元音", "vowel", id=same)
    assert not Concept.objects.exists()
    decide(chen, "reject", "元音", "vowel", id=same, status=400)
    decide(chen, "accept", "元音", "vowel", author="someone else", status=403)


@pytest.mark.parametrize(
    "fields",
    [
        {"zh": " ", "en": ""},
        {"zh": "长" * 201},
        {"category": "Nope"},
        {"en": "a\0b"},
        {"others": [{"side": "fr", "text": "x"}]},
    ],
)
def test_a_bad_decision_stores_nothing(chen, fields):
    decide(chen, "accept", **{"zh": "元音", "en": "vowel", **fields}, status=400)
    assert (Concept.objects.count(), counts(chen)["accepted"]) == (0, 0)


def test_an_unticked_sentence_stays_unticked_until_the_row_is_taken_back(chen):
    first = chen.occurrences("元音", "vowel")[0]
    decision = decide(chen, "accept", "元音", "vowel", unticked=[{"pair": first["pair"], "places": first["spans"]}])
    assert [each["status"] for each in chen.occurrences("元音", "vowel")] == ["rejected", "suggested"]
    take_back(chen, decision)
    assert still_suggested("p3") == [VOWEL]


def test_filters_tell_new_from_known_from_decided(chen):
    add("元音", "vowel")
    add("辅音", "obstruent")
    rank(chen.corpus, ("元音", "vowel", 2), ("辅音", "consonant", 2), ("甲", "a", 1), ("乙", "b", 1), ("音节", "", 1))
    decide(chen, "accept", "甲", "a")
    decide(chen, "reject", "乙", "b")
    assert {show: listed(chen, show=show) for show in ("new", "known", "accepted", "rejected")} == {
        "new": ["辅音 / consonant", "音节"],
        "known": ["元音 / vowel"],
        "accepted": ["甲 / a"],
        "rejected": ["乙 / b"],
    }
    assert counts(chen) == {"open": 3, "new": 2, "known": 1, "accepted": 1, "rejected": 1}
    assert (listed(chen, text="Vowels"), listed(chen, text="輔")) == (["元音 / vowel"], ["辅音 / consonant"])


def test_the_category_is_the_commonest_and_retired_or_merged_ones_still_filter(chen, administrator):
    rank(
        chen.corpus,
        ("词素", "morpheme", 5, {"category": "Lex"}),
        ("语素", "morpheme", 9, {"category": "Mor"}),
        ("古音", "old sound", 1, {"category": "His"}),
        ("甲", "a", 1),
    )
    assert [row["category"] for row in rows(chen)] == ["Mor", "His", ""]
    editing.retire("His", administrator)
    merging.merge("Mor", "Syn", administrator)
    assert [row["category"] for row in rows(chen)] == ["Syn", "", ""]
    assert [listed(chen, category=code) for code in ("Syn", "His", "-")] == [
        ["语素 / 词素 / morpheme"],
        ["古音 / old sound"],
        ["甲 / a"],
    ]
    assert ("His", "Historical Linguistics (retired)") in chen.get("terms", chen.corpus.pk).context["config"][
        "filterCategories"
    ]


def test_pages_miss_no_row_while_earlier_ones_are_decided(chen, monkeypatch):
    monkeypatch.setattr(listing, "PAGE", 2)
    rank(chen.corpus, *((zh, en, 1) for zh, en in zip("甲乙丙丁", "abcd", strict=True)))
    first = chen.get("api-term-rows", chen.corpus.pk).json()
    decide(chen, "reject", "甲", "a")
    assert listed(chen, after=first["after"]) == ["丙 / c", "丁 / d"]


def test_the_export_has_what_is_open_or_accepted_with_respelt_terms(chen):
    rank(chen.corpus, ("元音很", "vowel", 1), ("甲", "a", 1), ("乙", "b", 1), ("丙", "c", 1))
    decide(chen, "accept", "元音", "vowel", offered=[{"zh": "元音很", "en": "vowel"}])
    decide(chen, "reject", "甲", "a")
    decide(chen, "accept", "丙", "c")
    assert [(pair.zh, pair.count) for pair in listing.standing(chen.corpus)] == [("元音", 2), ("乙", 1), ("丙", 1)]


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("  3. glue   language ", {"en": "glue language"}),
        ("粘着语言\tglue language", {"zh": "粘着语言", "en": "glue language"}),
        ("- glue language, 粘着语言", {"zh": "粘着语言", "en": "glue language"}),
        ("粘着语言（glue language）", {"zh": "粘着语言", "en": "glue language"}),
        ("-ing", {"en": "-ing"}),
        ("X 杠理论", {"zh": "X 杠理论"}),
        ("type/token ratio", {"en": "type/token ratio"}),
    ],
)
def test_a_typed_line_is_one_term_or_two(line, texts):
    assert typed.texts_of(line) == texts


def look_up(person, *lines):
    return person.get("api-term-lookup", person.corpus.pk, line=lines).json()


def test_a_list_in_one_language_gets_counterparts_counts_and_earlier_decisions(chen):
    decide(chen, "reject", *SHORT[:2])
    found = look_up(chen, "vowel", "没有的词", "HPSG理论 / HPSG")
    assert [(ticked(row), row["why"]) for row in found[:2]] == [
        (["元音", "vowel"], "2 uses"),
        (["没有的词"], "not in this corpus"),
    ]
    assert found[2]["decision"]["action"] == "reject"


def test_a_text_with_no_translation_has_rows_sentences_and_decisions():
    chen = Person("chen", plain_corpus(("元音很响。", ""), ("元音很长。", "")), Role.CURATOR)
    rank(chen.corpus, ("元音", "", 2, {"one_sided": "zh"}))
    [row] = rows(chen)
    assert len(chen.occurrences("元音", "")) == 2
    decide(chen, "accept", "元音", "vowel", offered=row["pairs"])
    assert (listed(chen), entries(chen.corpus)) == ([], [("approved", "元音", "vowel")])


def test_nothing_of_a_pair_that_waits_for_blind_review_shows(chen):
    rank(chen.corpus, ("元音", "vowel", 2))
    BlindPolicy.objects.create(corpus=chen.corpus, scope="all")
    assert (listed(chen), chen.occurrences("元音", "vowel")) == ([], [])
    assert [(ticked(row), row["count"]) for row in look_up(chen, "vowel")] == [(["vowel"], 0)]
    assert "blind review" in chen.get("candidates", chen.corpus.pk).text


def test_the_listed_strings_are_exactly_those_that_the_scripts_translate():
    texts = (path.read_text("utf-8") for path in (ROOT / "static/js/terms").glob("*.js"))
    used = {json.loads(found) for text in texts for found in re.findall(r'\bt\(\s*("[^"]*")', text)}
    assert used - set(SHARED_STRINGS) == set(strings.STRINGS)

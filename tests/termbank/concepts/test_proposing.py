import threading

import pytest
from django.db import connection

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair as Text
from termbank.concepts import proposing
from termbank.corpus.importing import matching
from termbank.models import ChangedTerm, Concept, Link, Pair, Term
from tests.support.corpora import labelled, make_corpus
from tests.support.terms import concepts, review


@pytest.fixture
def book(db):
    return make_corpus(
        [
            Text("语素很小", "Morphemes are small"),
            Text("語素有意义", "A morpheme has meaning"),
            Text("主语在前", "The subject comes first"),
            Text("话题在前", "The topic comes first"),
            Text("主语是旧信息", "The topic is old information"),
        ]
    )


def test_a_confirmed_link_proposes_a_concept_in_its_citation_form(book):
    review("语素很小", ("语素", "Morphemes", "Mor"))
    [concept] = concepts().values()
    assert (concept.title, concept.state, concept.categories) == ("语素 / morpheme", "proposed", ("Mor",))
    assert (concept.zh[0].pinyin, concept.zh[0].traditional) == ("yǔ sù", "語素")


def test_a_name_keeps_its_capital(db):
    make_corpus([labelled("说普通话", "Speak Putonghua", ("普通话", "Putonghua", "Soc"))], reviewed=True)
    assert list(concepts()) == ["普通话 / Putonghua"]


def test_case_number_and_script_fold_into_one_concept(book):
    review("语素很小", ("语素", "Morphemes", "Mor"))
    review("語素有意义", ("語素", "morpheme", "Mor"))
    assert list(concepts()) == ["语素 / morpheme"]


def test_one_loose_translation_never_merges_two_concepts(book):
    review("主语在前", ("主语", "subject", "Syn"))
    review("话题在前", ("话题", "topic", "Pra"))
    review("主语是旧信息", ("主语", "topic", "Syn"))
    assert {title: len(concept.terms) for title, concept in concepts().items()} == {
        "主语 / subject": 2,
        "话题 / topic": 2,
        "主语 / topic": 2,
    }


def test_suggestions_unlinked_spans_and_blind_opinions_propose_nothing(book, administrator):
    make_corpus([labelled("音位", "phoneme", ("音位", "phoneme", "Pho"))], "unreviewed")
    review("主语在前", ("主语", "", "Syn"))
    review("话题在前", ("话题", "topic", "Pra"), user=administrator, opinion=True)
    assert not concepts()


def test_a_proposal_goes_with_its_last_evidence(book):
    review("语素很小", ("语素", "Morphemes", "Mor"))
    review("語素有意义", ("語素", "morpheme", "Mor"))
    review("语素很小")
    assert list(concepts()) == ["语素 / morpheme"]
    review("語素有意义")
    assert not Term.objects.exists()


def test_a_proposal_follows_a_corrected_category(book):
    review("语素很小", ("语素", "Morphemes", "Syn"))
    review("语素很小", ("语素", "Morphemes", "Mor"))
    assert concepts()["语素 / morpheme"].categories == ("Mor",)


def test_a_reviewed_import_proposes_with_the_most_usual_category(db):
    pairs = [labelled(f"格{n}", f"Cases {n}", ("格", "Cases", c)) for n, c in enumerate(["Syn", "Mor", "Mor"])]
    make_corpus(pairs, reviewed=True)
    assert concepts()["格 / case"].categories == ("Mor",)


def test_a_failed_import_proposes_nothing_at_any_moment(db):
    def pairs():
        yield from (labelled(f"音位{n}", f"phoneme {n}", ("音位", "phoneme", "Pho")) for n in range(matching.CHUNK + 1))
        assert Pair.stored.exists()
        assert not Concept.stored.exists()  # so a kill here leaves none either
        raise InputError("damaged")

    with pytest.raises(InputError):
        make_corpus(pairs(), reviewed=True)
    assert not Concept.stored.exists()
    assert not ChangedTerm.objects.exists()


def test_removing_pairs_withdraws_only_the_proposals_that_rested_on_them(book):
    review("主语在前", ("主语", "subject", "Syn"))
    other = [labelled("主语和音位", "subject and phoneme", ("主语", "subject", "Syn"), ("音位", "phoneme", "Pho"))]
    Link.stored.filter(pair__corpus=make_corpus(other, "other", reviewed=True)).delete()
    proposing.withdraw_unfounded()
    assert list(concepts()) == ["主语 / subject"]


def test_concurrent_saves_propose_one_concept(transactional_db):
    make_corpus([Text(f"音位和语素{n}", f"phoneme and morpheme {n}") for n in range(6)])
    start, errors = threading.Barrier(6), []

    def save(n):
        start.wait()
        try:
            review(f"音位和语素{n}", ("音位", "phoneme", "Pho"), ("语素", "morpheme", "Mor"))
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=save, args=(n,)) for n in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not errors
    assert Concept.objects.count() == 2

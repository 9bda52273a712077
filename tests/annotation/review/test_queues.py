from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Claim
from annotation.review import queues
from termbank.models import Pair
from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus

SUBJECT, VERB, TONE = ("主语", "subject", "Syn"), ("动词", "verb", "Syn"), ("声调", "tone", "Pho")


def numbered(count):
    return plain_corpus(*((f"{n}主语动词声调", f"{n} subject verb tone") for n in range(1, count + 1)))


@pytest.fixture
def rui(db):
    return Person("rui", numbered(4))


def test_document_order_continues_after_a_pair_and_leaves_out_reviewed_ones(rui):
    rui.save("p3")
    assert rui.queue() == ["p1", "p2", "p4"]
    assert rui.queue(after=pair_of("p1").pk) == ["p2", "p4"]


def test_the_least_certain_come_first(rui):
    model_suggests("p2", SUBJECT, confidence=0.8)
    model_suggests("p4", SUBJECT, confidence=0.4)
    assert rui.queue(order="uncertain") == ["p4", "p2", "p1", "p3"]
    assert rui.queue(2, order="uncertain", exclude=[pair_of("p4").pk]) == ["p2", "p1"]


def test_a_term_stops_being_new_once_it_is_confirmed(db):
    pairs = [("声调", "tone", TONE), *[("主语动词", "subject verb", SUBJECT, VERB)] * 2, ("无", "none")]
    rui = Person("rui", plain_corpus(*pairs))
    assert rui.queue(order="new") == ["p2", "p3", "p1", "p4"]
    rui.save("p2", SUBJECT, VERB)
    assert rui.queue(order="new") == ["p1", "p3", "p4"]


def test_each_filter_narrows_the_queue(rui):
    make_corpus([labelled("别的章节", "Another chapter", id="p5", document="two")])
    lin = Person("lin", rui.corpus)
    model_suggests("p2", TONE)
    lin.save("p3", SUBJECT)
    rui.save("p4", VERB, state="partly_reviewed")
    rui.post("api-flags", pair_of("p1").pk, {})
    assert rui.queue(document=pair_of("p5").document_id) == ["p5"]
    assert rui.queue(category="Pho") == ["p2"]
    assert rui.queue(category="Syn", state="reviewed") == ["p3"]
    assert rui.queue(state="partly_reviewed") == ["p4"]
    assert rui.queue(state="all", reviewer=lin.user.pk) == ["p3"]
    assert rui.queue(flagged=True) == ["p1"]
    assert rui.queue(text="章節") == ["p5"]


def test_the_filters_for_flags_and_people_find_reviewed_pairs_from_the_default_state(rui):
    rui.save("p2", SUBJECT)
    rui.post("api-flags", pair_of("p2").pk, {})
    assert rui.queue(state="waiting", flagged=True) == rui.queue(reviewer=rui.user.pk) == ["p2"]
    assert rui.queue(state="unreviewed", flagged=True) == []


def test_pairs_that_are_not_prose_wait_only_for_those_who_ask(rui):
    Pair.stored.filter(key__in=["p1", "p3"]).update(aside=True)
    assert (rui.queue(), rui.queue(order="new"), len(rui.queue(aside=True))) == (["p2", "p4"], ["p2", "p4"], 4)
    rui.post("api-flags", pair_of("p3").pk, {})
    rui.save("p1")
    assert (rui.queue(flagged=True), rui.queue(state="reviewed")) == (["p3"], ["p1"])


def test_each_tab_has_its_own_claims(rui):
    lin = Person("lin", rui.corpus)
    assert (rui.queue(2, tab="one"), rui.queue(3, tab="two")) == (["p1", "p2"], ["p1", "p2", "p3"])
    rui.queue(0, tab="two", release=list(Pair.objects.values_list("pk", flat=True)))
    assert lin.queue() == ["p3", "p4"]


def test_the_queue_goes_on_after_a_pair_that_was_removed(rui):
    gone = pair_of("p1").pk
    Pair.stored.filter(pk=gone).delete()
    assert rui.queue(current=gone, after=gone) == ["p2", "p3", "p4"]


def test_a_claim_lasts_until_it_expires_or_is_released(rui):
    lin = Person("lin", rui.corpus)
    assert (rui.queue(2), lin.queue(1), rui.queue(2)) == (["p1", "p2"], ["p3"], ["p1", "p2"])
    rui.queue(0, release=[pair_of("p2").pk, pair_of("p3").pk])
    assert (rui.item("p3")["claimed_by"], lin.queue()) == ("lin", ["p2", "p3", "p4"])
    Claim.objects.filter(user=rui.user).update(expires=timezone.now())
    assert (lin.queue(1), rui.queue()) == (["p1"], [])


def test_reviewers_who_never_pause_are_never_handed_the_same_pair(transactional_db):
    corpus = numbered(32)

    def work(person):
        done = []
        while keys := person.queue(1):
            person.save(keys[0], base=None)
            done += keys
        connection.close()
        return done

    with ThreadPoolExecutor(4) as pool:
        handed = [key for done in pool.map(work, [Person(f"r{n}", corpus) for n in range(4)]) for key in done]
    assert sorted(handed) == sorted(Pair.objects.values_list("key", flat=True))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL rightly scans a table of four rows")
@pytest.mark.parametrize("order", queues.Order.values)
def test_each_order_is_read_from_an_index_without_sorting(rui, order):
    with CaptureQueriesContext(connection) as sent:
        queues.hand_out(rui.user, rui.corpus.pk, queues.Selection(order=order), queues.Wish(6))
    searches = [query["sql"] for query in sent if "annotation_claim" in query["sql"] and " LIMIT 6" in query["sql"]]
    assert searches
    for search in searches:
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {search}").fetchall())
        assert "INDEX queue_" in plan
        assert "TEMP B-TREE" not in plan

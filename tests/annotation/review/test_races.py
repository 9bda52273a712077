"""Something changes while a save is half-way, on either database."""

import uuid
from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection

from annotation.review import claims
from termbank.corpus import revisions
from termbank.models import Classification, Link, Revision, Span
from termbank.taxonomy import merging
from tests.support.corpora import run_jobs
from tests.support.reviewing import Person, plain_corpus

SUBJECT = ("主语", "subject", "Syn")


def during_a_save(monkeypatch, save, other):
    """Starts `other` when the save has read the categories, and gives it time to finish unless it has to wait."""
    checked, started = revisions.checked, []

    def run():
        try:
            return other()
        finally:
            connection.close()

    def check_late(*arguments):
        if not started:
            started.append(pool.submit(run))
            wait(started, timeout=1)
        return checked(*arguments)

    monkeypatch.setattr(revisions, "checked", check_late)
    with ThreadPoolExecutor(1) as pool:
        return save(), started[0].result()


def test_a_category_that_is_merged_during_a_save_stays_on_nothing(transactional_db, administrator, monkeypatch):
    rui = Person("rui", plain_corpus(("主语", "subject")))
    during_a_save(
        monkeypatch, lambda: rui.save("p1", SUBJECT), lambda: (merging.merge("Syn", "Mor", administrator), run_jobs())
    )
    for table in (Span, Link, Classification):
        assert set(table.objects.values_list("category", flat=True)) == {"Mor"}


def test_a_save_that_is_sent_again_before_it_is_answered_is_stored_once(transactional_db, monkeypatch):
    rui, sent = Person("rui", plain_corpus(("主语", "subject"))), {"id": uuid.uuid4(), "base": None}

    def save():
        return rui.save("p1", SUBJECT, **sent)

    first, second = during_a_save(monkeypatch, save, save)
    assert (first, Revision.objects.count()) == (second, 1)


def test_a_pair_that_its_holder_finishes_while_it_is_being_claimed_is_not_handed_out(db, monkeypatch):
    corpus = plain_corpus(("主语", "subject"), ("宾语", "object"))
    rui, lin = Person("rui", corpus), Person("lin", corpus)

    def before(name, other):
        usual = getattr(claims, name)

        def late(*arguments):
            monkeypatch.setattr(claims, name, usual)
            other()
            return usual(*arguments)

        monkeypatch.setattr(claims, name, late)

    before("wait_for_turn", lambda: rui.queue(1))
    before("in_the_way", lambda: rui.save("p1", SUBJECT))
    assert lin.queue(1) == ["p2"]

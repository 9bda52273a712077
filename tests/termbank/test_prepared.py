import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from termbank.models import Batch, Corpus
from termbank.services import prepared
from termbank.services.database import unsynced

NAMES = ["100%s", "主语", "it's", "?"]


@pytest.fixture
def corpora(transactional_db):
    return {name: Corpus.stored.create(name=name).pk for name in NAMES}


def test_a_query_is_built_once_for_each_shape_and_reads_each_calls_values(corpora):
    built = []

    @prepared.query
    def names(wanted, one, unwanted, *, order):
        built.append(order)
        rows = Corpus.stored.filter(Q(name__in=wanted) | Q(name=one)).exclude(pk__in=unwanted)
        return rows.order_by(order).values_list("name", flat=True)

    assert names(NAMES[:3], "?", {corpora["主语"]}, order="pk") == ["100%s", "it's", "?"]
    assert names(["主语"], "it's", [corpora["?"], corpora["it's"], 2**70], order="pk") == ["主语"]
    assert built == ["pk"]
    assert names([], "?", [], order="pk") == ["?"]
    assert names(NAMES, None, [], order="-pk") == NAMES[::-1]
    assert names([], None, [], order="pk") == []


def test_times_and_uuids_are_converted_both_ways_in_any_thread(corpora):
    batches = [Batch.objects.create(corpus_id=pk, report={"name": name}) for name, pk in corpora.items()]

    @prepared.query
    def found(change_sets, since):
        return Batch.objects.filter(change_set__in=change_sets, created__gte=since).select_related("corpus")

    def read(batch):
        try:
            [row] = found([batch.change_set, uuid.uuid4()], batch.created)
            return row.change_set, row.created, row.report, row.corpus.name
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(read, batches))
    assert rows == [(batch.change_set, batch.created, batch.report, batch.report["name"]) for batch in batches]
    assert found([batches[0].change_set], timezone.now() + timedelta(seconds=1)) == []


def test_statements_touch_only_the_rows_named(corpora):
    rename = prepared.statement(lambda pk, name: prepared.update(Corpus.stored.filter(pk=pk), name=name))
    remove = prepared.statement(lambda pks: prepared.delete(Corpus.stored.filter(pk__in=pks)))
    rename(corpora["?"], "a")
    rename(corpora["it's"], "b")
    remove([])
    remove([corpora["100%s"]])
    assert list(Corpus.stored.order_by("pk").values_list("name", flat=True)) == ["主语", "b", "a"]


def test_commits_wait_for_the_disk_again_after_an_unsynced_one_fails(corpora):
    def setting():
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous" if connection.vendor == "sqlite" else "SHOW synchronous_commit")
            return cursor.fetchone()[0]

    with pytest.raises(LookupError), unsynced():
        Corpus.stored.create(name="undone")
        inside = setting()
        raise LookupError
    assert (inside, setting()) in [(1, 2), ("off", "on")]
    assert Corpus.stored.count() == len(NAMES)

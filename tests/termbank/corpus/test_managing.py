import uuid

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db.models import CASCADE, SET_NULL
from django.urls import reverse

from annotation.models import Flag
from annotation.repair import repairing
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank.concepts import editing
from termbank.corpus import managing
from termbank.corpus.importing import store, undo
from termbank.jobs import follow_ups
from termbank.models import Concept, Corpus, Document, Import, Job, Membership, Pair, Repair, Revision, Role
from tests.support.corpora import exported, labelled, make_corpus, make_user, run_jobs
from tests.support.files import finished, without_starter

pytestmark = pytest.mark.django_db(transaction=True)

RECORDS = [
    labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), document="one"),
    labelled("声母很短", "An initial is short", ("声母", "initial", "Pho"), document="two"),
    labelled("韵母很长", "A final is long", ("韵母", "final", "Pho"), document="two"),
]


@pytest.fixture
def book(administrator):
    """Someone has approved 主语, flagged a pair and repaired another. Another corpus also has 韵母."""
    without_starter()
    make_corpus(RECORDS[2:], "other", reviewed=True)
    corpus = make_corpus(RECORDS, reviewed=True, user=administrator)
    editing.set_state([Concept.objects.get(terms__text="主语").pk], "approved", administrator)
    pair = Pair.objects.get(zh="声母很短")
    Flag.objects.create(id=uuid.uuid4(), pair=pair, author=administrator)
    repairing.correct(administrator, pair, {"zh": "声母很短。", "en": pair.en})
    return corpus


def concepts():
    return set(Concept.objects.filter(terms__language="zh").values_list("terms__text", flat=True))


def test_the_command_says_what_would_go_and_then_deletes_just_that(book):
    with pytest.raises(UserError, match=r"(?s)Add --yes.*Documents: 2\nSentence pairs: 3\n.*reviewed: 3\n.*touched: 1"):
        call_command("delete_corpus", "book")
    assert len(exported(book)) == 3
    call_command("delete_corpus", "book", "--yes")
    assert [corpus.name for corpus in Corpus.stored.all()] == ["other"]
    assert (Pair.stored.count(), Revision.objects.count(), concepts()) == (1, 1, {"主语", "韵母"})
    assert not any(table.objects.exists() for table in (Flag, Repair, Membership))


def test_no_table_can_hold_up_a_deletion():
    own = {Corpus, Import, Document, Pair, Revision}
    keys = [key for table in set(apps.get_models()) - own for key in table._meta.fields if key.related_model in own]
    assert {key.remote_field.on_delete for key in keys} == {CASCADE, SET_NULL}


def test_a_deletion_that_dies_half_way_has_freed_the_name_and_is_finished_later(book, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(managing, "purge_corpus", lambda *_, **__: 1 / 0)
        finished(managing.delete_corpus(book, None))
    assert (Pair.objects.count(), Pair.stored.count()) == (1, 5)
    assert len(exported(make_corpus(RECORDS[:1]))) == 1
    follow_ups.catch_up()
    assert (Corpus.stored.count(), Pair.stored.count(), concepts()) == (2, 2, {"主语", "韵母"})


def test_deleting_a_document_takes_its_pairs_except_those_of_another_file(book, administrator):
    store.store(
        "book", [store.Source("memory.tmx", [core.Pair("韵母很长", "A final is long", labelled=False)])], user=None
    )
    document = Document.objects.get(corpus=book, name="two")
    assert managing.loss_of(document) == managing.Loss(documents=1, pairs=1, reviewed=1, concepts=1, moved=1)
    assert finished(managing.delete_document(document, administrator)).status == "succeeded"
    assert [(pair.document, pair.zh) for pair in exported(book)] == [("one", "主语在前"), ("memory", "韵母很长")]
    assert (concepts(), Repair.objects.count(), Pair.stored.filter(corpus=book).count()) == ({"主语", "韵母"}, 0, 2)
    for document in Document.objects.filter(corpus=book):
        finished(managing.delete_document(document, administrator))
    assert (exported(book), Import.objects.filter(corpus=book).count()) == ([], 0)


def test_a_renamed_document_keeps_its_name_through_an_undo(administrator):
    corpus = make_corpus(RECORDS[:1])
    make_corpus(RECORDS[:1])
    managing.rename_document(Document.objects.get(), "第一章", administrator)
    finished(undo.start(Import.objects.earliest("pk"), administrator))
    assert [pair.document for pair in exported(corpus)] == ["第一章"]


def test_the_api_renames_forecasts_and_deletes(book, client, administrator):
    client.force_login(administrator)
    corpus = reverse("api-corpus-detail", args=[book.pk])
    document = reverse("api-document-detail", args=[Document.objects.get(corpus=book, name="one").pk])

    def rename(url, name):
        return client.patch(url, {"name": name}, "application/json").json()

    assert (rename(corpus, " 语法  书 ")["name"], rename(document, "序")["name"]) == ("语法 书", "序")
    assert "already a corpus named other" in rename(corpus, "other")["error"]["message"]
    assert "already has a document" in rename(document, "two")["error"]["message"]
    assert client.get(f"{document}deletion/").json()["pairs"] == 1
    assert client.delete(document).status_code == 202
    assert "under way" in rename(corpus, "new")["error"]["message"]
    run_jobs()
    assert client.get(f"{corpus}deletion/").json()["pairs"] == 2
    assert client.delete(corpus).status_code == 202
    run_jobs()
    assert client.get(corpus).status_code == 404


def test_someone_who_lost_the_role_while_the_job_waited_deletes_nothing(book):
    owner = make_user("bo", corpus=book, role=Role.ADMINISTRATOR)
    job = managing.delete_corpus(book, owner)
    Membership.objects.filter(user=owner).update(role=Role.CURATOR)
    assert (finished(job).status, len(exported(book))) == (Job.Status.FAILED, 3)

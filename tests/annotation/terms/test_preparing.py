"""From the consent in the preview to the last list. training/test_first_model.py goes that way with real training."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotation.models import ModelVersion
from annotation.models.discovery import WordAlignment
from annotation.models.preparation import Preparation
from annotation.terms import discovering, ranking
from annotation.training import versions
from mcgnn import downloads
from mcgnn.config import DEFAULT_ENCODER
from termbank import signals
from termbank.corpus import managing
from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.models import Corpus, Job, Pair, Role
from tests.support.beekeeping import book
from tests.support.corpora import make_corpus, make_user, run_jobs
from tests.support.files import upload, without_starter
from tests.support.mirror import serving, use_computer
from tests.support.models import tiny_encoder

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = {"bees.tsv": "".join(f"{pair.zh}\t{pair.en}\n" for pair in book(8))}
BOOKS = {"蜂.txt": "巢础很重要。\n\n蜂胶也重要。", "bees.txt": "The comb foundation matters.\n\nPropolis matters too."}
ONE_TEXT = {"蜂.txt": BOOKS["蜂.txt"]}


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    use_computer(monkeypatch, tmp_path)
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def ada(client, administrator):
    client.force_login(administrator)
    return Person(client, administrator)


@pytest.fixture
def chen(client):
    curator = make_user("chen", corpus=make_corpus(book(2, seed=1), "bees"), role=Role.CURATOR)
    run_jobs()
    client.force_login(curator)
    return Person(client, curator)


class Person:
    def __init__(self, client, user):
        self.client, self.user = client, user

    def preview(self, files):
        return reverse("import-preview", args=[upload(files, self.user).pk])

    def consent(self, files):
        return self.client.get(self.preview(files)).text.partition('class="consent"')[2]

    def imports(self, corpus="bees", **form):
        self.client.post(self.preview(TABLE), {"start": "", "corpus": corpus, **form})
        run_job(Job.objects.latest("pk").pk)
        return Preparation.objects.latest("pk")

    def press(self, button, preparation):
        return self.client.post(reverse(f"preparation-{button}", args=[preparation.pk]), follow=True)


def waiting():
    return list(queue.ready().values_list("kind", flat=True))


def run(kind):
    assert run_job(queue.ready().filter(kind=kind).first().pk)


def ends_unheard(kind, status="succeeded"):
    """As if its worker was killed at the last moment, so that only the next tick finds out."""
    Job.objects.filter(kind=kind, status__in=Job.ACTIVE).update(status=status, started=Job.objects.latest("pk").created)
    signals.tick.send(None)


def model_goes_live():
    versions.activate(ModelVersion.objects.create(verdict="first", files={"manifest.json": 2}).pk, None)


def status(preparation):
    return Preparation.objects.get(pk=preparation.pk).status


def test_the_consent_names_each_download_once_and_only_those_that_the_person_may_cause(ada):
    consent = ada.consent(BOOKS)
    assert consent.count(f"{DEFAULT_ENCODER} (6&nbsp;MB)") == 1
    assert 'value="train" checked' in consent and "zh_core_web_sm (1&nbsp;MB)" in consent and "8 MB in all" in consent
    assert 'value="train"  aria' in ada.consent(TABLE)
    without_starter()
    assert 'value="words" checked' in ada.consent(BOOKS) and "zh_core_web_sm" not in ada.consent(BOOKS)
    assert "checkbox" not in ada.consent(ONE_TEXT) and "Nothing needs to be downloaded" in ada.consent(ONE_TEXT)
    downloads.download_all()
    assert "Nothing needs to be downloaded" in ada.consent(BOOKS)


def test_training_begins_beside_the_first_list_and_each_step_runs_once(ada):
    own = ada.imports(improve="train")
    assert waiting() == ["rank-terms", "retrain"]
    run("rank-terms")
    assert ranking.rows(own.corpus).exists()
    for page in ("/", reverse("corpus", args=[own.corpus_id]), reverse("terms", args=[own.corpus_id])):
        text = ada.client.get(page).text
        assert (text.count("card job"), text.count("Train the first model")) == (1, 1)
    model_goes_live()
    ends_unheard("retrain")
    assert waiting() == ["preannotate"]
    ends_unheard("preannotate")
    assert (waiting(), status(own)) == (["rank-terms"], "queued")
    run("rank-terms")
    assert (waiting(), status(own), Job.objects.count()) == ([], "succeeded", 5)
    assert "card job" not in ada.client.get(reverse("terms", args=[own.corpus_id])).text


def test_declining_and_the_command_give_a_list_and_fetch_and_train_nothing(ada, mirror, tmp_path):
    own = ada.imports()
    (tmp_path / "bees.tsv").write_text(TABLE["bees.tsv"], encoding="utf-8")
    call_command("import_corpus", tmp_path / "bees.tsv", "--corpus", "typed")
    assert waiting() == ["rank-terms"] * 2
    run_jobs()
    assert (status(own), Job.objects.count(), mirror.requests) == ("succeeded", 4, [])


def test_a_live_model_reads_the_next_book_and_none_is_trained(ada):
    model_goes_live()
    assert "checkbox" not in ada.consent(BOOKS)
    ada.imports(improve="train")
    assert waiting() == ["preannotate", "rank-terms"]


def test_a_curator_gets_matched_words_and_no_training_whatever_the_form_says(chen, monkeypatch, tmp_path):
    monkeypatch.setenv("MCGNN_ENCODER", str(tiny_encoder(tmp_path)))
    assert 'value="words"' in chen.consent(TABLE)
    own = chen.imports(improve="train")
    assert waiting() == ["rank-terms", "preannotate"]
    run_jobs()
    assert (status(own), WordAlignment.objects.count()) == ("succeeded", Pair.objects.count())


def test_a_failed_download_leaves_the_list_and_offers_a_mirror_that_leads_back_to_the_card(ada, mirror):
    mirror.status = 403
    own = ada.imports(improve="words")
    run_jobs()
    page = ada.client.get(reverse("corpus", args=[own.corpus_id])).text
    assert (status(own), "Mirrors in mainland China" in page, "Choose terms" in page) == ("failed", True, True)
    answer = ada.client.post(reverse("downloads-start"), {"mirror": "china", "job": own.reading_id})
    assert (answer.url, status(own)) == (reverse("job", args=[own.importing_id]), "queued")


def test_a_cancel_stops_what_no_other_import_waits_for_and_trying_again_goes_on(ada):
    first, second = ada.imports(improve="train"), ada.imports("wasps", improve="train")
    assert waiting() == ["rank-terms", "retrain", "rank-terms"]
    ada.press("cancel", first)
    assert (waiting(), status(first)) == (["retrain", "rank-terms"], "cancelled")
    ada.press("cancel", second)
    signals.tick.send(None)
    assert waiting() == []
    ada.press("retry", second)
    assert (waiting(), status(first)) == (["retrain", "rank-terms"], "cancelled")
    ada.press("close", first)
    ada.press("close", second)
    assert list(Preparation.objects.all()) == [second]


def test_a_curator_neither_stops_nor_restarts_a_training(ada):
    own = ada.imports(improve="train")
    ada.client.force_login(make_user("chen", corpus=own.corpus, role=Role.CURATOR))
    ada.press("cancel", own)
    assert waiting() == ["retrain"]
    ends_unheard("retrain", "failed")
    assert ("Only an administrator" in ada.press("retry", own).text, waiting()) == (True, [])


def test_a_reviewer_sees_the_card_only_while_work_goes_on_and_cannot_stop_it(ada):
    own = ada.imports()
    ada.client.force_login(make_user("rui", corpus=own.corpus, role=Role.REVIEWER))
    page = ada.client.get(address := reverse("terms", args=[own.corpus_id])).text
    assert "List the terms" in page and reverse("preparation-cancel", args=[own.pk]) not in page
    ends_unheard("rank-terms", "failed")
    assert "card job" not in ada.client.get(address).text


def test_a_model_that_comes_another_way_takes_the_place_of_a_failed_training(ada):
    own = ada.imports(improve="train")
    run("rank-terms")
    ends_unheard("retrain", "failed")
    assert status(own) == "failed"
    model_goes_live()
    signals.tick.send(None)
    assert (waiting(), status(own)) == (["preannotate"], "queued")


def test_deleting_the_corpus_half_way_ends_all_but_the_training(ada, monkeypatch):
    own = ada.imports(improve="train")
    monkeypatch.setattr(discovering, "_rows", lambda terms: run("delete-corpus") or [])
    managing.delete_corpus(own.corpus, ada.user)
    run("rank-terms")
    assert (Job.objects.get(kind="rank-terms").message, waiting()) == ("The corpus was deleted.", ["retrain"])
    assert not (Corpus.stored.exists() or Preparation.objects.exists())
    assert ada.client.get(reverse("preparation-card", args=[own.pk])).headers["HX-Refresh"] == "true"
    assert "Train a model" in ada.client.get("/").text

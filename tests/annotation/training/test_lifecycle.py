"""Real training with the tiny encoder, through the jobs."""

import io
import json
import multiprocessing
import random
import shutil
import time
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from annotation import child
from annotation.models import ModelVersion, SuggestionChunk
from annotation.suggesters import neural, preannotation
from annotation.training import gate, in_child, questions, retraining, trials, versions
from annotation.training.snapshots import Snapshot
from mcgnn.config import preset
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank.annotations import Annotation
from termbank.corpus import revisions
from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.models import Concept, Job, Pair, Revision, Role, Split, Suggestion, Termbase, Worker
from termbank.taxonomy import editing as categories
from termbank.taxonomy import merging
from tests.support import ranked
from tests.support.corpora import exported, labelled, make_corpus, run_jobs
from tests.support.reviewing import Person, plain_corpus

TERMS = [
    ("主语", "subject", "Syn"),
    ("宾语", "object", "Syn"),
    ("声母", "initial", "Pho"),
    ("音节", "syllable", "Pho"),
    ("语素", "morpheme", "Mor"),
]
FRAMES = [("第{n}个{}很短", "The {} in {n} is short"), ("这里有{}{n}次", "Here {n} have a {}")]


def sentences(numbers):
    pairs = []
    for n in numbers:
        term, (zh, en) = TERMS[n % 5], FRAMES[n % 2]
        pairs.append(labelled(zh.format(term[0], n=n), en.format(term[1], n=n), term, id=f"p{n}"))
    return pairs


@pytest.fixture(scope="session")
def trained():
    return {}


@pytest.fixture
def quick(monkeypatch, trained, tmp_path_factory):
    """The same work without the child, which is slow to start, and with the same data trained once for all tests."""

    def call(function, *arguments, progress, check):
        if function is not in_child.train_model:
            return function(*arguments, progress)
        *data, folder = arguments[:4]
        if (key := repr((data, arguments[4:]))) not in trained:
            kept = tmp_path_factory.mktemp("trained") / "model"
            trained[key] = kept, function(*data, kept, *arguments[4:], progress)
        shutil.copytree(trained[key][0], folder)
        return trained[key][1]

    monkeypatch.setattr(child, "call", call)


@pytest.fixture
def book(transactional_db, tiny):
    """40 reviewed pairs to train on, 35 to test on, and 5 that await review."""
    Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})
    make_corpus(sentences(range(75)), reviewed=True)
    Pair.objects.update(split=Split.TRAIN)
    Pair.objects.filter(key__in=[f"p{n}" for n in range(40, 75)]).update(split=Split.TEST)
    return make_corpus([replace(pair, spans=()) for pair in sentences(range(75, 80))])


def retrain():
    out = io.StringIO()
    call_command("retrain", stdout=out)
    return out.getvalue()


def suggested_by():
    rows = Suggestion.objects.filter(suggester="model").order_by("pair")
    return [int(version.split("/")[0]) for version in rows.values_list("version", flat=True)]


def scramble_training_labels():
    chance = random.Random(0)
    for pair in Pair.objects.filter(split=Split.TRAIN, state=core.State.REVIEWED):
        zh_at, word, category = chance.randrange(len(pair.zh)), pair.en.split()[0], chance.choice(["Lex", "His"])
        spans = (
            core.Span("zh", zh_at, zh_at + 1, pair.zh[zh_at], category, 1),
            core.Span("en", 0, len(word), word, category, 1),
        )
        annotation = Annotation(spans, core.State.REVIEWED)
        revisions.save(pair.pk, annotation, base=pair.revision_id, change=revisions.new_change(None))


def test_a_scrambled_model_is_refused_and_versions_can_be_swapped(book, quick, client, administrator, settings):
    history = Revision.objects.count()
    assert "first model always goes live" in retrain()
    good = preannotation.live_model()
    assert gate.Evaluation.stored(good.evaluation).rows[0].candidate.f1 > 0.8
    assert (good.data["reviewed"], good.config["seed"], bool(good.training["curve"])) == (40, 0, True)
    assert suggested_by() == [good.pk] * 5
    assert [p.spans[0].text for p in exported(book)[75:]] == [zh for zh, _en, _category in TERMS]
    assert Revision.objects.count() == history
    assert "exactly this data" in retrain()

    scramble_training_labels()
    assert "Refused as no better" in retrain()
    bad = ModelVersion.objects.latest("pk")
    assert (preannotation.live_model(), bad.rival, suggested_by()) == (good, good, [good.pk] * 5)

    assert "Refused as no better" in retrain() and ModelVersion.objects.count() == 2

    tested = Pair.objects.get(key="p40")
    relabelled = Annotation((), core.State.REVIEWED)
    revisions.save(tested.pk, relabelled, base=tested.revision_id, change=revisions.new_change(None))
    assert "Refused as no better" in retrain()
    compared_again = ModelVersion.objects.latest("pk")
    assert "only compared again" in compared_again.job.log and compared_again.training == bad.training
    bad = compared_again

    done = Pair.objects.get(key="p75")
    revisions.save(done.pk, Annotation((), core.State.REVIEWED), base=None, change=revisions.new_change(administrator))
    client.force_login(administrator)
    client.post(f"/models/{bad.pk}/activate/")
    run_jobs()
    assert suggested_by() == [good.pk] + [bad.pk] * 4
    assert "Roll back to this" in client.get("/models/").text
    client.post(f"/models/{good.pk}/activate/")
    run_jobs()
    assert suggested_by() == [good.pk] * 5

    archive = client.get(f"/models/{good.pk}/download/").getvalue()
    assert len(json.loads(zipfile.ZipFile(io.BytesIO(archive)).read("snapshot.json"))["train"]) == 40
    client.post("/models/upload/", {"archive": ContentFile(archive, "model.zip")})
    run_jobs()
    copy = ModelVersion.objects.latest("pk")
    assert (copy.uploaded, copy.files, copy.verdict) == (True, good.files, "not_better")

    with pytest.raises(UserError, match="live model cannot be pruned"):
        versions.prune(good.pk, administrator)
    versions.prune(bad.pk, administrator)
    with pytest.raises(UserError, match="pruned"):
        versions.activate(bad.pk, administrator)
    stored = {path.parent.name for path in settings.MEDIA_ROOT.rglob("snapshot.json")}
    assert stored == {str(good.folder), str(copy.folder)}


def test_a_better_second_model_goes_live_and_a_rollback_from_it_stands(book, quick, administrator):
    others = Pair.objects.filter(key__in=[f"p{n}" for n in range(40) if n % 5])
    others.update(state=core.State.UNREVIEWED, aside=True)
    retrain()  # on one term of the five
    first = preannotation.live_model()
    others.update(state=core.State.REVIEWED)
    assert "Accepted: it scores" in retrain()
    second = preannotation.live_model()
    evaluation = gate.Evaluation.stored(second.evaluation)
    assert (second.verdict, second.rival, evaluation.pairs, evaluation.scarce) == ("better", first, 35, False)
    assert suggested_by()[-5:] == [second.pk] * 5

    versions.activate(first.pk, administrator)
    assert f"Nothing was trained: {second} had exactly this data" in retrain()
    assert (preannotation.live_model(), ModelVersion.objects.count()) == (first, 2)
    assert suggested_by()[-5:] == [first.pk] * 5


def test_a_model_learns_from_decisions_alone_and_is_judged_by_those_kept_from_it(
    transactional_db, tiny, quick, monkeypatch
):
    monkeypatch.setattr(questions, "SHARE", 0.5)
    monkeypatch.setattr(questions, "FEWEST", 1)
    editor = Person("eve", plain_corpus(*((pair.zh, pair.en) for pair in sentences(range(40)))), Role.CURATOR)
    Pair.objects.update(split=Split.TRAIN)
    for zh, en, category in TERMS:
        ranked.decide(editor, "accept", zh, en, category=category)
    retrain()
    model = preannotation.live_model()
    terms = gate.Evaluation.stored(model.evaluation).terms
    assert (model.data["reviewed"], model.data["partial"]) == (0, 4 * (5 - terms.accepted))
    proposed = Suggestion.objects.filter(suggester="model").values_list("terms", flat=True)
    found = Counter(term["text"] for each in proposed for term in each if term["align_id"])
    assert sum(found[zh] == 8 for zh, _en, _category in TERMS) >= 5 - terms.accepted
    assert "exactly this data" in retrain()

    editor.user.is_superuser = True
    editor.user.save()
    page = editor.client.get("/models/").text
    assert f"{terms.candidate.found} / {terms.to_find}" in page and "pairs that hold your decisions" in page


@pytest.mark.parametrize(("starter", "reviewed", "is_quick"), [(1, 99, True), (1, 100, False), (0, 1, False)])
def test_training_is_quick_while_the_starter_is_nearly_all_of_the_data(starter, reviewed, is_quick):
    [pair] = sentences([0])
    pairs = [pair] * (starter + reviewed) + [replace(pair, state=core.State.PARTLY_REVIEWED)] * 600
    config = trials.config_for(Snapshot(pairs, [], [], [], starter, 0))
    assert (config == preset("quick"), config == preset()) == (is_quick, not is_quick)


def test_a_models_suggestions_follow_a_change_of_categories(book, quick, administrator):
    def suggested():
        return [{span.category for span in pair.spans} for pair in exported(book)[75:80]]

    retrain()
    Concept.stored.all().delete()  # so that the model alone suggests
    call_command("preannotate", "book", stdout=io.StringIO())
    assert suggested() == [{"Syn"}, {"Syn"}, {"Pho"}, {"Pho"}, {"Mor"}]
    merging.merge("Mor", "Lex", administrator)
    categories.retire("Pho", administrator)
    run_jobs()
    assert suggested() == [{"Syn"}, {"Syn"}, set(), set(), {"Lex"}]
    Suggestion.objects.all().delete()
    call_command("preannotate", "book", stdout=io.StringIO())  # by a model that knows only the old categories
    assert suggested() == [{"Syn"}, {"Syn"}, set(), set(), {"Lex"}]
    categories.retire("Pho", administrator, retired=False)
    run_jobs()
    assert suggested() == [{"Syn"}, {"Syn"}, {"Pho"}, {"Pho"}, {"Lex"}]


def test_new_pairs_are_suggested_for_in_chunks_that_other_workers_share(book, monkeypatch):
    retrain()
    monkeypatch.setattr(preannotation, "CHUNK", 2)
    Worker.objects.bulk_create(Worker(name=name, queues=["gpu"]) for name in "ab")
    make_corpus([replace(pair, spans=()) for pair in sentences(range(80, 87))])
    [job] = queue.active(preannotation.PREANNOTATE)
    left = []

    def another_worker_joins(stage, done, total):
        if helper := queue.active(preannotation.ASSIST).first():
            left.append(SuggestionChunk.objects.count())
            run_job(helper.pk)
            left.append(SuggestionChunk.objects.count())

    neural.unload()
    run_job(job.pk, another_worker_joins)
    job.refresh_from_db()
    assert (left, job.result, len(suggested_by())) == ([4, 0], {"pairs": 7}, 12)
    assert job.message.endswith(("on cpu.", "on cuda."))
    assert neural._loaded.cache_info().misses == 1  # two jobs and four chunks, one load


def test_cancelling_kills_the_training_and_leaves_no_model(book):
    job = retraining.request(None)

    def cancel_once_it_trains(stage, done, total):
        if multiprocessing.active_children() and not Job.objects.get(pk=job.pk).cancel_requested:
            queue.cancel(job)
            time.sleep(1.5)

    run_job(job.pk, cancel_once_it_trains)
    job.refresh_from_db()
    assert (job.status, multiprocessing.active_children(), ModelVersion.objects.count()) == ("cancelled", [], 0)


def test_a_missing_parser_fails_the_job_with_what_to_do(book, monkeypatch, tmp_path):
    monkeypatch.setenv("MCGNN_PARSERS", str(tmp_path))
    with pytest.raises(UserError, match="core_web_sm"):
        retrain()


@pytest.mark.parametrize("content", [b"not a zip", None])
def test_an_upload_that_is_no_model_is_refused(transactional_db, quick, administrator, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("notes/readme.txt", "hello")
    job = retraining.upload(ContentFile(content or archive.getvalue(), "model.zip"), administrator)
    run_jobs()
    job.refresh_from_db()
    assert job.status == "failed" and "model" in job.message and "Unexpected" not in job.message
    assert not ModelVersion.objects.exists()


def test_preannotate_without_a_model_gives_the_glossarys_suggestions(transactional_db):
    corpus = make_corpus([core.Pair("音位变体", "allophones")])
    Suggestion.objects.all().delete()
    call_command("preannotate", "book", stdout=io.StringIO())
    assert [span.text for span in exported(corpus)[0].spans] == ["音位变体", "allophones"]
    with pytest.raises(UserError, match="the corpora are: 'book'"):
        call_command("preannotate", "boko")

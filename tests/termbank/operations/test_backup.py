import hashlib
import io
import json
import random
import threading
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import State
from termbank.annotations import Annotation
from termbank.corpus import revisions
from termbank.db import search
from termbank.models import Concept, Corpus, Pair, Role, User
from termbank.operations import backup, restoring
from tests.support.corpora import PASSWORD, exported, hard_text, labelled, make_corpus, make_user
from tests.support.processes import Installation
from tests.support.s3 import mock_bucket

pytestmark = pytest.mark.django_db(transaction=True)

MODEL, WEIGHTS = "models/1/模型.safetensors", random.Random(0).randbytes(100_000)


@pytest.fixture
def saved(tmp_path):
    corpus = make_corpus(
        [*hard_text(), labelled("声母很多", "Many initials", ("声母", "initials", "Pho"))], reviewed=True
    )
    make_corpus(hard_text(), "unreviewed")
    make_user("rui", corpus=corpus, role=Role.REVIEWER)
    default_storage.save(MODEL, ContentFile(WEIGHTS))
    backup.write(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(file):
    """All but the audit log, to which backing up and restoring add."""
    with zipfile.ZipFile(file) as archive:
        return {
            name: archive.read(name) if name.startswith("files/") else list(map(json.loads, archive.open(name)))
            for name in archive.namelist()
            if name not in ("manifest.json", "tables/termbank.auditentry.jsonl")
        }


def empty_everything():
    call_command("flush", interactive=False)
    default_storage.delete(MODEL)


def rewritten(path, changes):
    """A backup with other entries and a checksum that fits them."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, data)
        new.comment = old.comment
    body = out.getvalue()[: -backup.DIGEST_LENGTH]
    path.write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    return path


def test_a_restored_installation_has_the_same_data_and_goes_on_working(saved):
    before = exported(Corpus.objects.get(name="book"))
    empty_everything()
    restoring.restore(saved)
    assert exported(Corpus.objects.get(name="book")) == before
    assert contents(io.BytesIO(b"".join(backup.stream()))) == contents(saved)
    assert contents(saved)[f"files/{MODEL}"] == WEIGHTS
    assert User.objects.get().check_password(PASSWORD)
    make_corpus([labelled("声母之后", "After the initial")], "new")
    assert {pair.zh for pair in search.pairs_containing(Pair.objects.all(), "声母")} >= {"声母很多", "声母之后"}
    assert search.concepts_matching(Concept.objects.all(), "shengmu").exists()
    assert saved.stat().st_mode & 0o077 == 0


def test_a_backup_is_of_one_moment_and_holds_up_no_save(saved):
    def save_all():
        for pair in Pair.objects.filter(corpus__name="unreviewed"):
            revisions.save(pair.pk, Annotation(state=State.REVIEWED), base=None, change=revisions.new_change(None))
        connection.close()

    blocks = backup.stream()
    first = next(blocks)
    (saving := threading.Thread(target=save_all)).start()
    saving.join()
    assert contents(io.BytesIO(first + b"".join(blocks))) == contents(saved)
    assert not Pair.objects.exclude(state=State.REVIEWED).filter(corpus__name="unreviewed").exists()


def test_a_model_deleted_meanwhile_fails_the_backup(saved):
    blocks = backup.stream()
    next(blocks)
    default_storage.delete(MODEL)
    with pytest.raises(UserError, match="model was deleted"):
        list(blocks)


def test_any_damage_is_refused_and_nothing_is_stored(saved):
    whole = saved.read_bytes()
    empty_everything()
    places = [0, 10, len(whole) - 1, *random.Random(0).sample(range(len(whole)), 30)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for damaged in [b"", b"zh\ten\n", whole[: len(whole) // 2], whole + b"\n", *flipped]:
        saved.write_bytes(damaged)
        with pytest.raises(UserError, match="damaged"):
            restoring.restore(saved)
    assert not Corpus.stored.exists()
    assert not list(backup.stored_files())


def test_a_home_with_data_is_refused(saved):
    with pytest.raises(UserError, match="has data"):
        restoring.restore(saved)
    assert contents(io.BytesIO(b"".join(backup.stream()))) == contents(saved)


def test_files_that_no_restore_left_are_data_and_stay(saved):
    call_command("flush", interactive=False)
    with pytest.raises(UserError, match="has data"):
        restoring.restore(saved)
    assert list(backup.stored_files()) == [MODEL]


def test_a_restore_that_is_repeated_says_that_the_first_finished(saved):
    empty_everything()
    restoring.restore(saved)
    with pytest.raises(UserError, match="already been restored"):
        restoring.restore(saved)
    assert list(backup.stored_files()) == [MODEL]


def test_a_backup_from_a_newer_version_is_refused(saved):
    manifest = json.loads(zipfile.ZipFile(saved).read("manifest.json"))
    manifest["migrations"].append(["termbank", "9999_later"])
    with pytest.raises(UserError, match="newer version"):
        restoring.restore(rewritten(saved, {"manifest.json": json.dumps(manifest)}))


@pytest.mark.parametrize("change", [{"files/../outside": "x"}, {"tables/termbank.document.jsonl": ""}])
def test_a_restore_that_fails_half_way_leaves_the_home_empty(saved, tmp_path, change):
    whole = saved.read_bytes()
    empty_everything()
    with pytest.raises(Exception, match=r"(?i)impossible name|foreign key"):
        restoring.restore(rewritten(saved, change))
    assert not (tmp_path / "outside").exists()
    saved.write_bytes(whole)
    restoring.restore(saved)
    assert Corpus.objects.count() == 2


def test_an_administrator_downloads_a_backup(saved, client):
    client.force_login(make_user("ada", superuser=True))
    downloaded = b"".join(client.post(reverse("backup")).streaming_content)
    saved.write_bytes(downloaded)
    empty_everything()
    restoring.restore(saved)
    assert User.objects.count() == 2


def test_a_backup_moves_to_postgresql_with_s3_and_back_to_a_laptop(saved, tmp_path, postgres):
    with mock_bucket() as (environment, objects):
        server = Installation(tmp_path / "server", DATABASE_URL=postgres.new_database(), **environment)
        server.run("restore", saved)
        assert objects() == {f"department/{MODEL}": WEIGHTS}
        assert "s3://terms" in server.run("doctor", "--only", "storage").stdout
        server.run("backup", tmp_path / "server.zip")
    laptop = Installation(tmp_path / "laptop")
    laptop.run("restore", tmp_path / "server.zip")
    laptop.run("backup", tmp_path / "laptop.zip")
    assert contents(saved) == contents(tmp_path / "server.zip") == contents(tmp_path / "laptop.zip")

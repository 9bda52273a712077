"""The pages and commands that take glossaries in and out."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from docx import Document

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import Pair as Text
from termbank.concepts import export_jobs
from termbank.concepts.importing import jobs
from termbank.models import Job, Role
from termbank.taxonomy import editing as category_editing
from tests.support.corpora import make_corpus, make_user, run_jobs
from tests.support.glossaries import rows_of, saved
from tests.support.terms import add, concepts


def command(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()), stderr=out)
    return out.getvalue()


@pytest.mark.django_db(transaction=True)
def test_the_command_refuses_an_ambiguous_file_takes_the_choices_and_applies_edits(tmp_path):
    (path := tmp_path / "terms.csv").write_text(
        "母音,元音/元音素,vowel,语音\n子音,辅音,consonant,语音", encoding="utf-8"
    )
    with pytest.raises(UserError, match=r"terms.csv: columns 1 .* and 2 .*--column"):
        command("import_terms", path)
    with pytest.raises(UserError, match="The roles are"):
        command("import_terms", path, "--column", "1=colour")
    choices = ["--column", "2=zh", "--column", "1=admitted", "--keep-together", "/", "--category", "语音=Pho"]
    assert "1=admitted 2=zh 3=en 4=category" in command("import_terms", path, *choices, "--preview")
    assert not concepts()
    command("import_terms", path, *choices)
    vowel = concepts()["元音/元音素 / vowel"]
    assert (vowel.categories, vowel.zh[1].text) == (("Pho",), "母音")

    command("export_terms", "--format", "csv", "--out", path)
    rows = rows_of(path.read_bytes())
    rows["辅音"]["en"] = "contoid"
    path.write_text(saved(rows), encoding="utf-8")
    assert "not applied: 1" in command("import_terms", path)
    assert "“consonant” → “contoid”" in command("import_terms", path, "--update", "--preview")
    assert "Changes applied: 1" in command("import_terms", path, "--update")
    assert "辅音 / contoid" in concepts()


@pytest.mark.django_db
def test_the_preview_of_a_long_file_is_a_job_that_keeps_the_choices(client, administrator, monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_ROWS", 1)
    client.force_login(administrator)
    file = SimpleUploadedFile("a.csv", "zh,en\n语素/词素,morpheme\n声母,initial".encode())
    address = client.post(reverse("terms-import"), {"file": file})["Location"]
    for form in ({}, {"mark-47": "no"}):
        waiting = client.post(address, form, follow=True)
        assert waiting.context["job"].status == "queued"
        run_jobs()
    page = client.get(address)
    assert "Concepts added: 2" in page.text
    assert "<strong>语素/词素</strong>" in page.text
    assert '<option value="no" selected>' in page.text
    client.post(address, {"mark-47": "no", "start": ""})
    run_jobs()
    assert "语素/词素 / morpheme" in concepts()
    assert not Job.objects.filter(kind="preview-terms").exists()


@pytest.mark.django_db
def test_a_corpus_s_glossary_is_exported_for_its_members_and_retired_categories_are_offered(client, tmp_path):
    book = make_corpus([Text("声母在前。", "The initial comes first.")])
    add("声母", "initial", "Pho")
    add("语素", "morpheme")
    category_editing.retire("Pho", None)
    command("export_terms", "--format", "xlsx", "--corpus", "book", "--out", out := tmp_path / "out.xlsx")
    assert list(rows_of(out.read_bytes())) == ["声母"]
    command("export_terms", "--format", "docx", "--order", "english", "--columns", "zh,en", "--out", out)
    rows = [[cell.text for cell in row.cells] for row in Document(out).tables[0].rows]
    assert rows[::2] == [["English", "Chinese"], ["initial", "声母"], ["morpheme", "语素"]]
    wanted = {"format": "csv", "corpus": book.pk}
    client.force_login(make_user("sam"))
    assert client.get(reverse("terms-export"), wanted).status_code == 404
    client.force_login(make_user("mei", corpus=book, role=Role.VIEWER))
    assert list(rows_of(client.get(reverse("terms-export"), wanted).getvalue())) == ["声母"]
    assert "Phonology (retired)" in client.get(reverse("terms-export")).text


@pytest.mark.django_db
def test_a_long_export_is_a_job_that_keeps_the_file(client, administrator, monkeypatch):
    monkeypatch.setattr(export_jobs, "AT_ONCE", 0)
    book = make_corpus([Text("声母在前。", "The initial comes first.")])
    add("声母", "initial")
    add("语素", "morpheme")
    client.force_login(administrator)
    job = client.get(reverse("terms-export"), {"format": "csv", "corpus": book.pk}, follow=True).context["job"]
    run_jobs()
    job.refresh_from_db()
    assert list(rows_of(client.get(job.result["download"]).getvalue())) == ["声母"]

"""Getting the models without a terminal."""

import io
import json
import uuid
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from annotation.models import ModelVersion
from annotation.suggesters import model_files
from annotation.training import fetching
from mcgnn import downloads
from mcgnn.config import DEFAULT_ENCODER
from mcgnn.downloads import encoders, packs, parsers, sources
from termbank.jobs.running import run_job
from termbank.models import Job
from tests.support.mirror import serving, use_computer


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    use_computer(monkeypatch, tmp_path)
    with serving(monkeypatch) as server:
        yield server


def run_last():
    run_job(Job.objects.latest("pk").pk)
    return Job.objects.latest("pk")


def test_the_page_of_a_failed_download_offers_a_mirror_and_goes_on_from_it(mirror, visit, administrator):
    mirror.status = 403
    fetching.request(administrator)
    page = visit(administrator, f"/jobs/{run_last().pk}/")
    mirror.status, mirror.requests = None, []
    page.get_by_label("Download from").select_option(label="Mirrors in mainland China")
    page.get_by_role("button", name="Download from there").click()
    page.get_by_role("button", name="Cancel").wait_for()
    assert (run_last().status, Job.objects.count(), downloads.missing()) == ("succeeded", 1, [])
    assert {path.split("/")[1] for path, _ in mirror.requests} == {"china"}


def test_pages_say_what_will_be_downloaded_until_it_is_here(mirror, client, administrator):
    client.force_login(administrator)
    pages, notice = ["/models/", reverse("import")], f"{DEFAULT_ENCODER} (6&nbsp;MB)"
    assert all(notice in client.get(path).text for path in pages)
    assert "Apache-2.0" in client.get("/models/downloads/").text
    downloads.download_all()
    assert not any(notice in client.get(path).text for path in pages)


def test_an_address_of_ones_own_is_checked_and_kept(mirror, client, administrator):
    client.force_login(administrator)
    refused = client.post("/models/downloads/start/", {"mirror": "other", "encoders": "my mirror"})
    assert ("begins with https://" in refused.text, 'value="my mirror"' in refused.text) == (True, True)
    assert (Job.objects.count(), sources.chosen()) == (0, sources.NAMED["none"])
    client.post("/models/downloads/start/", {"mirror": "other", "encoders": f" {mirror.url}/own/ "})
    assert sources.chosen() == sources.Sources(f"{mirror.url}/own", sources.NAMED["none"].parsers)


def test_another_mirror_takes_over_from_a_download_that_is_under_way(mirror, client, administrator):
    client.force_login(administrator)
    for name in ("none", "none", "china"):
        client.post("/models/downloads/start/", {"mirror": name})
        Job.objects.filter(pk=Job.objects.earliest("pk").pk).update(status=Job.Status.RUNNING)
    assert list(Job.objects.order_by("pk").values_list("cancel_requested", flat=True)) == [True, False]


def test_the_models_file_goes_from_one_browser_to_another(
    mirror, client, administrator, transactional_db, monkeypatch, tmp_path
):
    client.force_login(administrator)
    downloads.download_all()
    pack = client.get("/models/downloads/pack/").getvalue()
    use_computer(monkeypatch, tmp_path / "other")
    mirror.status = 403
    for content, status in ((pack[:-999], "failed"), (pack, "succeeded")):
        client.post("/models/downloads/unpack/", {"pack": io.BytesIO(content)})
        assert run_last().status == status
    assert (downloads.missing(), default_storage.listdir("uploads")[1]) == ([], [])


def test_the_stages_are_in_the_catalogue():
    assert {encoders.STAGE, *parsers.STAGES.values(), packs.UNPACKING} == set(fetching.STAGES)


def test_an_older_model_is_downloaded_with_its_licences(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "manifest.json").write_text(json.dumps({"config": {"encoder": DEFAULT_ENCODER}}))
    version = ModelVersion(folder=uuid.uuid4())
    version.files = model_files.put(tmp_path / "old", version.folder)
    with zipfile.ZipFile(io.BytesIO(b"".join(model_files.zipped(version)))) as archive:
        assert f"{DEFAULT_ENCODER}: Apache-2.0" in archive.read("LICENCES.txt").decode()

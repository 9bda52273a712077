"""Downloads, against a mirror of the test's own on the loopback interface."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from mcgnn import cli, downloads
from mcgnn.config import DEFAULT_ENCODER
from mcgnn.core.errors import UserError
from mcgnn.downloads import packs, sources, transfer
from tests.support.mirror import COMMIT, WEIGHTS, serving, use_computer

EVERYTHING = [DEFAULT_ENCODER, "zh_core_web_sm", "en_core_web_sm"]


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    use_computer(monkeypatch, tmp_path)
    with serving(monkeypatch) as server:
        yield server


def weights(progress=lambda *report: None):
    return (downloads.encoder_path(DEFAULT_ENCODER, progress) / "model.safetensors").read_bytes()


def partials(folder):
    return list(folder.rglob("*.partial"))


def test_download_says_what_it_fetches_and_takes_the_pinned_revision_once(mirror, capsys):
    assert downloads.missing() == EVERYTHING
    assert cli.main(["download"]) == 0
    assert capsys.readouterr().out.startswith(f"To be downloaded: {DEFAULT_ENCODER}: 6 MB, licence Apache-2.0")
    assert downloads.missing() == []
    assert all(f"/resolve/{COMMIT}/" in path or path.endswith(".conda") for path, _ in mirror.requests)
    mirror.requests.clear()
    assert (cli.main(["download"]), mirror.requests) == (0, [])


def test_the_parsers_can_be_had_alone(mirror):
    assert cli.main(["download", "--parsers-only"]) == 0
    assert downloads.missing() == [DEFAULT_ENCODER]


def test_any_encoder_of_the_hub_comes_without_its_other_files(mirror, monkeypatch):
    monkeypatch.setenv("MCGNN_ENCODER", "test/encoder")
    mirror.drops = [1_000_000]
    assert (downloads.encoder_path("test/encoder") / "model.safetensors").read_bytes() == WEIGHTS
    assert "test/encoder" not in downloads.missing()
    assert not any("onnx" in path for path, _ in mirror.requests)


@pytest.mark.parametrize(("resumes", "drops"), [(True, [1_000_000] * 4), (False, [3_000_000, 1_000_000, 4_000_000])])
def test_a_dropped_connection_is_taken_up_and_progress_never_falls(mirror, resumes, drops):
    mirror.resumes, mirror.drops, reports = resumes, drops, []
    assert weights(lambda stage, *report: reports.append(report)) == WEIGHTS
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == ((0, 6), (6, 6))
    assert not resumes or mirror.sent < len(WEIGHTS) + 100


def test_cancelled_downloads_leave_one_part_from_which_the_next_goes_on(mirror, tmp_path):
    for limit in (2, 3, 4):
        with pytest.raises(ZeroDivisionError):
            weights(lambda stage, done, total, limit=limit: 1 / (done < limit))
        [partial] = partials(tmp_path)
    assert DEFAULT_ENCODER in downloads.missing()
    had = partial.stat().st_size
    assert weights() == WEIGHTS
    assert (mirror.requests[-1][1]["Range"], had > 2_900_000, partials(tmp_path)) == (f"bytes={had}-", True, [])


def test_a_failure_keeps_what_came_even_if_a_login_page_follows(mirror, tmp_path):
    mirror.drops = [2_000_000, 0, 0]
    with pytest.raises(UserError, match="goes on from where it stopped"):
        weights()
    mirror.content_type = "text/html"
    with pytest.raises(UserError, match="a web page came"):
        weights()
    assert [partial.stat().st_size for partial in partials(tmp_path)] == [2_000_000]


def test_two_downloads_at_once_share_one(mirror):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: weights() == WEIGHTS, range(2))) == [True, True]
    assert mirror.sent < len(WEIGHTS) + 100


def test_a_mirror_cannot_pass_off_another_file(mirror, tmp_path):
    mirror.files["model.safetensors"] = WEIGHTS[::-1]
    with pytest.raises(UserError, match=r"not the true model\.safetensors"):
        weights()
    assert (downloads.missing(), partials(tmp_path)) == (EVERYTHING, [])


@pytest.mark.parametrize(("options", "name"), [([], "The encoder"), (["--parsers-only"], "The parser zh_core_web_sm")])
def test_a_failure_names_the_model_the_server_the_cause_and_the_ways_out(mirror, capsys, options, name):
    mirror.status = 403
    assert cli.main(["download", *options]) == 1
    message = capsys.readouterr().err.splitlines()[-1]
    assert message.startswith(f"mcgnn: {name}")
    assert "from 127.0.0.1 (the server answered 403)" in message
    assert transfer.is_failure(message)


def test_offline_nothing_is_asked_for(mirror, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match="is not on this machine"):
        weights()
    assert mirror.requests == []


def test_a_chosen_mirror_is_kept_gets_no_token_and_yields_to_the_variables(mirror, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setenv("MCGNN_PARSERS_MIRROR", f"{mirror.url}/own/")
    assert cli.main(["download", "--mirror", "china", "--parsers-only"]) == 0
    weights()
    assert [path.split("/")[1] for path, _ in mirror.requests] == ["own"] * 2 + ["china"] * 3
    assert not any("Authorization" in headers for _, headers in mirror.requests)
    monkeypatch.setenv("HF_ENDPOINT", f"{mirror.url}/hub")
    assert sources.current().encoders == f"{mirror.url}/hub"


@pytest.fixture
def pack(mirror, monkeypatch, tmp_path):
    """Made on one computer. The test goes on at another, which has no network."""
    assert cli.main(["download", "--pack", str(tmp_path)]) == 0
    use_computer(monkeypatch, tmp_path / "other")
    mirror.status = 403
    return tmp_path / packs.NAME


def test_one_file_carries_every_model_to_a_computer_without_a_network(pack):
    assert downloads.missing() == EVERYTHING
    for _twice in range(2):
        assert cli.main(["download", "--from", str(pack)]) == 0
    assert (downloads.missing(), weights()) == ([], WEIGHTS)
    with zipfile.ZipFile(pack) as archive:
        assert f"{DEFAULT_ENCODER}: Apache-2.0" in archive.read("LICENCES.txt").decode()


def test_a_damaged_or_foreign_pack_is_refused_whole(pack):
    def changed(name, content):
        with zipfile.ZipFile(pack) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
            for member in old.namelist():
                new.writestr(member, content if member.endswith(name) else old.read(member))
        return result.getvalue()

    misnamed = changed("models.json", '{"encoders": {"a/b": "../parsers"}}')
    for content in (b"", pack.read_bytes()[:-999], changed("model.safetensors", WEIGHTS[::-1]), misnamed):
        with pytest.raises(UserError, match="not a whole file of models"):
            packs.install(io.BytesIO(content))
    assert downloads.missing() == EVERYTHING


def test_a_trained_model_names_its_licences(model_folder, encoder):
    notice = (model_folder / "LICENCES.txt").read_text()
    assert encoder.name in notice
    assert "zh_core_web_sm: MIT" in notice


@pytest.mark.parametrize("layout", ["zh_core_web_sm", "zh_core_web_sm/zh_core_web_sm-3.8.0", "zh_core_web_sm-3.8.0"])
def test_folders_of_ones_own_are_used_as_they_are(monkeypatch, tmp_path, encoder, layout):
    (tmp_path / layout).mkdir(parents=True)
    (tmp_path / layout / "config.cfg").touch()
    monkeypatch.setenv("MCGNN_PARSERS", str(tmp_path))
    monkeypatch.setenv("MCGNN_ENCODER", str(encoder))
    monkeypatch.setenv("MCGNN_ALIGNER", str(encoder))
    assert (downloads.parser_path("zh"), downloads.encoder_path(str(encoder))) == (tmp_path / layout, encoder)
    assert downloads.missing() == ["en_core_web_sm"]
    with pytest.raises(UserError, match="en_core_web_sm is not in"):
        downloads.parser_path("en")

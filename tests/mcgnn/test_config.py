import pytest

from mcgnn.config import preset
from mcgnn.core.errors import UserError


def test_the_paper_preset_is_table_5():
    table = {
        "encoder": "FacebookAI/xlm-roberta-base",
        "learning_rate": 2e-5,
        "encoder_learning_rate": 2e-5,
        "epochs": 50,
        "batch_size": 64,
        "accumulation": 2,
        "hidden_size": 256,
        "dropout": 0.1,
        "max_length": 256,
        "cooccurrence_window": 5,
        "graph_layers": 2,
        "semantic_neighbours": 10,
        "max_relative_position": 8,
    }
    assert {name: getattr(preset("paper"), name) for name in table} == table


@pytest.mark.parametrize(("available", "name"), [(True, "gpu"), (False, "cpu")])
def test_the_device_chooses_the_default(monkeypatch, available, name):
    monkeypatch.setattr("torch.cuda.is_available", lambda: available)
    monkeypatch.setattr("mcgnn.devices.gpu_problem", lambda: "")
    assert preset() == preset(name)


def test_arguments_outrank_the_environment_which_outranks_the_preset(monkeypatch, tmp_path):
    (tmp_path / "settings.json").write_text('{"epochs": 2, "seed": 3}', encoding="utf-8-sig")
    monkeypatch.setenv("MCGNN_CONFIG", str(tmp_path / "settings.json"))
    monkeypatch.setenv("MCGNN_ENCODER", "folder")
    config = preset("CPU", seed=4)
    assert (config.encoder, config.epochs, config.seed) == ("folder", 2, 4)
    assert preset("bilstm").encoder == ""


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epoch": 1}, "no setting 'epoch'"),
        ({"epochs": "many"}, "epochs must be a whole number"),
        ({"epochs": 0}, "epochs must be from 1"),
        ({"dropout": 5}, "dropout must be from 0 to 1"),
        ({"syntax": 0}, "true or false"),
        ({"links": "magic"}, "one of learned, order, composite"),
        ({"heads": 7}, "multiple of"),
        ({"name": "best"}, "no preset 'best'"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(UserError, match=message):
        preset(**{"name": "cpu"} | changes)


@pytest.mark.parametrize("content", ["{epochs: 1}", "[]"])
def test_a_bad_settings_file_is_named(monkeypatch, tmp_path, content):
    (tmp_path / "settings.json").write_text(content)
    monkeypatch.setenv("MCGNN_CONFIG", str(tmp_path / "settings.json"))
    with pytest.raises(UserError, match=r"MCGNN_CONFIG names .*settings\.json"):
        preset("cpu")

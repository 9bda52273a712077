import json
from dataclasses import replace
from pathlib import Path

import pytest

from mcgnn import artifact
from mcgnn.cli import main
from mcgnn.core import bio, jsonl
from mcgnn.core.pairs import State
from mcgnn.core.progress import silent
from mcgnn.files import read_glossary, read_pairs, write_pairs
from tests.support.models import tiny_environment


@pytest.fixture
def mcgnn(capsys, tmp_path, monkeypatch):
    """Runs a command line in a scratch folder. Gives its output, or its error output if `status` is not 0."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "160")

    def run(line, status=0):
        capsys.readouterr()
        assert main(line.split()) == status
        return capsys.readouterr()[bool(status)]

    return run


@pytest.fixture
def tiny_defaults(tmp_path, monkeypatch):
    for name, value in tiny_environment(tmp_path).items():
        monkeypatch.setenv(name, value)


def test_train_predict_evaluate_and_compare(mcgnn, tiny_defaults, pairs):
    write_pairs(pairs[:40], Path("train.jsonl"))
    Path("dev.bio").write_text("".join(bio.write(pairs[30:50])), encoding="utf-16")
    Path("terms.tsv").write_text("zh\ten\tcategory\n音位\tphoneme\tPho\n", encoding="gb18030")
    assert "The model is in model." in mcgnn(
        "train train.jsonl --dev dev.bio --out model --glossary terms.tsv --seed 7"
    )
    assert json.loads(Path("model/manifest.json").read_bytes())["config"]["seed"] == 7

    mcgnn("predict model dev.bio --out new/found.jsonl --glossary terms.tsv")
    records = [json.loads(line) for line in Path("new/found.jsonl").read_bytes().splitlines()]
    assert [(record["id"], record["zh"]) for record in records] == [(pair.id, pair.zh) for pair in pairs[30:50]]

    result = json.loads(mcgnn("evaluate dev.bio new/found.jsonl --train train.jsonl --json"))
    assert result["seen"]["zh"]["f1"] > result["overall"]["zh"]["f1"] > max(result["unseen"]["zh"]["f1"], 20)
    assert sum(own["share"] for own in result["errors"].values()) == pytest.approx(100, abs=0.01)
    tables = mcgnn("evaluate dev.bio new/found.jsonl")
    assert all(word in tables for word in ("Pho", "boundary", "misalignment", f"{result['overall']['link']['f1']:.1f}"))

    compared = json.loads(mcgnn("compare dev.bio new/found.jsonl dev.bio --json"))
    assert (compared["zh"]["first"], compared["zh"]["second"]) == (result["overall"]["zh"]["f1"], 100)
    assert "10,000 resamples" in mcgnn("compare dev.bio dev.bio dev.bio")


def test_the_starter_glossary_serves_its_own_categories_and_yields_to_the_users(mcgnn, tiny_defaults, marked):
    def glossary_after(category, options=""):
        pair = marked("[声母|Pho|1]很多", "many [initials|Pho|1]")
        write_pairs([pair.with_spans([replace(span, category=category) for span in pair.spans])], Path("train.jsonl"))
        mcgnn(f"train train.jsonl --out model --set epochs=1 {options}")
        return artifact.load(Path("model"), silent).glossary

    Path("terms.tsv").write_text("zh\ten\n音位\tsound unit\n", encoding="utf-8")
    own, *shipped = glossary_after("Pho", "--glossary terms.tsv")
    assert own.en == ("sound unit",)
    assert {entry.category for entry in shipped} == {"Pho"}
    assert {"元音", "音位"} & {term for entry in shipped for term in entry.zh} == {"元音"}
    assert not glossary_after("Pho", "--no-starter")
    assert not glossary_after("Drug")


@pytest.mark.parametrize("name", ["cpu", "mdgnn"])
def test_a_one_language_file_with_its_own_labels_trains(mcgnn, tiny_defaults, name):
    sentence = "{} B-NAME\n{} E-NAME\n在 O\n北 B-LOC\n京 M-LOC\n市 E-LOC\n\n"
    Path("names.bmes").write_text("".join(sentence.format(*name) for name in ["王明", "李华"] * 16), encoding="utf-8")
    mcgnn(f"train names.bmes --dev names.bmes --out model --preset {name} --set dropout=0 --set batch_size=4")
    mcgnn("predict model names.bmes --out found.jsonl")
    result = json.loads(mcgnn("evaluate names.bmes found.jsonl --json"))
    assert (result["overall"]["zh"]["f1"], result["overall"]["link"]["f1"]) == (100, None)
    assert list(result["categories"]) == ["LOC", "NAME"]


def test_suggestions_neither_train_nor_come_out_as_reviewed(mcgnn, marked):
    states = (State.REVIEWED, State.UNREVIEWED)
    write_pairs(
        [marked(f"[{term}]", state=state) for term, state in zip("格体", states, strict=True)], Path("in.jsonl")
    )
    mcgnn("train in.jsonl --out model --preset dictionary")
    mcgnn("predict model in.jsonl --out found.jsonl")
    found = [(pair.id, pair.state, len(pair.spans)) for pair in read_pairs(Path("found.jsonl"))]
    assert found == [("1", State.UNREVIEWED, 1), ("2", State.UNREVIEWED, 0)]


def test_pairs_are_matched_by_id_and_a_missing_one_counts_as_nothing_found(mcgnn, marked):
    reference = [marked(f"[{term}]", id=term) for term in "格体时"]
    write_pairs(reference, Path("reference.jsonl"))
    write_pairs([reference[2], reference[0]], Path("found.jsonl"))
    assert json.loads(mcgnn("evaluate reference.jsonl found.jsonl --json"))["overall"]["zh"]["f1"] == 80
    write_pairs([replace(reference[0], id="体")], Path("found.jsonl"))
    assert "'体' has one text in the reference and another" in mcgnn("evaluate reference.jsonl found.jsonl", 1)


def test_a_users_brackets_are_not_markup(mcgnn):
    term = {"side": "en", "start": 0, "end": 7, "category": "[/b]"}
    Path("reference.jsonl").write_text(json.dumps({"zh": "", "en": "[/bold]", "terms": [term]}))
    Path("found.jsonl").write_text(json.dumps({"zh": "", "en": "[/bold]", "terms": []}))
    assert "[/bold] ([/b], at 0)" in mcgnn("evaluate reference.jsonl found.jsonl")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train absent.jsonl --out model", "absent.jsonl: No such file"),
        ("train bad.jsonl --out model", "bad.jsonl, line 2: not valid JSON"),
        ("train good.jsonl --out model --preset best", "no preset 'best'"),
        ("train good.jsonl --out model --set epochs=none", "epochs must be a whole number"),
        ("train good.jsonl --out model --glossary good.jsonl", "good.jsonl: a glossary needs a header row"),
        ("train good.jsonl --out bad.jsonl", "bad.jsonl is a file"),
        ("train good.jsonl --out model --set encoder=./nowhere", "not the folder of an encoder"),
        ("predict nowhere good.jsonl --out kept.jsonl", "There is no model in nowhere"),
        ("predict nowhere bad.jsonl --out kept.jsonl", "bad.jsonl, line 2"),
        ("predict nowhere good.jsonl --out good.jsonl", "names the input file"),
        ("evaluate . good.jsonl", "Is a directory"),
        ("evaluate kept.jsonl good.jsonl", "no labelled pair"),
    ],
)
def test_a_failure_is_a_message_and_loses_nothing(mcgnn, pairs, line, message):
    write_pairs(pairs[:2], Path("good.jsonl"))
    Path("bad.jsonl").write_text(f"{next(jsonl.write(pairs))}{{oops\n", encoding="utf-8")
    Path("kept.jsonl").write_text('{"zh": "", "en": ""}')
    assert message in mcgnn(line, status=1)
    assert Path("kept.jsonl").read_text() == '{"zh": "", "en": ""}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_glossary_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "terms.tsv").write_bytes("My terms\r\nZH\tEN\r\n\r\n声母\tinitial|onset\r\n".encode(encoding))
    assert [(entry.zh, entry.en) for entry in read_glossary(tmp_path / "terms.tsv")] == [
        (("声母",), ("initial", "onset"))
    ]

import pytest

from annotation.suggesters import neural, running, termbase
from mcgnn.config import preset
from mcgnn.core.pairs import Pair as Text
from mcgnn.training import train
from termbank.models import Pair
from tests.support.corpora import exported, labelled, make_corpus, run_jobs
from tests.support.models import TINY, starter_glossary
from tests.support.terms import add, links

pytestmark = pytest.mark.django_db

SHARP = Text("他的声调很冷", "His tone was cold")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model that has learnt that this is no linguist's tone, although the starter has the word."""
    settings = {"encoder": "", "embedding_size": 16, "word_features": False, "syntax": False, "epochs": 40}
    pairs = [SHARP, labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"))]
    folder = tmp_path_factory.mktemp("model")
    train(pairs, [], folder, config=preset("cpu", **TINY | settings), glossary=starter_glossary())
    return folder


def read_by_the_model(folder):
    book = make_corpus([SHARP])
    assert links(exported(book)[0]) == [("声调", "tone")]
    running.suggest(neural.NeuralSuggester(1, folder, termbase.entries()), [Pair.objects.get().pk])
    return book


def test_a_model_overrules_the_starter_but_not_a_term_that_is_approved_or_came_later(folder, monkeypatch):
    monkeypatch.setattr(neural, "PAIRS_TO_JUDGE", 2)
    book = read_by_the_model(folder)
    assert links(exported(book)[0]) == []
    add("冷", "cold", state="proposed")
    add("声调", "tone")
    run_jobs()
    assert links(exported(book)[0]) == [("声调", "tone"), ("冷", "cold")]


def test_a_model_that_has_learnt_from_few_pairs_overrules_nothing(folder):
    assert links(exported(read_by_the_model(folder))[0]) == [("声调", "tone")]

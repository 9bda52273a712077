import shutil

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoConfig, AutoModel

from mcgnn.core.pairs import Pair
from mcgnn.inference import Predictor
from mcgnn.nn import pretrained
from mcgnn.nn.bert import Bert, states_of
from mcgnn.training import train

SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def saved(kind, encoder, folder, **changes):
    """A random encoder of this kind, with the tiny one's tokenizer."""
    torch.manual_seed(0)
    size = SIZE | {"vocab_size": AutoConfig.from_pretrained(encoder).vocab_size, "initializer_range": 0.2}
    model = AutoModel.from_config(AutoConfig.for_model(kind, **size | changes)).eval()
    model.save_pretrained(shutil.copytree(encoder, folder))
    return model


@pytest.mark.parametrize(
    ("kind", "changes", "is_ours"),
    [
        ("bert", {}, True),
        ("xlm-roberta", {"type_vocab_size": 1}, True),
        ("roberta", {"type_vocab_size": 1}, True),
        ("ernie", {"use_task_id": True}, True),
        ("bert", {"hidden_act": "relu"}, False),
        ("electra", {"embedding_size": 16}, False),
    ],
)
@torch.no_grad()
def test_an_encoder_gives_the_states_that_transformers_does(encoder, tmp_path, kind, changes, is_ours):
    theirs = saved(kind, encoder, tmp_path / "own", **changes)
    found = pretrained.read(tmp_path / "own", 0)
    ids, types = torch.randint(5, 50, (2, 7)), (torch.arange(7) > 2).long().expand(2, -1)
    mask = torch.arange(7) < torch.tensor([[4], [7]])
    typed = {"token_type_ids": types} if theirs.config.type_vocab_size > 1 else {}
    expected = theirs(ids, mask, output_hidden_states=True, **typed).hidden_states
    assert isinstance(found.transformer, Bert) == is_ours
    states = states_of(found.transformer, found.table[ids], types, mask)
    assert_close(states, [own[mask] for own in expected], atol=1e-4, rtol=1e-4)


def test_an_encoder_of_another_kind_trains_and_predicts(tiny, encoder, pairs, tmp_path):
    saved("distilbert", encoder, tmp_path / "own", hidden_dim=64)
    config = tiny(epochs=1, encoder=str(tmp_path / "own"), mixed_precision=True, frozen_share=0.5)
    train(pairs[:4], [], tmp_path / "model", config=config)
    (prediction,) = Predictor.load(tmp_path / "model").predict([Pair("元音", "vowel")])
    assert prediction.alignment

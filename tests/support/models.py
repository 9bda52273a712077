"""A tiny encoder with random weights, under which training takes seconds."""

import json
import string
from collections import Counter
from pathlib import Path

from mcgnn.core import jsonl, starter
from mcgnn.core.units import units_of

STARTER = Path(__file__).parents[2] / "termbank" / "data" / "starter"

TINY = {
    "hidden_size": 64,
    "heads": 2,
    "graph_layers": 1,
    "frozen_share": 0.0,
    "epochs": 10,
    "min_steps": 0,
    "patience": 0,
    "batch_size": 8,
    "encoder_learning_rate": 0.003,
    "learning_rate": 0.01,
    "term_swap": 0.0,
    "mixed_precision": False,
}


def starter_pairs():
    with (STARTER / "pairs.jsonl").open("rb") as lines:
        return list(jsonl.read(lines))


def starter_glossary():
    return list(starter.entries())


def tiny_encoder(directory):
    """Write a two-layer BERT, with the starter pairs' characters and words as its vocabulary. Needs no network."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    units = Counter(
        unit.text for pair in starter_pairs() for side in ("zh", "en") for unit in units_of(pair.text(side), side)
    )
    letters = [*string.printable.strip(), *(f"##{letter}" for letter in string.ascii_letters + string.digits)]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *units])
    folder = Path(directory) / "tiny-encoder"
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    model = BertModel(BertConfig(vocab_size=len(pieces), **size))
    model.embeddings.word_embeddings.weight.data *= 10  # so that a piece's identity outweighs its position
    model.save_pretrained(folder)
    return folder


def tiny_environment(directory):
    """The variables under which default training on some 60 starter pairs takes seconds and learns their terms."""
    settings = Path(directory) / "tiny-config.json"
    encoder = tiny_encoder(directory)
    settings.write_text(json.dumps(TINY))
    return {"MCGNN_ENCODER": str(encoder), "MCGNN_CONFIG": str(settings), "OMP_NUM_THREADS": "1"}

"""What needs `transformers`: reading an encoder's folder, and running the kinds that are not built like BERT.

That library takes seconds to import, so a saved model of the usual kinds never loads this module.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from mcgnn.core.errors import UserError
from mcgnn.nn.bert import Bert, Description, is_bert

_ACTIVE = re.compile("^_|auto_map|implementation|kernel(?!_size)|quantization")


@dataclass(frozen=True)
class Pretrained:
    description: Description
    transformer: Any  # a Bert, or another kind for `states_of`
    table: Tensor  # [pieces, width], mapped from the file
    tokenizer: Tokenizer

    @property
    def most_pieces(self) -> int:
        return int(self.description.get("max_position_embeddings", 512)) - 2


def read(folder: Path, layers: int) -> Pretrained:
    """With only the lowest `layers`; 0 keeps all."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        _check_kind(config.model_type)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or 1000)
        config.attention_probs_dropout_prob = 0.0
        model = AutoModel.from_pretrained(folder, config=config, dtype=torch.float32, attn_implementation="eager")
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    except Exception as error:  # each file format has its own errors
        raise UserError(f"The encoder in {folder} cannot be loaded: {error}") from None
    description = {name: value for name, value in config.to_dict().items() if not name.startswith("_")}
    description |= {"hidden_size": config.hidden_size, "num_hidden_layers": config.num_hidden_layers}  # by any name
    table = model.get_input_embeddings().weight.detach()
    transformer = Bert(description) if is_bert(description) else unfilled(description)
    weights = model.state_dict()
    for name, target in transformer.state_dict().items():
        if weights[name].data_ptr() != table.data_ptr():
            target.copy_(weights[name])
    return Pretrained(description, transformer.eval(), table, tokenizer)


def unfilled(description: Description) -> Any:
    """The description may come from someone else's model, so it cannot name code or kernels to be fetched."""
    _check_kind(description["model_type"])
    plain = {name: value for name, value in description.items() if not _ACTIVE.search(name)}
    unused = (description.get("pad_token_id") or 0) + 1  # the caller looks the pieces up, so this table can be tiny
    plain["vocab_size"] = unused
    with no_init_weights():
        model = AutoModel.from_config(  # type: ignore[no-untyped-call]
            AutoConfig.for_model(**plain),
            dtype=torch.float32,
            attn_implementation="eager",
            trust_remote_code=False,
        )
    nothing = torch.zeros(unused, model.get_input_embeddings().embedding_dim)
    model.set_input_embeddings(nn.Embedding(unused, nothing.shape[1], _weight=nothing, _freeze=True))
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return model


def _check_kind(kind: str) -> None:
    if kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise ValueError(f"a model of the type {kind!r} is not a text encoder")

"""The layers of BERT, which LaBSE, XLM-RoBERTa and ERNIE share. The weights keep their Hugging Face names.

Unlike the classes of `transformers`, these take no seconds to import, do no work on padding, and can start from any
layer, so that `mcgnn.nn.quantized` can run the ones below.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Description = dict[str, Any]  # a transformer's config.json

_POSITIONS_AFTER_PADDING = ("roberta", "xlm-roberta")
_KINDS = ("bert", "ernie", *_POSITIONS_AFTER_PADDING)
_USUAL = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}


def is_bert(description: Description) -> bool:
    return description["model_type"] in _KINDS and all(description.get(name, to) == to for name, to in _USUAL.items())


class Bert(nn.Module):
    """Its weights are to be loaded. It has no table of pieces: the caller looks them up."""

    def __init__(self, description: Description) -> None:
        super().__init__()
        self.embeddings = Embeddings(description)
        self.layers = [Layer(description) for _ in range(description["num_hidden_layers"])]
        self.encoder = nn.ModuleDict({"layer": nn.ModuleList(self.layers)})

    def forward(self, inputs: Tensor, types: Tensor, mask: Tensor) -> list[Tensor]:
        """[B, pieces, width] to the states before the first layer and after each, [pieces that `mask` keeps, width]."""
        x = self.embeddings(inputs, types)[mask]
        return [x, *self.above(0, x, mask)]

    def above(self, depth: int, x: Tensor, mask: Tensor) -> list[Tensor]:
        """The later states, given those after `depth` layers."""
        return [x := layer(x, mask) for layer in self.layers[depth:]]


class Embeddings(nn.Module):
    """LayerNorm(piece + type + position). [..., pieces, width] in and out."""

    def __init__(self, description: Description) -> None:
        super().__init__()

        def table(size: str) -> nn.Embedding:
            rows = torch.empty(description[size], description["hidden_size"])
            return nn.Embedding(len(rows), rows.shape[1], _weight=rows)

        self.first = description["pad_token_id"] + 1 if description["model_type"] in _POSITIONS_AFTER_PADDING else 0
        self.position_embeddings = table("max_position_embeddings")
        self.token_type_embeddings = table("type_vocab_size")
        self.task_type_embeddings = table("task_type_vocab_size") if description.get("use_task_id") else None
        self.LayerNorm = nn.LayerNorm(description["hidden_size"], description["layer_norm_eps"])
        self.dropout = nn.Dropout(description["hidden_dropout_prob"])

    def forward(self, inputs: Tensor, types: Tensor) -> Tensor:
        x = inputs + self.token_type_embeddings(types.clamp(max=self.token_type_embeddings.num_embeddings - 1))
        x = x + self.position_embeddings.weight[self.first : self.first + inputs.shape[-2]]
        if self.task_type_embeddings:
            x = x + self.task_type_embeddings.weight[0]
        result: Tensor = self.dropout(self.LayerNorm(x))
        return result


class Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Drawing millions of random numbers is slow, and loading overwrites them."""


class Residual(nn.Module):
    """LayerNorm(x + W h)."""

    def __init__(self, inputs: int, description: Description) -> None:
        super().__init__()
        self.dense = Linear(inputs, description["hidden_size"])
        self.LayerNorm = nn.LayerNorm(description["hidden_size"], description["layer_norm_eps"])
        self.dropout = nn.Dropout(description["hidden_dropout_prob"])

    def forward(self, h: Tensor, x: Tensor) -> Tensor:
        result: Tensor = self.LayerNorm(x + self.dropout(self.dense(h)))
        return result


class Attention(nn.Module):
    def __init__(self, description: Description) -> None:
        super().__init__()
        width = description["hidden_size"]
        self.heads: int = description["num_attention_heads"]
        self.self = nn.ModuleDict({name: Linear(width, width) for name in ("query", "key", "value")})
        self.output = Residual(width, description)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        places = mask.flatten().nonzero()[:, 0]

        def padded(values: Tensor) -> Tensor:
            rows = values.new_zeros(mask.numel(), values.shape[1]).index_copy_(0, places, values)
            return rows.view(*mask.shape, self.heads, -1).transpose(1, 2)

        query, key, value = (padded(linear(x)) for linear in self.self.values())
        # For sequences as short as these, plain matrix products beat the fused kernel, most of all in bfloat16.
        scores = (query @ key.mT * query.shape[-1] ** -0.5).masked_fill_(~mask[:, None, None], -torch.inf)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(mask.numel(), -1)
        result: Tensor = self.output(attended.index_select(0, places), x)
        return result


class Layer(nn.Module):
    """[pieces, width] in and out. `mask`, [B, longest], tells which pieces make up each sequence."""

    def __init__(self, description: Description) -> None:
        super().__init__()
        self.attention = Attention(description)
        self.intermediate = nn.ModuleDict(
            {"dense": Linear(description["hidden_size"], description["intermediate_size"])}
        )
        self.output = Residual(description["intermediate_size"], description)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        return self.feed_forward(self.attention(x, mask))

    def feed_forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.output(functional.gelu(self.intermediate["dense"](x)), x)
        return result


def states_of(transformer: Any, inputs: Tensor, types: Tensor, mask: Tensor) -> list[Tensor]:
    """As `Bert.forward`, but for a model of `transformers` too."""
    if isinstance(transformer, Bert):
        return list(transformer(inputs, types, mask))
    typed = {"token_type_ids": types} if getattr(transformer.config, "type_vocab_size", 1) > 1 else {}
    output = transformer(inputs_embeds=inputs, attention_mask=mask, output_hidden_states=True, **typed)
    return [states[mask] for states in output.hidden_states]

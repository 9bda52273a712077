"""A pretrained Hugging Face encoder that gives one vector for each unit."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn
from torch_geometric.utils import scatter
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from mcgnn.config import Config
from mcgnn.core.errors import UserError
from mcgnn.features.batching import PieceBatch
from mcgnn.features.pieces import PieceTokenizer, pruned

_ACTIVE = re.compile("^_|auto_map|implementation|kernel(?!_size)|quantization")


class UnitVectors(NamedTuple):
    """Each is [B, T, width]. `aligning` comes from the layer whose states match best across languages."""

    static: Tensor
    contextual: Tensor
    aligning: Tensor


class FrozenTable(nn.Module):
    """An embedding table that does not learn, held as one byte for each number and one scale for each row."""

    rows: Tensor
    scales: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.register_buffer("rows", torch.empty(count, width, dtype=torch.int8))
        self.register_buffer("scales", torch.empty(count))

    def fill(self, weight: Tensor, kept: Tensor) -> None:
        for places in torch.split(torch.arange(len(kept)), 8192):
            rows = weight[kept[places]].float()
            self.scales[places] = rows.abs().amax(1).clamp(min=1e-8) / 127
            self.rows[places] = (rows / self.scales[places, None]).round().to(torch.int8)

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids] * self.scales[ids][..., None]


class Encoder(nn.Module):
    def __init__(self, description: dict[str, Any], config: Config, transformer: Any = None) -> None:
        """`description` is the transformer's own configuration. Without `transformer`, the weights are to be loaded."""
        super().__init__()
        self.description = description
        self.width: int = description["hidden_size"]
        self.alignment_layer = min(config.alignment_layer, description["num_hidden_layers"])
        self._has_types = description.get("type_vocab_size", 1) > 1
        # The pieces are looked up here, so the transformer's own table is reduced to almost nothing.
        unused = (description.get("pad_token_id") or 0) + 1
        self.transformer: Any = transformer or _unfilled(description | {"vocab_size": unused})
        self.static_width: int = self.transformer.get_input_embeddings().embedding_dim
        nothing = torch.zeros(unused, self.static_width)
        self.transformer.set_input_embeddings(nn.Embedding(unused, self.static_width, _weight=nothing, _freeze=True))
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        # For sequences as short as these, plain matrix products beat the fused kernel, most of all in bfloat16.
        self.transformer.set_attn_implementation("eager")
        table = FrozenTable if config.frozen_embeddings else nn.Embedding
        self.table = table(description["vocab_size"], self.static_width)
        frozen = int(config.frozen_share * description["num_hidden_layers"])
        for name, parameter in self.transformer.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), None)
            if config.frozen_embeddings if layer is None else layer < frozen:
                parameter.requires_grad_(False)

    def forward(self, pieces: PieceBatch, units: torch.Size, dropout: float = 0) -> UnitVectors:
        inputs = self.table(pieces.ids)
        if self.training and dropout:
            inputs = inputs * (torch.rand(pieces.ids.shape, device=inputs.device) >= dropout)[..., None]
        states = self.transformer(
            inputs_embeds=inputs,
            attention_mask=pieces.mask,
            output_hidden_states=True,
            **({"token_type_ids": pieces.types} if self._has_types else {}),
        ).hidden_states

        def pooled(values: Tensor, nodes: Tensor) -> Tensor:
            means: Tensor = scatter(values.float(), nodes, dim_size=units.numel(), reduce="mean")
            return means.view(*units, -1)

        nodes, places = pieces.members
        return UnitVectors(
            static=pooled(self.table(pieces.static[1]), pieces.static[0]),
            contextual=pooled(states[-1].flatten(0, 1).index_select(0, places), nodes),
            aligning=pooled(states[self.alignment_layer].flatten(0, 1).index_select(0, places), nodes),
        )

    @torch.no_grad()
    def static_vectors(self, pieces: list[list[int]]) -> Tensor:
        """[len(pieces), width]: the mean of each list's static vectors."""
        owners = torch.tensor([at for at, ids in enumerate(pieces) for _ in ids], dtype=torch.long)
        ids = torch.tensor([piece for ids in pieces for piece in ids], dtype=torch.long)
        means: Tensor = scatter(self.table(ids), owners, dim_size=len(pieces), reduce="mean")
        return means


def _unfilled(description: dict[str, Any]) -> Any:
    """The description may come from someone else's model, so it cannot name code or kernels to be fetched."""
    _check_kind(description["model_type"])
    plain = {name: value for name, value in description.items() if not _ACTIVE.search(name)}
    with no_init_weights():
        return AutoModel.from_config(  # type: ignore[no-untyped-call]
            AutoConfig.for_model(**plain), dtype=torch.float32, attn_implementation="eager", trust_remote_code=False
        )


def _check_kind(kind: str) -> None:
    if kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise ValueError(f"a model of the type {kind!r} is not a text encoder")


def load_pretrained(folder: Path, config: Config) -> tuple[Encoder, PieceTokenizer]:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        description = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        _check_kind(description.model_type)
        description.num_hidden_layers = min(description.num_hidden_layers, config.encoder_layers or 1000)
        description.attention_probs_dropout_prob = 0.0
        transformer = AutoModel.from_pretrained(folder, config=description, dtype=torch.float32)
        definition = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer.to_str()
    except Exception as error:  # each file format has its own errors
        raise UserError(f"The encoder in {folder} cannot be loaded: {error}") from None
    if config.max_length > (limit := getattr(description, "max_position_embeddings", 512) - 2):
        raise UserError(f"The encoder in {folder} reads at most {limit} pieces; lower the setting max_length.")
    weight = transformer.get_input_embeddings().weight.detach()
    definition, ids = pruned(definition)
    kept = torch.tensor(ids) if ids else torch.arange(len(weight))
    settings = {name: value for name, value in description.to_dict().items() if not name.startswith("_")}
    encoder = Encoder(settings | {"vocab_size": len(kept)}, config, transformer)
    if isinstance(encoder.table, FrozenTable):
        encoder.table.fill(weight, kept)
    else:
        encoder.table.weight.data = weight[kept]
    for parameter in transformer.parameters():  # so that the file, which is mapped into memory, can be let go
        parameter.data = parameter.data.clone()
    return encoder, PieceTokenizer(definition)

"""A pretrained Hugging Face encoder that gives one vector for each unit."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.core.errors import UserError
from mcgnn.devices import one_thread
from mcgnn.features.batching import PieceBatch
from mcgnn.features.pieces import Pieces, PieceTokenizer, pruned
from mcgnn.nn.bert import Bert, Description, is_bert, states_of
from mcgnn.nn.graph import means
from mcgnn.nn.quantized import Int8Layers, States, sample_ids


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


class _LearningTable(nn.Embedding):
    def reset_parameters(self) -> None:
        """It is filled or loaded."""

    def fill(self, weight: Tensor, kept: Tensor) -> None:
        self.weight.data = weight[kept]


class Encoder(nn.Module):
    """With `int8`, a CPU runs every layer in eight bits when it predicts, and the frozen ones when it trains."""

    def __init__(self, description: Description, config: Config, transformer: Any = None) -> None:
        """`description` is the transformer's own configuration. Without `transformer`, the weights are to be loaded."""
        super().__init__()
        self.description = description
        self.int8 = config.int8
        self.width: int = description["hidden_size"]
        self.depth: int = description["num_hidden_layers"]
        self.alignment_layer = min(config.alignment_layer, self.depth)
        self.transformer: Any = transformer or _unfilled(description)
        self.static_width: int = (
            self.width if is_bert(description) else self.transformer.get_input_embeddings().embedding_dim
        )
        size = description["vocab_size"], self.static_width
        self.table = FrozenTable(*size) if config.frozen_embeddings else _LearningTable(*size)
        frozen = int(config.frozen_share * self.depth)
        for name, parameter in self.transformer.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), None)
            if config.frozen_embeddings if layer is None else layer < frozen:
                parameter.requires_grad_(False)
        self._without_gradients = frozen if config.frozen_embeddings else 0
        self._quantized: dict[int, tuple[Tensor, Int8Layers]] = {}
        self._begun: dict[tuple[int, ...], Future[States]] = {}

    def forward(self, pieces: PieceBatch, units: torch.Size, dropout: float = 0) -> UnitVectors:
        states = self._states(pieces, dropout)
        nodes, places = pieces.members
        places = (pieces.mask.flatten().cumsum(0) - 1)[places]

        def pooled(values: Tensor, nodes: Tensor) -> Tensor:
            return means(values.float(), nodes, units.numel()).view(*units, -1)

        depths = {self.depth, self.alignment_layer}
        vectors = {depth: pooled(states[depth].index_select(0, places), nodes) for depth in depths}
        static = pooled(self.table(pieces.static[1]), pieces.static[0])
        return UnitVectors(static, vectors[self.depth], vectors[self.alignment_layer])

    @contextmanager
    def reading_ahead(self, rows: Iterable[Pieces]) -> Iterator[None]:
        """Let the int8 layers work through `rows` in the background, until `forward` asks for them."""
        with torch.no_grad():
            layers = self._int8_layers()
        try:
            with one_thread(wanted=bool(layers)):  # the int8 layers have every core
                if layers:
                    with torch.no_grad():
                        self._begun = {(*row.ids, *row.types): self._begin(layers, row.ids, row.types) for row in rows}
                yield
        finally:
            while self._begun:
                self._begun.popitem()[1].cancel()

    def _states(self, pieces: PieceBatch, dropout: float) -> States:
        """Without padding: [pieces of all rows, width]."""
        if not (layers := self._int8_layers()):
            return dict(
                enumerate(states_of(self.transformer, self._inputs(pieces, dropout), pieces.types, pieces.mask))
            )
        lengths = pieces.mask.sum(1).tolist()
        if self.training or torch.is_grad_enabled():
            embedded = self.transformer.embeddings(self._inputs(pieces, dropout), pieces.types)
            begun = [layers.submit(row[:length]) for row, length in zip(embedded, lengths, strict=True)]
        else:
            rows = zip(pieces.ids.tolist(), pieces.types.tolist(), lengths, strict=True)
            begun = [self._begin(layers, ids[:length], types[:length]) for ids, types, length in rows]
        states = {depth: torch.cat([one.result()[depth] for one in begun]) for depth in layers.depths}
        top = layers.depths[-1]
        return states | dict(enumerate(self.transformer.above(top, states[top], pieces.mask), top + 1))

    def _inputs(self, pieces: PieceBatch, dropout: float) -> Tensor:
        inputs: Tensor = self.table(pieces.ids)
        if self.training and dropout:
            return inputs * (torch.rand(pieces.ids.shape, device=inputs.device) >= dropout)[..., None]
        return inputs

    def _begin(self, layers: Int8Layers, ids: list[int], types: list[int]) -> Future[States]:
        return self._begun.pop((*ids, *types), None) or layers.submit(
            self.transformer.embeddings(self.table(torch.tensor(ids)), torch.tensor(types))
        )

    def _int8_layers(self) -> Int8Layers | None:
        depth = self._without_gradients if self.training or torch.is_grad_enabled() else self.depth
        bert = self.transformer
        if not (self.int8 and depth and isinstance(bert, Bert) and bert.embeddings.LayerNorm.weight.is_cpu):
            return None
        # Whatever changes the weights (a step, averaging, rounding or loading) shows in one row of each layer.
        rows = torch.cat([layer.output.dense.weight.detach()[0] for layer in bert.layers[:depth]])
        if depth not in self._quantized or not torch.equal(rows, self._quantized[depth][0]):
            self._quantized.pop(depth, None)
            sample = self.table(sample_ids(self.description["vocab_size"]))
            self._quantized[depth] = rows, Int8Layers(bert, sample, [min(self.alignment_layer, depth), depth])
        return self._quantized[depth][1]

    @torch.no_grad()
    def static_vectors(self, pieces: list[list[int]]) -> Tensor:
        """[len(pieces), width]: the mean of each list's static vectors."""
        owners = torch.tensor([at for at, ids in enumerate(pieces) for _ in ids], dtype=torch.long)
        ids = torch.tensor([piece for ids in pieces for piece in ids], dtype=torch.long)
        return means(self.table(ids), owners, len(pieces))


def _unfilled(description: Description) -> Any:
    if is_bert(description):
        return Bert(description)
    from mcgnn.nn import pretrained  # slow to import

    return pretrained.unfilled(description)


def load_pretrained(folder: Path, config: Config) -> tuple[Encoder, PieceTokenizer]:
    from mcgnn.nn import pretrained  # slow to import

    found = pretrained.read(folder, config.encoder_layers)
    if config.max_length > found.most_pieces:
        raise UserError(
            f"The encoder in {folder} reads at most {found.most_pieces} pieces; lower the setting max_length."
        )
    definition, ids = pruned(found.tokenizer.to_str())
    kept = torch.tensor(ids) if ids else torch.arange(len(found.table))
    encoder = Encoder(found.description | {"vocab_size": len(kept)}, config, found.transformer)
    encoder.table.fill(found.table, kept)
    return encoder, PieceTokenizer(definition)

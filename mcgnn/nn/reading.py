"""A pretrained encoder as it comes, for aligning sentences and words."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mcgnn import devices
from mcgnn.nn import pretrained
from mcgnn.nn.bert import Bert, states_of
from mcgnn.nn.quantized import Int8Layers, sample_ids

_BATCH = 32  # sentences, where torch does the work


class Reader:
    """Only the lowest `layers` are loaded. A CPU runs them in int8."""

    def __init__(self, folder: Path, layers: int) -> None:
        found = pretrained.read(folder, layers)
        self.tokenizer, self.most_pieces = found.tokenizer, found.most_pieces
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.width: int = found.description["hidden_size"]
        self._table, self._transformer = found.table, found.transformer
        self.int8 = None
        if devices.place(self._transformer).type == "cpu" and isinstance(self._transformer, Bert):
            sample = self._table[sample_ids(len(self._table))]
            self.int8 = Int8Layers(self._transformer, sample, [len(self._transformer.layers)])

    @torch.no_grad()
    def __call__(self, rows: Sequence[list[int]]) -> list[Tensor]:
        """Each row's last states, [pieces, width]. Give it some hundred rows at a time."""
        if self.int8:
            with devices.one_thread(wanted=True):
                embed = self._transformer.embeddings
                begun = [self.int8.submit(embed(self._table[ids], torch.tensor(0))) for ids in rows]
                return [one.result()[self.int8.depths[-1]] for one in begun]
        order = sorted(range(len(rows)), key=lambda at: len(rows[at]))  # so that little is padding
        states: dict[int, Tensor] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            found = devices.fitted(self._transformer, self._in_torch, [rows[at] for at in batch])
            states.update(zip(batch, found, strict=True))
        return [states[at] for at in range(len(rows))]

    def _in_torch(self, rows: Sequence[list[int]]) -> list[Tensor]:
        device, lengths = next(self._transformer.parameters()).device, [len(ids) for ids in rows]
        inputs = pad_sequence([self._table[ids] for ids in rows], batch_first=True).to(device)
        mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(device)
        with devices.mixed_precision(device, wanted=True):
            states = states_of(self._transformer, inputs, torch.zeros_like(mask, dtype=torch.long), mask)[-1]
        return list(torch.split(states.float().cpu(), lengths))

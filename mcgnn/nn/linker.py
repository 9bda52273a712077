"""Scores how surely a Chinese span and an English span translate each other, at these very places."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mcgnn.features.batching import Batch, padded
from mcgnn.features.examples import Example
from mcgnn.features.graphs import Floats
from mcgnn.nn.encoder import UnitVectors

Extent = tuple[int, int]
Extents = tuple[Sequence[Extent], Sequence[Extent]]  # the Chinese spans and the English spans of one example

_SHARPNESS = 25.0  # turns cosines into a soft alignment
_CONTEXT = 4  # units on each side of a span, whose alignment tells a repeated term's mentions apart
_DROPOUT = 0.3  # heavy, or the linker learns the training terms by heart
_SURFACE = 9
_FEATURES = 3 + 2 * 4 + _SURFACE


class Linker(nn.Module):
    """A small network over the two spans' states, their similarity, their word alignment and their surface forms."""

    def __init__(self, width: int, hidden: int = 128) -> None:
        super().__init__()
        self.span = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(3 * width, hidden), nn.Tanh())
        self.states = nn.Linear(2 * hidden, hidden)
        self.features = nn.Linear(_FEATURES, hidden)
        self.output = nn.Sequential(nn.GELU(), nn.Linear(hidden, 1))
        self.direct = nn.Linear(_FEATURES, 1)
        with torch.no_grad():  # start from "similar and aligned", which is mostly right before any training
            self.direct.weight.zero_()[0, 3 : _FEATURES - _SURFACE] = 0.25

    def forward(self, states: Tensor, vectors: UnitVectors, batch: Batch, extents: Sequence[Extents]) -> Tensor:
        """Logits [B, Chinese spans, English spans], padded on both span axes."""
        bounds = [padded([np.array([*spans[side], (0, 1)]) for spans in extents], states.device) for side in (0, 1)]
        zh, en = (_members(side, batch.mask) for side in bounds)
        near_zh, near_en = (
            _members(side, units, _CONTEXT) for side, units in zip(bounds, (batch.zh, batch.en), strict=True)
        )
        features = [
            functional.normalize(zh @ layer, dim=-1) @ functional.normalize(en @ layer, dim=-1).mT for layer in vectors
        ]
        for layer in (vectors.aligning, vectors.contextual):
            alignment = soft_alignment(layer, batch)
            for first, second in ((zh, en), (near_zh, near_en)):
                features.append(_shares(first) @ alignment @ second.mT)
                features.append((_shares(second) @ alignment @ first.mT).mT)
        measured = 4 * torch.stack(features, dim=-1) - 2
        first, second = self._span(states, bounds[0], zh), self._span(states, bounds[1], en)
        logits = torch.zeros(measured.shape[:-1], device=measured.device)
        # One row at a time: padded to the batch's most spans on both sides, the couples could take gigabytes.
        for row, (example, spans) in enumerate(zip(batch.examples, extents, strict=True)):
            if (m := len(spans[0])) and (n := len(spans[1])):
                surface = torch.from_numpy(_surface(example, spans)).to(measured)
                own = torch.cat([measured[row, :m, :n], surface], dim=-1)
                logits[row, :m, :n] = self._score(first[row, :m, None], second[row, None, :n], own)
        return logits

    def _score(self, zh: Tensor, en: Tensor, features: Tensor) -> Tensor:
        hidden = self.states(torch.cat([zh * en, (zh - en).abs()], dim=-1)) + self.features(features)
        logits: Tensor = (self.output(hidden) + self.direct(features))[..., 0]
        return logits

    def _span(self, states: Tensor, bounds: Tensor, members: Tensor) -> Tensor:
        edges = (bounds[..., 0], (bounds[..., 1] - 1).clamp(min=0))
        ends = [states.gather(1, edge[..., None].expand(-1, -1, states.shape[-1])) for edge in edges]
        result: Tensor = self.span(torch.cat([*ends, _shares(members) @ states], dim=-1))
        return result


def soft_alignment(states: Tensor, batch: Batch) -> Tensor:
    """[B, T, T]: each unit's row is a distribution over the units of the other side."""
    directions = functional.normalize(states, dim=-1)
    across = batch.zh[:, :, None] & batch.en[:, None, :]
    across = across | across.mT
    return (_SHARPNESS * directions @ directions.mT).masked_fill(~across, -1e4).softmax(-1) * across


def _members(bounds: Tensor, units: Tensor, margin: int = 0) -> Tensor:
    """[B, spans, T]: 1 for each of `units` that lies within `margin` of a span."""
    places = torch.arange(units.shape[1], device=units.device)
    return ((places >= bounds[..., :1] - margin) & (places < bounds[..., 1:] + margin) & units[:, None]).float()


def _shares(members: Tensor) -> Tensor:
    return members / members.sum(-1, keepdim=True).clamp(min=1)


def _surface(example: Example, extents: Extents) -> Floats:
    """[Chinese spans, English spans, features] from places, lengths, repetition, spelling and the glossary."""
    concepts = {(one.start, one.end): one.hint.concepts for one in example.hints}
    zh, en = (np.array([_describe(example, *extent) for extent in side]).T for side in extents)
    place, length, rank, count = zh[:, :, None] - en[:, None, :]
    repeated = np.maximum(zh[3][:, None], en[3][None, :]) > 1
    known = [[not concepts.get(a, frozenset()).isdisjoint(concepts.get(b, ())) for b in extents[1]] for a in extents[0]]
    texts = [[example.text(*extent).lower().removesuffix("s") for extent in side] for side in extents]
    same = [[a == b for b in texts[1]] for a in texts[0]]
    features = [4 * abs(place) - 1, place, length, abs(length), repeated * (2 * (rank == 0) - 1), count != 0]
    return np.stack([*features, (rank != 0) & (count == 0), 2 * np.array(known), 2 * np.array(same)], axis=-1)


def _describe(example: Example, start: int, end: int) -> tuple[float, float, int, int]:
    """A span's relative place, its length, which occurrence of its text it is, and how many there are."""
    side = example.side_of(start)
    text, term = example.window.pair.text(side).lower(), example.text(start, end).lower().removesuffix("s") or "s"
    offset = example.units[start].start
    length = np.log(end - start) - (0.7 if side == "zh" else 0)
    return (offset + len(term) / 2) / len(text), length, text.count(term, 0, offset), text.count(term)

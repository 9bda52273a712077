"""Examples as padded tensors. B is the number of examples and T the units in the longest; graph nodes count b·T + t."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from mcgnn.features.examples import Example
from mcgnn.features.lexicon import unit_features


@dataclass
class PieceBatch:
    ids: Tensor  # [B, pieces]
    types: Tensor  # [B, pieces]
    mask: Tensor  # [B, pieces]
    members: Tensor  # [2, n] a unit's node above the flat place of one of its pieces
    static: Tensor  # [2, n] a unit's node above the id of one of its pieces out of context


@dataclass
class SyntaxBatch:
    words: Tensor  # [B·T] the word of each node; padding shares one word without edges
    word_count: int
    marks: Tensor  # [B, T, 3]
    edges: Tensor  # [2, edges] between words
    types: Tensor  # [edges]


@dataclass
class Batch:
    examples: Sequence[Example]
    mask: Tensor  # [B, T]
    zh: Tensor  # [B, T]
    en: Tensor  # [B, T]
    unit_ids: Tensor  # [B, T]
    glossary: Tensor  # [B, T, features]
    cooccurrence_edges: Tensor  # [2, edges]
    cooccurrence_weights: Tensor  # [edges]
    pieces: PieceBatch | None
    syntax: SyntaxBatch | None


def collate(examples: Sequence[Example], categories: Sequence[str], device: torch.device) -> Batch:
    lengths = torch.tensor([len(example.units) for example in examples], device=device)[:, None]
    separators = torch.tensor([example.separator for example in examples], device=device)[:, None]
    width = max(len(example.units) for example in examples)
    places = torch.arange(width, device=device)
    graphs = [example.cooccurrences for example in examples]
    return Batch(
        examples,
        mask=places < lengths,
        zh=places < separators,
        en=(places > separators) & (places < lengths),
        unit_ids=padded([example.unit_ids for example in examples], device),
        glossary=padded([unit_features(one.hints, len(one.units), categories) for one in examples], device),
        cooccurrence_edges=_joined([graph.ends + row * width for row, graph in enumerate(graphs)], device),
        cooccurrence_weights=_joined([graph.values for graph in graphs], device),
        pieces=_pieces(examples, width, device),
        syntax=_syntax(examples, device),
    )


def by_size(examples: Sequence[Example], budget: int) -> Iterator[list[int]]:
    """Indices of examples of like size, in batches of at most `budget` padded pieces."""
    batch: list[int] = []
    for index in sorted(range(len(examples)), key=lambda index: examples[index].size):
        if batch and (len(batch) + 1) * examples[index].size > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def padded(rows: Sequence[ArrayLike], device: torch.device) -> Tensor:
    arrays = [np.asarray(row) for row in rows]
    result = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), dtype=arrays[0].dtype)
    for target, array in zip(result, arrays, strict=True):
        target[: len(array)] = array
    return torch.from_numpy(result).to(device)


def _joined(arrays: Sequence[ArrayLike], device: torch.device) -> Tensor:
    return torch.from_numpy(np.hstack(arrays)).to(device)


def _couples(couples: Sequence[tuple[int, int]], device: torch.device) -> Tensor:
    return torch.from_numpy(np.array(couples, dtype=np.int64).reshape(-1, 2).T.copy()).to(device)


def _pieces(examples: Sequence[Example], width: int, device: torch.device) -> PieceBatch | None:
    if not (rows := [example.pieces for example in examples if example.pieces]):
        return None
    length = max(len(row.ids) for row in rows)
    members = [(at * width + unit, at * length + piece) for at, row in enumerate(rows) for unit, piece in row.members]
    static = [
        (at * width + unit, piece)
        for at, example in enumerate(examples)
        for unit, pieces in enumerate(example.static_pieces)
        for piece in pieces
    ]
    return PieceBatch(
        ids=padded([row.ids for row in rows], device),
        types=padded([row.types for row in rows], device),
        mask=padded([[True] * len(row.ids) for row in rows], device),
        members=_couples(members, device),
        static=_couples(static, device),
    )


def _syntax(examples: Sequence[Example], device: torch.device) -> SyntaxBatch | None:
    if not (rows := [example.syntax for example in examples if example.syntax]):
        return None
    firsts = np.cumsum([1, *(max(row.words.max(), row.edges.ends.max(initial=0)) + 1 for row in rows)])
    return SyntaxBatch(
        words=padded([row.words + first for row, first in zip(rows, firsts, strict=False)], device).flatten(),
        word_count=int(firsts[-1]),
        marks=padded([row.marks for row in rows], device),
        edges=_joined([row.edges.ends + first for row, first in zip(rows, firsts, strict=False)], device),
        types=_joined([row.edges.values for row in rows], device),
    )

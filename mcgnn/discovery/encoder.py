"""Word alignment from a pretrained multilingual encoder (after SimAlign, Jalili Sabet et al. 2020)."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from mcgnn import devices
from mcgnn.core.alignment import Alignment
from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.discovery.statements import without_glosses

LAYER = 6  # words match best across languages in the middle of the encoder, so its upper half is not even loaded
MOST_PIECES = 512
BATCH = 16

_SHARPNESS = 25.0  # turns cosines into a soft alignment
_WEAKEST = 0.1


class WordAligner:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config.num_hidden_layers = min(config.num_hidden_layers, LAYER)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.model = transformers.AutoModel.from_pretrained(folder, config=config).eval()
        except Exception as error:  # each file format has its own errors
            raise UserError(f"The encoder in {folder} cannot be loaded: {error}") from None
        devices.place(self.model)
        self.limit = min(MOST_PIECES, config.max_position_embeddings - 2)

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> list[list[Alignment]]:
        """For up to a few hundred pairs. One that is too long for the encoder gets none, and is aligned by counting."""
        texts = [without_glosses(pair.text(side), side) for pair in pairs for side in SIDES]
        pieces = self.tokenizer(texts, return_offsets_mapping=True)
        vectors = self._vectors(pieces["input_ids"])
        return [
            _aligned(
                vectors[at], vectors[at + 1], *(offsets[1:-1] for offsets in pieces["offset_mapping"][at : at + 2])
            )
            if at in vectors and at + 1 in vectors
            else []
            for at in range(0, len(texts), 2)
        ]

    def _vectors(self, pieces: Sequence[list[int]]) -> dict[int, Tensor]:
        """Without the marks that open and close a sentence. Sentences of like length share a batch."""
        order = sorted(
            (at for at, ids in enumerate(pieces) if 2 < len(ids) <= self.limit), key=lambda at: len(pieces[at])
        )
        vectors = {}
        for first in range(0, len(order), BATCH):
            batch = order[first : first + BATCH]
            states = devices.fitted(self.model, self._states, [pieces[at] for at in batch])
            for at, row in zip(batch, states, strict=True):
                vectors[at] = row[1 : len(pieces[at]) - 1]
        return vectors

    def _states(self, pieces: Sequence[Sequence[int]]) -> list[Tensor]:
        inputs = self.tokenizer.pad({"input_ids": [*map(list, pieces)]}, return_tensors="pt", padding_side="right")
        with devices.mixed_precision(self.model.device, wanted=True):
            states = self.model(**inputs.to(self.model.device)).last_hidden_state
        return list(functional.normalize(states.float(), dim=-1).cpu())


def _aligned(
    zh: Tensor, en: Tensor, zh_places: Sequence[tuple[int, int]], en_places: Sequence[tuple[int, int]]
) -> list[Alignment]:
    similar = _SHARPNESS * zh @ en.T
    shares = (similar.softmax(0) + similar.softmax(1)) / 2
    strong = shares > _WEAKEST
    return [
        Alignment._make((*zh_places[row], *en_places[column], round(share, 2)))
        for (row, column), share in zip(strong.nonzero().tolist(), shares[strong].tolist(), strict=True)
    ]

"""Sentences as vectors in a space that Chinese and English share."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from mcgnn import devices, downloads
from mcgnn.alignment import encoder_name
from mcgnn.core.progress import Progress, silent

MAX_PIECES = 256  # the start of a longer sentence is enough to find its translation
PIECES_PER_BATCH = 2048
STAGE = "Comparing sentences"


class Encoder:
    """LaBSE, or another encoder whose pooled output is trained to match translations."""

    def __init__(self, progress: Progress = silent) -> None:
        folder = downloads.encoder_path(encoder_name(), progress)
        self.progress = progress
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModel.from_pretrained(folder).eval()
        devices.place(self.model)

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        limit = min(MAX_PIECES, self.model.config.max_position_embeddings - 2)
        pieces = [self.tokenizer(sentence, truncation=True, max_length=limit)["input_ids"] for sentence in sentences]
        vectors = np.empty((len(pieces), self.model.config.hidden_size), np.float32)
        done, total = 0, sum(map(len, pieces))
        for batch in _batches(pieces):
            self.progress(STAGE, done, total)
            vectors[batch] = devices.fitted(self.model, self._pooled, [pieces[at] for at in batch])
            done += sum(len(pieces[at]) for at in batch)
        return vectors

    def _pooled(self, pieces: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        inputs = self.tokenizer.pad({"input_ids": list(pieces)}, return_tensors="pt")
        with devices.mixed_precision(self.model.device, wanted=True):
            return list(self.model(**inputs.to(self.model.device)).pooler_output.float().cpu().numpy())


def _batches(pieces: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Sentences of like length together, so that little is padding."""
    batch: list[int] = []
    for at in sorted(range(len(pieces)), key=lambda at: len(pieces[at])):
        if (len(batch) + 1) * len(pieces[at]) > PIECES_PER_BATCH:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch

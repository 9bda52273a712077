"""Sentence alignment of a Chinese text with its English translation. docs/alignment.md describes the method."""

import os


def encoder_name() -> str:
    return os.environ.get("MCGNN_ALIGNER") or "sentence-transformers/LaBSE"

"""Trains a model into a folder."""

from mcgnn.training.report import DroppedSpan, Epoch, TrainingReport
from mcgnn.training.run import train

__all__ = ["DroppedSpan", "Epoch", "TrainingReport", "train"]

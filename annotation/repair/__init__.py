"""Aligning two texts, and repairing the pairs that come of it."""

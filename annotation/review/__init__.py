"""Sentence review: saving, queues, claims, blind review and its statistics."""

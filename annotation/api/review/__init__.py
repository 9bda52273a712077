"""The routes of sentence review."""

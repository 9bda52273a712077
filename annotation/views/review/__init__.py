"""The pages of sentence review."""

"""Corpora: their pairs and revisions, and how they come in and go out."""

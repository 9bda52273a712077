"""The routes for corpora and their files."""

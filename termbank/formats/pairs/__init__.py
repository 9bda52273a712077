"""The formats of sentence pairs: one module each, listed in `registry`. docs/formats.md describes them."""

"""The termbase: concepts, their evidence, and what editors do with them."""

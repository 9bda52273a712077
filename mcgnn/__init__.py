"""Bilingual term extraction and alignment with multi-channel graph neural networks."""

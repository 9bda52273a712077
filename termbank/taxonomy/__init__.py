"""The categories of terms. Every subject reads them through `load`."""

from termbank.taxonomy.current import Taxonomy, load

__all__ = ["Taxonomy", "load"]

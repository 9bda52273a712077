"""Finds a text's own terms, with no labels and no glossary. docs/discovery.md describes the method.

`listing.discover` ranks a corpus's terms, and `equivalents.find` translates given ones. Only `encoder` imports torch.
"""

"""Pairs, spans, links and their file codecs. Standard library only, so the web process can import it."""

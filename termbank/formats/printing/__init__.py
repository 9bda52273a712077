"""Word files that are sent to a publisher: a glossary and an index."""

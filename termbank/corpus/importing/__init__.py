"""An import, from its preview to its undoing."""

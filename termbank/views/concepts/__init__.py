"""The pages of the termbase."""

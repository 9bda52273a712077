"""The pages of what an editor sends out."""

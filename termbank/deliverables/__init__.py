"""What an editor sends out for a corpus."""

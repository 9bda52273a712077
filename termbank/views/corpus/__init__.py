"""The pages that bring a corpus in and out."""

"""This subject's jobs."""

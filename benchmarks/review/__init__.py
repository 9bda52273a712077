"""Measurements of the review page, in Chromium."""

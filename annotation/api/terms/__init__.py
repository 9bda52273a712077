"""The routes of the Terms page."""

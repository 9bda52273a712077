"""The REST API over review and models."""

"""Glossaries as files."""

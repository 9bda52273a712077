"""Importing a glossary. It adds concepts and fills gaps in known ones, and replaces something only when told to.

The whole file is read and checked before anything is stored. It is then stored in turns, so that reviewers' saves get
in between; an import that is cut off is finished by running it again, or undone like any other.
"""

from termbank.concepts.importing.jobs import latest_preview, preview_of, start
from termbank.concepts.importing.storing import preview, store

__all__ = ["latest_preview", "preview", "preview_of", "start", "store"]

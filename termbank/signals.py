"""What services announce, so that `annotation` can react without termbank importing it."""

from django.dispatch import Signal

# Sent outside any transaction, with `corpus` and `pairs` (a queryset), once new pairs are visible.
pairs_added = Signal()

# Sent outside any transaction, after pairs stopped being visible: an import was undone, or a repair superseded them.
pairs_removed = Signal()

# Sent outside any transaction, with `progress`, by whoever is about to read many pairs' stored suggestions.
suggestions_needed = Signal()

# Sent inside the transaction, with `revisions` (a list), after they became their pairs' agreed ones.
revisions_agreed = Signal()

# Sent about every five seconds, outside any transaction, by one process at a time. Receivers must be quick: they
# enqueue work and do none. An exception in one is logged and does not stop the others.
tick = Signal()

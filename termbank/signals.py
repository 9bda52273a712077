"""What termbank announces, so that `annotation` can react without termbank importing it."""

from django.dispatch import Signal

# Sent outside any transaction, with `corpus` and `pairs` (a queryset), once new pairs are visible. After an
# interruption it is sent again, as are the next two.
pairs_added = Signal()

# The same, for pairs that were reviewed and wait again, since the import that labelled them was undone.
pairs_reopened = Signal()

# Sent outside any transaction, with `corpus`, after pairs were added to it, repaired or removed.
corpus_changed = Signal()

# Sent in the transaction that queues an import from the browser, with its `job`, and the `way` of improving its list
# of terms that the person agreed to.
import_confirmed = Signal()

# Sent outside any transaction by the process that ran a job, however that ended. After a kill it is not sent.
job_ended = Signal()

# Sent about every five seconds, outside any transaction, by one process at a time. Receivers must be quick: they
# enqueue work and do none. An exception in one is logged and does not stop the others.
tick = Signal()

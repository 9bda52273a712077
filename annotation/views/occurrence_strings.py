"""The texts that static/js/editor/occurrences.js passes to `t`."""

from django.utils.translation import gettext_noop as _

STRINGS = (
    _("not suggested"),
    _("part of a longer suggestion"),
    _("accepted"),
    _("rejected"),
    _("decided otherwise"),
    _("Accept {count} as {category}"),
    _("Accept {count}"),
    _("{count} of {total} ticked"),
    _("Category"),
    _("Choose a category"),
    _("Reject {count}"),
    _("No other occurrence is waiting for a decision."),
    _("Show more ({count} not shown)"),
    _("Already decided, and left as they are: {count}"),
    _("Accepted {term}. Pairs changed: {count}."),
    _("Rejected {term}. Pairs changed: {count}."),
    _("Partly undone. Pairs in which it still stands: {count}."),
    _("Undone."),
    _("Undo this batch"),
)

"""The suggesters, best first. A new one is a file in annotation/suggesters/ and a line here."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop


@dataclass(frozen=True)
class Listing:
    """`runs` is the dotted path of `function(pairs: QuerySet[Pair], run: Run)`, which brings its proposals up to date.

    It may return an `Outcome`. It is named and not imported, because suggesters may need torch and lie above this
    package.
    """

    name: str  # stored with its proposals, so it never changes
    title: str
    runs: str = ""
    given: bool = False  # people wrote its proposals: they come before all others, in whatever category
    calibrated: bool = False  # its confidences are probabilities, and its longer terms displace the others' shorter


IMPORTED, GLOSSARY, MODEL, DISCOVERY = "imported", "glossary", "model", "discovery"

SUGGESTERS = (
    Listing(IMPORTED, gettext_noop("Imported labels"), given=True),
    Listing(GLOSSARY, gettext_noop("Termbase"), "annotation.suggesters.termbase.run"),
    Listing(MODEL, gettext_noop("Model"), "annotation.suggesters.predicting.run", calibrated=True),
    Listing(DISCOVERY, gettext_noop("Discovery"), "annotation.suggesters.discovery.run"),
)


def named(name: str) -> Listing:
    for listing in SUGGESTERS:
        if listing.name == name:
            return listing
    raise LookupError(f"No suggester is called {name!r}. Add it to SUGGESTERS in {__name__}.")

"""The words in which tests/access/routes/ says who may use a route."""

from dataclasses import dataclass, field

SUPERUSER = frozenset({"superuser"})
ADMINISTRATOR = SUPERUSER | {"administrator"}
CURATOR = ADMINISTRATOR | {"curator"}
REVIEWER = CURATOR | {"reviewer"}
VIEWER = REVIEWER | {"viewer"}
# "neighbour" administers another corpus, and so edits the shared termbase; "idle" has an account and no role.
EDITOR = CURATOR | {"neighbour"}
LOGGED_IN = VIEWER | {"neighbour", "idle"}
ANYONE = LOGGED_IN | {"anonymous"}
NOBODY = frozenset()


@dataclass(frozen=True)
class Rule:
    """`pk` names the kind of thing in a route of the API's routers. Values in `data` may name things in braces."""

    methods: dict
    pk: str = ""
    data: dict = field(default_factory=dict)


def rule(pk="", data=None, **methods):
    return Rule(methods, pk, data or {})


def page(who, **options):
    """A view that answers a post as it answers a get."""
    return rule(get=who, post=who, **options)


PLACE = {"side": "zh", "start": 0, "end": 2}

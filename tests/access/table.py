"""Who may use each route, by method. A new route needs a line here."""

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

ROUTES = {
    **dict.fromkeys(["login", "set-language", "join", "password-reset", "health"], page(ANYONE)),
    "setup": page(NOBODY),
    "home": page(LOGGED_IN),
    "logout": rule(post=LOGGED_IN),
    **dict.fromkeys(["category-colours", "account", "tokens", "api-docs", "jobs"], page(LOGGED_IN)),
    "token-revoke": rule(post={"curator"}),  # its owner
    # A corpus
    **dict.fromkeys(["corpus", "pair", "candidates", "reading", "dashboard", "export"], page(VIEWER)),
    "export-file": page(VIEWER, data={"format": "jsonl"}),
    "review": page(REVIEWER),
    "repair": page(REVIEWER, data={"pair": "{pair_id}", "action": "confirm"}),
    **dict.fromkeys(["agreement", "imports", "job", "job-card"], page(CURATOR)),
    **dict.fromkeys(["preannotate", "accept-single-opinions", "import-undo"], rule(post=CURATOR)),
    **dict.fromkeys(["job-cancel", "job-retry"], rule(post=CURATOR)),
    "import": page(EDITOR),
    **dict.fromkeys(["import-preview", "terms-preview"], page({"curator"})),  # the uploader
    "members": page(ADMINISTRATOR),
    **dict.fromkeys(["member-role", "invitation-withdraw"], rule(post=ADMINISTRATOR)),
    # The termbase
    **dict.fromkeys(["termbase", "concept", "concept-options", "categories"], page(LOGGED_IN)),
    "terms-export": page(LOGGED_IN, data={"format": "tbx", "which": "all", "contexts": "on"}),
    "consistency": page(LOGGED_IN),
    "starter": rule(get=LOGGED_IN, post=SUPERUSER),
    "concept-history": rule(get=LOGGED_IN, post=EDITOR, data={"change": "{change_id}"}),
    **dict.fromkeys(["concept-new", "concept-edit", "concept-merge", "concept-split", "terms-import"], page(EDITOR)),
    **dict.fromkeys(["concepts-act", "concept-state"], rule(post=EDITOR, data={"state": "obsolete"})),
    "concept-cite": rule(post=CURATOR, data={"pair": "{pair_id}"}),
    "concept-comment": rule(post=REVIEWER | EDITOR, data={"text": "Agreed."}),
    # The installation
    **dict.fromkeys(["models", "model-download", "people", "audit", "backup"], page(SUPERUSER)),
    **dict.fromkeys(["model-retrain", "model-upload", "model-activate", "model-prune"], rule(post=SUPERUSER)),
    **dict.fromkeys(["demo", "person"], rule(post=SUPERUSER)),
    "admin-login": page(NOBODY),  # it only leads to the login page
    # The API
    **{f"api-{kind}-list": rule(get=LOGGED_IN) for kind in ("corpus", "document", "pair", "category", "job")},
    **{f"api-{kind}-detail": rule(kind, get=VIEWER) for kind in ("corpus", "document", "pair")},
    "api-schema": rule(get=LOGGED_IN),
    "api-unknown": page(NOBODY),
    "api-category-detail": rule("category", get=LOGGED_IN),
    "api-pair-suggestions": rule("pair", get=VIEWER),
    **dict.fromkeys(["api-workbench", "api-candidates", "api-export"], rule(get=VIEWER)),
    **dict.fromkeys(["api-counterparts", "api-precedents"], rule(get=VIEWER, data=PLACE)),
    "api-occurrences": rule(get=VIEWER, data={"zh": "声母"}),
    **dict.fromkeys(["api-revisions", "api-decisions"], rule(get=VIEWER, post=REVIEWER)),
    **dict.fromkeys(["api-queue", "api-flags"], rule(post=REVIEWER)),
    "api-flag": rule(delete=CURATOR),  # or its author
    "api-decision-undo": rule(post=CURATOR),  # or its author
    "api-preannotate": rule(post=CURATOR),
    "api-import-list": rule(get=LOGGED_IN, post=EDITOR),
    "api-import-detail": rule("batch", get=CURATOR),
    "api-import-undo": rule("batch", post=CURATOR),
    "api-job-detail": rule("job", get=CURATOR),
    **dict.fromkeys(["api-job-cancel", "api-job-retry"], rule("job", post=CURATOR)),
    "api-concept-list": rule(get=LOGGED_IN, post=EDITOR),
    "api-concept-detail": rule("concept", get=LOGGED_IN, put=EDITOR),
    "api-model-list": rule(get=SUPERUSER, post=SUPERUSER),
    "api-model-detail": rule("version", get=SUPERUSER),
    "api-model-activate": rule("version", post=SUPERUSER),
}

# Django's admin refuses some of its own routes to everyone. These, at least, a superuser must reach.
ADMIN_PAGES = {"admin:index", "admin:termbank_category_changelist", "admin:termbank_category_change"}

from tests.access.rules import CURATOR, EDITOR, LOGGED_IN, VIEWER, page, rule

ROUTES = {
    "export": page(VIEWER),
    "export-file": page(VIEWER, data={"format": "jsonl"}),
    "imports": page(CURATOR),
    "import-undo": rule(post=CURATOR),
    "import": page(EDITOR),
    "import-preview": page({"curator"}),  # the uploader
    **{f"api-{kind}-list": rule(get=LOGGED_IN) for kind in ("corpus", "document")},
    **{f"api-{kind}-detail": rule(kind, get=VIEWER) for kind in ("corpus", "document")},
    "api-export": rule(get=VIEWER),
    "api-import-list": rule(get=LOGGED_IN, post=EDITOR),
    "api-import-detail": rule("import", get=CURATOR),
    "api-import-undo": rule("import", post=CURATOR),
}

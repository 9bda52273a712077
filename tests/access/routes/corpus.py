from tests.access.rules import ADMINISTRATOR, CURATOR, EDITOR, LOGGED_IN, VIEWER, page, rule

ROUTES = {
    "export": page(VIEWER),
    "export-file": page(VIEWER, data={"format": "jsonl"}),
    "imports": page(CURATOR),
    "import-undo": page(CURATOR),
    "manage": page(CURATOR),
    "corpus-rename": rule(post=ADMINISTRATOR, data={"name": "renamed"}),
    "corpus-delete": page(ADMINISTRATOR),
    "document-rename": rule(post=CURATOR, data={"name": "renamed"}),
    "document-delete": page(CURATOR),
    "import": page(EDITOR),
    "import-preview": page({"curator"}),  # the uploader
    **{f"api-{kind}-list": rule(get=LOGGED_IN) for kind in ("corpus", "document")},
    "api-corpus-detail": rule("corpus", get=VIEWER, patch=ADMINISTRATOR, delete=ADMINISTRATOR),
    "api-corpus-deletion": rule("corpus", get=ADMINISTRATOR),
    "api-document-detail": rule("document", get=VIEWER, patch=CURATOR, delete=CURATOR),
    "api-document-deletion": rule("document", get=CURATOR),
    "api-export": rule(get=VIEWER, post=VIEWER),
    "api-import-list": rule(get=LOGGED_IN, post=EDITOR),
    "api-import-detail": rule("import", get=CURATOR),
    "api-import-undo": rule("import", post=CURATOR),
}

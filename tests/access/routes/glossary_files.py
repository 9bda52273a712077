from tests.access.rules import EDITOR, LOGGED_IN, page

ROUTES = {
    "terms-import": page(EDITOR),
    "terms-preview": page({"curator"}),  # the uploader
    "terms-export": page(LOGGED_IN, data={"format": "tbx", "which": "all", "contexts": "on"}),
}

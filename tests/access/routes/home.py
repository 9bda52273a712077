from tests.access.rules import CURATOR, LOGGED_IN, SUPERUSER, VIEWER, page, rule

ROUTES = {
    "home": page(LOGGED_IN),
    "corpus": page(VIEWER),
    "preannotate": rule(post=CURATOR),
    "demo": rule(post=SUPERUSER),
}

from tests.access.rules import LOGGED_IN, page

ROUTES = {
    "consistency": page(LOGGED_IN),
}

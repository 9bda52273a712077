from tests.access.rules import LOGGED_IN, page, rule

ROUTES = {
    **dict.fromkeys(["category-colours", "categories"], page(LOGGED_IN)),
    "api-category-list": rule(get=LOGGED_IN),
    "api-category-detail": rule("category", get=LOGGED_IN),
}

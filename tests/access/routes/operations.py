from tests.access.rules import ANYONE, LOGGED_IN, NOBODY, SUPERUSER, page, rule

ROUTES = {
    **dict.fromkeys(["set-language", "health"], page(ANYONE)),
    "api-docs": page(LOGGED_IN),
    "backup": page(SUPERUSER),
    "api-schema": rule(get=LOGGED_IN),
    "api-unknown": page(NOBODY),
}

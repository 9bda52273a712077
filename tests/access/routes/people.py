from tests.access.rules import ADMINISTRATOR, ANYONE, LOGGED_IN, NOBODY, SUPERUSER, page, rule

ROUTES = {
    **dict.fromkeys(["login", "join", "password-reset"], page(ANYONE)),
    "setup": page(NOBODY),
    "logout": rule(post=LOGGED_IN),
    **dict.fromkeys(["account", "tokens"], page(LOGGED_IN)),
    "token-revoke": rule(post={"curator"}),  # its owner
    "members": page(ADMINISTRATOR),
    **dict.fromkeys(["member-role", "invitation-withdraw"], rule(post=ADMINISTRATOR)),
    **dict.fromkeys(["people", "audit"], page(SUPERUSER)),
    "person": rule(post=SUPERUSER),
    "admin-login": page(NOBODY),  # it only leads to the login page
}

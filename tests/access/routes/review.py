from tests.access.rules import CURATOR, LOGGED_IN, PLACE, REVIEWER, VIEWER, page, rule

ROUTES = {
    **dict.fromkeys(["pair", "reading", "dashboard"], page(VIEWER)),
    "review": page(REVIEWER),
    "agreement": page(CURATOR),
    "accept-single-opinions": rule(post=CURATOR),
    "api-pair-list": rule(get=LOGGED_IN),
    **dict.fromkeys(["api-pair-detail", "api-pair-suggestions"], rule("pair", get=VIEWER)),
    "api-workbench": rule(get=VIEWER),
    **dict.fromkeys(["api-counterparts", "api-precedents"], rule(get=VIEWER, data=PLACE)),
    "api-revisions": rule(get=VIEWER, post=REVIEWER),
    **dict.fromkeys(["api-queue", "api-flags", "api-carry"], rule(post=REVIEWER)),
    "api-flag": rule(delete=CURATOR),  # or its author
}

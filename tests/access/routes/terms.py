from tests.access.rules import CURATOR, REVIEWER, VIEWER, page, rule

ROUTES = {
    "candidates": page(VIEWER),
    "api-candidates": rule(get=VIEWER),
    "api-occurrences": rule(get=VIEWER, data={"zh": "声母"}),
    "api-decisions": rule(get=VIEWER, post=REVIEWER),
    "api-decision-undo": rule(post=CURATOR),  # or its author
}

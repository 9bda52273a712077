from tests.access.rules import REVIEWER, page

ROUTES = {
    "repair": page(REVIEWER, data={"pair": "{pair_id}", "action": "confirm"}),
    "left-out": page(REVIEWER),
}

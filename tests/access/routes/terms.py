from annotation.models.preparation import Preparation
from termbank.models import Job
from tests.access.rules import CURATOR, REVIEWER, VIEWER, page, rule

ROUTES = {
    "terms": page(VIEWER),
    "candidates": page(VIEWER),
    "terms-look-again": rule(post=REVIEWER),
    "preparation-card": page(VIEWER),
    **dict.fromkeys(["preparation-cancel", "preparation-retry", "preparation-close"], rule(post=CURATOR)),
    "api-term-rows": rule(get=VIEWER),
    "api-term-counts": rule(get=VIEWER),
    "api-term-lookup": rule(get=VIEWER, data={"line": "声母 / initial"}),
    "api-term-decisions": rule(post=REVIEWER, data={"action": "accept", "zh": "声母", "en": "initial"}),
    "api-term-take-back": rule(post=REVIEWER),  # its author, or a curator
    "api-candidates": rule(get=VIEWER),
    "api-occurrences": rule(get=VIEWER, data={"zh": "声母"}),
    "api-decisions": rule(get=VIEWER, post=REVIEWER),
    "api-decision-undo": rule(post=CURATOR),  # or its author
}


def things(corpus, curator):
    refused = Job.objects.create(title="Import", corpus=corpus, user=curator, status="failed", message="Line 1: 秘密")
    return {"preparation_id": Preparation.objects.create(corpus=corpus, importing=refused).pk}

from termbank.models import Concept, Pair
from termbank.models.deliverables import Rendering
from tests.access.rules import CURATOR, LOGGED_IN, VIEWER, page, rule

ROUTES = {
    "consistency": page(LOGGED_IN),
    "check": page(VIEWER),
    "check-again": rule(post=CURATOR),
    "check-places": page(VIEWER),
    "deliver": page(VIEWER),
    "api-finding": rule(post=CURATOR),
}


def things(corpus, curator):
    places = [[Pair.objects.filter(corpus=corpus).earliest("pk").pk, 0, 1, 0, 1]]
    about = {"language": "en", "term": "声母", "text": "onset", "key": "onset", "count": 1, "worth": 1}
    finding = Rendering.objects.create(corpus=corpus, concept=Concept.objects.earliest("pk"), places=places, **about)
    return {"finding_id": finding.pk}

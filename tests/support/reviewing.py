"""Reviewing through the API, and reading back what was stored."""

import uuid

from django.urls import reverse
from rest_framework.test import APIClient

from mcgnn.core import pairs as core
from mcgnn.core.jsonl import term_of
from termbank import suggestions, taxonomy
from termbank.annotations import annotation_of
from termbank.models import Pair, Role, Termbase
from tests.support.corpora import labelled, make_corpus, make_user


def plain_corpus(*pairs, **options):
    """With the starter glossary off, so that the only suggestions are a test's own. Ids are p1, p2 and so on."""
    Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})
    return make_corpus([labelled(*pair, id=f"p{number}") for number, pair in enumerate(pairs, 1)], **options)


def pair_of(key):
    return Pair.objects.select_related("revision").get(key=key)


def terms_for(key, *terms):
    pair = pair_of(key)
    return [term_of(span) for span in labelled(pair.zh, pair.en, *terms).spans]


def summary(spans):
    """As `Editor.terms` gives it."""
    groups = sorted(core.groups_of(spans), key=lambda group: (group[0].side != "zh", group[0].start))
    return [
        (*("|".join(s.text for s in group if s.side == side) for side in core.SIDES), group[0].category)
        for group in groups
    ]


def stored(key):
    return summary(annotation_of(pair_of(key).revision, taxonomy.load()).spans)


def still_suggested(key):
    pair = pair_of(key)
    return summary(suggestions.open_for([pair], taxonomy.load())[pair.pk])


def model_suggests(key, *terms, version="1/abc", confidence=0.9, alignment=()):
    pair = pair_of(key)
    spans = labelled(pair.zh, pair.en, *terms).spans
    sure = tuple(core.Span(*s.place, s.text, s.category, s.align_id, confidence=confidence) for s in spans)
    suggestions.store("model", version, {pair.pk: suggestions.Proposal(sure, tuple(alignment))})


class Person:
    """Someone with a role in a corpus, and a client that is logged in as them."""

    def __init__(self, name, corpus, role=Role.REVIEWER):
        self.user = make_user(name, corpus=corpus, role=role)
        self.corpus = corpus
        self.client = APIClient()
        self.client.force_login(self.user)

    def get(self, route, owner, **query):
        return self.client.get(reverse(route, args=[owner]), query)

    def post(self, route, owner, body=None):
        return self.client.post(reverse(route, args=[owner]), body, format="json")

    def queue(self, count=20, **request):
        response = self.post("api-queue", self.corpus.pk, {"count": count, **request})
        assert response.status_code == 200, response.data
        return [item["key"] for item in response.data["pairs"]]

    def item(self, key):
        return self.get("api-workbench", pair_of(key).pk).json()

    def history(self, key):
        return self.get("api-revisions", pair_of(key).pk).json()

    def save(self, key, *chosen, status=201, **fields):
        pair = pair_of(key)
        body = {"base": pair.revision_id, "terms": terms_for(key, *chosen), **fields}
        response = self.post("api-revisions", pair.pk, body)
        assert response.status_code == status, response.data
        return response.json()

    def occurrences(self, zh, en):
        return self.get("api-occurrences", self.corpus.pk, zh=zh, en=en).json()["results"]

    def decide(self, action, zh, en, category="", occurrences=None, status=201, **fields):
        found = self.occurrences(zh, en) if occurrences is None else occurrences
        chosen = [{"pair": each["pair"], "places": each["spans"]} for each in found]
        body = {"id": uuid.uuid4(), "action": action, "zh": zh, "en": en, "category": category, "occurrences": chosen}
        response = self.post("api-decisions", self.corpus.pk, {**body, **fields})
        assert response.status_code == status, response.data
        return response.json()

"""A corpus's ranked list as a test wants it, and deciding on its rows through the API."""

import uuid

from annotation.models.discovery import RankedTerm, Ranking
from annotation.terms import grouping, ranking
from termbank.keys import term_key


def rank(corpus, *pairs):
    """Each is (Chinese, English, count), perhaps with a dict of further fields, best first."""
    Ranking.objects.filter(corpus=corpus).delete()
    live = Ranking.objects.create(
        corpus=corpus, live=True, basis=ranking.basis(corpus), blind=ranking.blind_rule(corpus)
    )
    terms = [
        RankedTerm(
            ranking=live,
            rank=number,
            score=-number,
            source="discovery",
            count=count,
            zh=zh,
            en=en,
            zh_key=term_key("zh", zh),
            en_key=term_key("en", en),
        )
        for number, (zh, en, count, *_more) in enumerate(pairs, 1)
    ]
    for term, (_zh, _en, _count, *more) in zip(terms, pairs, strict=True):
        vars(term).update(*more)
    for term, row in zip(terms, grouping.rows_of(terms), strict=True):
        term.row = row
    RankedTerm.objects.bulk_create(terms)


def rows(person, **query):
    response = person.get("api-term-rows", person.corpus.pk, **query)
    assert response.status_code == 200, response.data
    return response.json()["results"]


def ticked(row):
    return [term["text"] for term in row["terms"] if term["ticked"]]


def listed(person, **query):
    return [" / ".join(ticked(row)) for row in rows(person, **query)]


def decide(person, action, zh, en, status=201, **fields):
    body = {"id": uuid.uuid4(), "action": action, "zh": zh, "en": en, **fields}
    response = person.post("api-term-decisions", person.corpus.pk, body)
    assert response.status_code == status, response.data
    return response.json()


def take_back(person, decision):
    return person.post("api-term-take-back", person.corpus.pk, {"decision": decision["id"]}).status_code

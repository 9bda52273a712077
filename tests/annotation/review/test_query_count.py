import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, model_suggests

pytestmark = pytest.mark.django_db

UNSEEN = 2 if connection.vendor == "sqlite" else 0  # there, spans and links are inserted past Django's cursor

SUBJECT, VERB = ("主语", "subject", "Syn"), ("动词", "verb", "Syn")


@pytest.mark.parametrize("count", [1, 6])
def test_taking_a_pair_and_saving_it_takes_at_most_25_queries(count):
    rui = Person(
        "rui", make_corpus([labelled(f"{n}主语和动词", f"{n} subject and verb", id=f"p{n}") for n in range(8)])
    )
    model_suggests("p1", SUBJECT, VERB)
    first = rui.item("p0")
    rui.save("p0", SUBJECT, VERB)

    with CaptureQueriesContext(connection) as sent:
        asked = {"count": count, "current": first["id"], "after": first["id"]}
        item = rui.post("api-queue", rui.corpus.pk, asked).json()["pairs"][0]
        shown = item["suggestions"]
        body = {"id": uuid.uuid4(), "base": None, "terms": shown, "shown": shown, "seconds": 5}
        assert rui.post("api-revisions", item["id"], body).status_code == 201

    assert (item["key"], len(shown)) == ("p1", 4)
    queries = [query["sql"] for query in sent if "SAVEPOINT" not in query["sql"]]
    assert len(queries) + UNSEEN <= 25, "\n".join(query[:200] for query in queries)

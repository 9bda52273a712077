import uuid

import pytest
from django.urls import reverse

from annotation.models import Effort
from annotation.review import dashboard
from termbank.models import Revision, Role
from tests.support.reviewing import (
    Person,
    model_suggests,
    pair_of,
    plain_corpus,
    still_suggested,
    stored,
    terms_for,
)

pytestmark = pytest.mark.django_db

SUBJECT, VERB, OBJECT = ("主语", "subject", "Syn"), ("动词", "verb", "Syn"), ("宾语", "object", "Syn")


@pytest.fixture
def rui():
    return Person("rui", plain_corpus(("主语、动词短语和宾语。", "A subject, a verb phrase and an object.")))


def test_a_repeated_save_is_stored_and_counted_once(rui):
    model_suggests("p1", SUBJECT)
    sent = {"id": uuid.uuid4(), "base": None, "shown": rui.item("p1")["suggestions"], "seconds": 4}
    assert rui.save("p1", SUBJECT, **sent) == rui.save("p1", SUBJECT, **sent)
    assert (Revision.objects.count(), Effort.objects.get().seconds) == (1, 4)
    assert dashboard.verdicts(rui.corpus.pk)[0].total == 1


def test_a_stale_save_is_a_conflict_that_keeps_both_versions(rui):
    first = Person("lin", rui.corpus).save("p1", SUBJECT)
    error = rui.save("p1", VERB, base=None, status=409)["error"]
    assert (error["code"], error["details"]["agreed"]) == ("conflict", first)
    assert rui.history("p1") == [error["details"]["kept"], first]
    assert stored("p1") == [SUBJECT]


def test_a_save_may_follow_ones_own_but_not_anothers(rui):
    own, second = uuid.uuid4(), uuid.uuid4()
    rui.save("p1", SUBJECT, id=own)
    rui.save("p1", VERB, id=second, base=None, follows=own)
    Person("lin", rui.corpus).save("p1", OBJECT, base=None, follows=second, status=409)
    rui.save("p1", OBJECT, base=None, follows=own, status=409)
    assert stored("p1") == [VERB]


def test_rejections_hold_when_the_pair_is_reopened_under_another_model(rui):
    model_suggests("p1", SUBJECT, VERB)
    rui.save("p1", VERB)
    rui.save("p1", state="partly_reviewed")
    model_suggests("p1", SUBJECT, VERB, OBJECT, version="2/abc")
    assert still_suggested("p1") == [OBJECT]


def test_the_dashboard_counts_what_became_of_each_model_versions_suggestions(rui):
    model_suggests("p1", SUBJECT, VERB, OBJECT)
    seen = rui.item("p1")
    model_suggests("p1", version="2/abc")
    shown = {"shown": seen["suggestions"], "model_version": seen["model_version"]}
    rui.save("p1", SUBJECT, ("动词短语", "verb phrase", "Syn"), seconds=3600, **shown)
    assert dashboard.verdicts(rui.corpus.pk) == [dashboard.Verdicts("model", "1", 1, 1, 1)]
    assert dashboard.reviewers(rui.corpus.pk) == [dashboard.Reviewer("rui", 1, None)]
    assert dashboard.pace(rui.corpus.pk)[-1][1] == 1
    assert {category.code: count for category, count in dashboard.mentions(rui.corpus.pk) if count} == {"Syn": 4}
    assert "Model 1" in rui.get("dashboard", rui.corpus.pk).text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end": 99}, "out of range"),
        ({"start": 3}, "reversed"),
        ({"text": "谓语"}, "differs"),
        ({"category": ""}, "unknown category"),
        ({"align_id": 7}, "has no span"),
        ({"align_id": 10**30}, "links count from 1"),
        ({"no_equivalent": True}, "both linked"),
        ({"text": "\0"}, "Invalid"),
        ({"side": "fr"}, "Invalid"),
        ({"start": None}, "Invalid"),
    ],
)
def test_an_impossible_span_is_refused_with_its_cause(rui, change, cause):
    zh, en = terms_for("p1", SUBJECT)
    assert cause in rui.save("p1", terms=[zh | change, en], status=400)["error"]["message"]
    assert not Revision.objects.exists()


@pytest.mark.parametrize("body", ["", "[]", "null", "{", '{"base": 1e99, "terms": []}', '{"base": null, "terms": [7]}'])
def test_a_malformed_body_is_refused(rui, body):
    for route, owner in (("api-revisions", pair_of("p1").pk), ("api-decisions", rui.corpus.pk)):
        response = rui.client.post(reverse(route, args=[owner]), body, content_type="application/json")
        assert (response.status_code, set(response.json()["error"])) == (400, {"code", "message", "details"})


def test_viewers_cannot_write_and_strangers_cannot_read(rui):
    viewer, stranger = Person("vic", rui.corpus, Role.VIEWER), Person("sam", rui.corpus, None)
    viewer.save("p1", status=403)
    assert viewer.item("p1")["editable"] is False
    assert viewer.post("api-queue", rui.corpus.pk, {}).status_code == 403
    for route in ("api-workbench", "api-revisions", "api-precedents", "api-counterparts", "pair"):
        assert stranger.get(route, pair_of("p1").pk, side="zh", start=0, end=2).status_code == 404
    for route in ("api-occurrences", "api-candidates", "api-decisions", "reading", "dashboard"):
        assert stranger.get(route, rui.corpus.pk, zh="主语").status_code == 404


def test_a_flag_is_resolved_by_its_author_or_a_curator(rui):
    flag = {"id": uuid.uuid4(), "comment": "宾语?"}
    for _twice in range(2):
        assert rui.post("api-flags", pair_of("p1").pk, flag).status_code == 201
    assert len(rui.item("p1")["flags"]) == 1
    address = reverse("api-flag", args=[flag["id"]])
    assert Person("lin", rui.corpus).client.delete(address).status_code == 403
    assert Person("chen", rui.corpus, Role.CURATOR).client.delete(address).status_code == 204
    assert rui.item("p1")["flags"] == []

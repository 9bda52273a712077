import uuid

import pytest
from django.urls import reverse

from annotation.review import dashboard
from mcgnn.core import pairs as core
from termbank.models import Import, Pair, Revision, Role, Span
from termbank.taxonomy import editing
from tests.support.corpora import make_corpus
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
    assert (Revision.objects.count(), Revision.objects.get().seconds) == (1, 4)
    assert dashboard.verdicts(rui.corpus.pk)[0].total == 1


def test_a_stale_save_is_a_conflict_that_keeps_both_versions(rui):
    first = Person("lin", rui.corpus).save("p1", SUBJECT)
    assert first.pop("pair_state") == "reviewed"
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
    assert dashboard.reviewers(rui.corpus.pk) == [dashboard.Reviewer("rui", 1, 0, None)]
    assert dashboard.pace(rui.corpus.pk)[-1][1] == 1
    assert {category.code: count for category, count in dashboard.mentions(rui.corpus.pk) if count} == {"Syn": 4}
    assert "Model 1" in rui.get("dashboard", rui.corpus.pk).text


def test_a_suggestion_counts_once_and_as_the_last_save_left_it(rui):
    def counts():
        return [(row.accepted, row.changed, row.rejected) for row in dashboard.verdicts(rui.corpus.pk)]

    model_suggests("p1", SUBJECT, VERB)
    shown = rui.item("p1")["suggestions"]
    rui.save("p1", SUBJECT, state="partly_reviewed", shown=shown)
    assert counts() == [(1, 0, 0)]
    rui.save("p1", SUBJECT, VERB, shown=shown)
    assert counts() == [(2, 0, 0)]
    rui.save("p1", VERB, shown=[])
    assert counts() == [(1, 0, 1)]
    rui.save("p1", SUBJECT, ("动词", "verb", "Mor"))
    assert (counts(), dashboard.pace(rui.corpus.pk)[-1][1]) == ([(1, 1, 0)], 1)


def test_a_suggestion_that_a_batch_accepted_counts_as_rejected_once_a_reviewer_removes_it(rui):
    model_suggests("p1", SUBJECT)
    rui.decide("accept", *SUBJECT)
    rui.save("p1")
    assert dashboard.verdicts(rui.corpus.pk) == [dashboard.Verdicts("model", "1", 0, 0, 1)]


def test_a_pair_with_more_than_5000_suggestions_can_be_saved_twice(db):
    count = 5001
    spans = [core.Span("zh", at, at + 1, "音", "Pho", at + 1) for at in range(count)]
    spans += [core.Span("en", 2 * at, 2 * at + 1, "a", "Pho", at + 1) for at in range(count)]
    rui = Person("rui", make_corpus([core.Pair("音" * count, "a " * count, tuple(spans), id="p1")]))
    shown = rui.item("p1")["suggestions"]
    rui.save("p1", terms=shown, shown=shown)
    assert Span.objects.count() == 2 * count
    rui.save("p1", terms=[], rejected=shown)
    assert dashboard.verdicts(rui.corpus.pk)[0].rejected == count


@pytest.mark.parametrize("remove", [lambda: Pair.stored.all().delete(), lambda: Import.objects.update(complete=False)])
def test_work_on_a_removed_pair_is_told_so(rui, remove):
    pair_id = pair_of("p1").pk
    remove()
    for route, body in (("api-revisions", {"base": None, "terms": []}), ("api-flags", {})):
        response = rui.post(route, pair_id, body)
        assert (response.status_code, response.json()["error"]["code"]) == (404, "gone")
        assert "import was undone" in response.json()["error"]["message"]


def test_a_retired_category_can_be_filtered_by_and_saved(rui, administrator):
    rui.save("p1", SUBJECT)
    editing.retire("Syn", administrator)
    page = rui.get("review", rui.corpus.pk, category="Syn", state="all")
    assert '<option value="Syn" selected>Syntax (retired)</option>' in page.text
    rui.save("p1", SUBJECT, ("宾语", "object", "Sem"))
    assert rui.queue(category="Syn", state="all") == ["p1"]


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

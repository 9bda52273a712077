import uuid

import pytest
from django.urls import reverse

from annotation.models import BlindPolicy
from annotation.review import agreement, blind, dashboard
from termbank.models import Concept, Pair, Role
from tests.support.corpora import exported
from tests.support.reviewing import Person, pair_of, plain_corpus, stored

pytestmark = pytest.mark.django_db

SUBJECT, TONE = ("主语", "subject", "Syn"), ("声调", "tone", "Pho")


def team(count=2, **policy):
    corpus = plain_corpus(*((f"{n}主语声调", f"{n} subject tone", SUBJECT) for n in range(count)))
    BlindPolicy.objects.create(corpus=corpus, **policy)
    return Person("rui", corpus), Person("lin", corpus), Person("chen", corpus, Role.CURATOR)


def test_an_evaluation_pair_shows_no_help_anywhere_and_is_saved_as_blind():
    rui, _lin, _chen = team(scope="evaluation")
    Pair.stored.filter(key="p1").update(split="test")
    Pair.stored.filter(key="p2").update(split="train")
    listed = rui.occurrences("主语", "subject")
    assert [each["pair"] for each in listed] == [pair_of("p2").pk]
    assert rui.get("api-candidates", rui.corpus.pk).json()["results"][0]["count"] == 1
    assert rui.queue(category="Syn") == ["p2"]
    assert rui.get("reading", rui.corpus.pk).text.count(">主语</mark>") == 1
    assert rui.decide("accept", "主语", "subject", "Syn", [{**listed[0], "pair": pair_of("p1").pk}])["pairs"] == 0

    assert rui.save("p2", SUBJECT)["blind"] is False
    assert (rui.item("p1")["blind"], rui.item("p1")["suggestions"]) == (True, [])
    place = {"side": "zh", "start": 1, "end": 3}
    assert rui.get("api-counterparts", pair_of("p1").pk, **place).json() == {"category": "", "renderings": []}
    assert rui.get("api-precedents", pair_of("p1").pk, **place).json() == []
    rui.save("p1", TONE, state="partly_reviewed", status=400)
    for terms in ([TONE], [TONE, SUBJECT]):
        saved = rui.save("p1", *terms)
        assert (saved["standing"], saved["blind"]) == ("agreed", True)


def test_a_pair_whose_suggestions_were_seen_before_it_became_blind_is_not_saved_as_blind():
    rui, _lin, _chen = team()
    shown = rui.item("p1")["suggestions"]
    BlindPolicy.objects.update(scope="all")
    assert rui.save("p1", SUBJECT, shown=shown)["blind"] is False


def test_an_opinion_shows_only_to_its_author_and_counts_for_nothing_yet():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", TONE)
    rui.post("api-flags", pair_of("p1").pk, {"comment": "声调 is Pho"})
    assert [term["text"] for term in rui.item("p1")["terms"]] == ["声调", "tone"]
    for other in (lin, chen):
        item = other.item("p1")
        assert (item["terms"], item["opinions"], item["flags"], other.history("p1")) == ([], [], [], [])
        assert other.client.get(f"/api/v1/pairs/{pair_of('p1').pk}/").json()["terms"] == []
    assert (rui.queue(1), lin.queue(1)) == (["p2"], ["p1"])
    assert "声调" not in [span.text for pair in exported(rui.corpus) for span in pair.spans]
    assert not Concept.objects.exists()


def test_opinions_that_agree_settle_themselves_until_one_of_them_changes():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", SUBJECT, TONE)
    own = uuid.uuid4()
    lin.save("p1", SUBJECT, TONE, id=own)
    assert (stored("p1"), pair_of("p1").state, pair_of("p1").revision.blind) == ([SUBJECT, TONE], "reviewed", True)
    assert [revision["author"] for revision in lin.history("p1")] == [None, "lin"]
    assert rui.queue(reviewer=rui.user.pk) == ["p1"]

    changed = lin.save("p1", SUBJECT, base=None, follows=own)
    assert (changed["standing"], changed["pair_state"], stored("p1")) == ("opinion", "unreviewed", [])
    assert (chen.queue(state="disputed"), len(chen.item("p1")["opinions"])) == (["p1"], 2)
    assert agreement.measure(rui.corpus.pk).overall.link.f1 == 2 / 3
    assert not Concept.objects.exists()

    assert rui.save("p1", SUBJECT)["pair_state"] == "reviewed"
    assert (stored("p1"), agreement.measure(rui.corpus.pk).overall.link.f1) == ([SUBJECT], 1)


def test_a_pair_that_needs_two_opinions_goes_to_two_people_at_once_and_to_no_third():
    rui, lin, chen = team(3, double_share=100)
    assert (rui.queue(2), lin.queue(2), chen.queue(1), rui.queue(2)) == (
        ["p1", "p2"],
        ["p1", "p2"],
        ["p3"],
        ["p1", "p2"],
    )
    assert (lin.item("p1")["claimed_by"], chen.item("p1")["claimed_by"]) == ("", "lin")
    rui.save("p1", SUBJECT)
    lin.queue(0, release=[pair_of("p2").pk])
    assert chen.queue() == ["p2", "p3"]


def test_the_dashboard_counts_a_pair_as_finished_when_it_is_settled():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", SUBJECT)
    rui.save("p2", SUBJECT)
    lin.save("p2", TONE)
    assert dashboard.pace(rui.corpus.pk)[-1][1] == 0
    lin.save("p1", SUBJECT)
    chen.save("p2", TONE, settles=True)
    assert dashboard.pace(rui.corpus.pk)[-1][1] == 2
    counts = [(each.name, each.pairs, each.opinions) for each in dashboard.reviewers(rui.corpus.pk)]
    assert counts == [("chen", 1, 0), ("lin", 0, 2), ("rui", 0, 2)]


def test_a_disagreement_waits_for_a_curator():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", SUBJECT)
    lin.save("p1", TONE)
    assert (chen.queue(state="disputed"), chen.queue()) == (["p1"], ["p2"])
    assert (len(chen.item("p1")["opinions"]), lin.item("p1")["opinions"]) == (2, [])
    assert (len(chen.history("p1")), len(lin.history("p1"))) == (2, 1)
    lin.save("p1", TONE, settles=True, status=403)
    chen.save("p1", SUBJECT, TONE, settles=True)
    assert (stored("p1"), chen.queue(state="disputed")) == ([SUBJECT, TONE], [])


def test_an_opinion_is_not_stranded_when_double_annotation_is_switched_off():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", TONE)
    chen.client.post(reverse("agreement", args=[chen.corpus.pk]), {"scope": "none", "double_share": 0})
    assert (lin.item("p1")["blind"], lin.item("p2")["blind"]) == (True, False)
    chen.client.post(reverse("accept-single-opinions", args=[chen.corpus.pk]))
    assert (stored("p1"), pair_of("p1").revision.blind) == ([TONE], True)


def test_the_chosen_share_is_about_right_and_a_larger_one_keeps_its_pairs():
    team(300)
    chosen = []
    for share in (0, 20, 50, 100):
        BlindPolicy.objects.update(double_share=share)
        chosen.append(set(Pair.objects.filter(blind.awaiting())))
    none, fifth, half, everything = chosen
    assert (len(none), len(everything), fifth < half) == (0, 300, True)
    assert 40 < len(fifth) < 80


def test_agreement_by_reviewer_and_category():
    rui, lin, chen = team(double_share=100)
    rui.save("p1", SUBJECT, TONE)
    lin.save("p1", SUBJECT, ("声调", "tone", "Lex"))
    rui.save("p2", SUBJECT)
    chen.save("p2", ("主语", "", "Syn"))
    found = agreement.measure(rui.corpus.pk)
    assert (found.pairs, found.overall.spans.f1, found.overall.link.f1) == (2, 6 / 11, 4 / 5)
    assert {name: scores.link.f1 for name, scores in found.by_reviewer.items()} == {"rui": 0.8, "lin": 1, "chen": 0}
    assert {code: scores.spans.f1 for code, scores in found.by_category.items()} == {"Syn": 6 / 7, "Pho": 0, "Lex": 0}
    assert found.confusion == {("Syn", "Syn"): 3, ("Pho", "Lex"): 2, ("Lex", "Pho"): 2, ("Syn", ""): 1, ("", "Syn"): 1}
    assert '<dd id="span-f1">0.55</dd>' in chen.get("agreement", chen.corpus.pk).text
    assert rui.get("agreement", rui.corpus.pk).status_code == 403

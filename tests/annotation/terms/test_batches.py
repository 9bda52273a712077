import uuid

import pytest

from annotation.models import Batch
from annotation.review import dashboard
from annotation.terms import batches, occurrences
from mcgnn.core import pairs as core
from termbank.models import Revision, Role, Span
from termbank.taxonomy import merging
from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus, still_suggested, stored

pytestmark = pytest.mark.django_db

VOWEL, STRESS = ("元音", "vowel", "Pho"), ("重音", "stress", "Pho")


@pytest.fixture
def rui():
    return Person("rui", plain_corpus(*[("元音带重音。", "The vowel bears stress.", VOWEL, STRESS)] * 4))


def found(person, zh, en):
    return [(each["status"], *(span["text"] for span in each["spans"])) for each in person.occurrences(zh, en)]


def test_occurrences_are_found_through_script_inflection_and_repetition():
    corpus = plain_corpus(
        ("韻書很多。", "Rhyme books abound."),
        ("韵书就是韵书。", "A rhyme book is a rhyme-book."),
        ("韵书和韵书。", "One rhyme book and another."),
        ("韵书研究很难。", "Rhyme book studies are hard.", ("韵书研究", "Rhyme book studies", "His")),
        ("韵书很多。", "They abound."),
    )
    rui = Person("rui", corpus)
    assert found(rui, "韵书", "rhyme book") == [
        ("found", "韻書", "Rhyme books"),
        ("found", "韵书", "rhyme book"),
        ("found", "韵书", "rhyme-book"),
        ("found", "韵书", "韵书", "rhyme book"),
        ("overlaps", "韵书", "Rhyme book"),
    ]
    assert len(found(rui, "", "rhyme books")) == 5


def test_occurrences_come_in_pages(rui, monkeypatch):
    monkeypatch.setattr(occurrences, "PAGE", 3)
    first = rui.get("api-occurrences", rui.corpus.pk, zh="元音").json()
    rest = rui.get("api-occurrences", rui.corpus.pk, zh="元音", after=first["after"]).json()
    assert (len(first["results"]), len(rest["results"]), rest["after"]) == (3, 1, None)


def test_a_batch_never_overwrites_a_person_even_one_who_saved_after_the_list_was_made(rui):
    listed = rui.occurrences("元音", "vowel")
    rui.save("p1")
    rui.save("p2", ("元音带", "vowel", "Lex"), state="partly_reviewed")
    rui.save("p3", state="partly_reviewed", rejected=[{"side": "zh", "start": 0, "end": 2}])
    assert rui.decide("accept", "元音", "vowel", "Mor", listed)["pairs"] == 1
    assert [stored(f"p{n}") for n in (1, 2, 3, 4)] == [[], [("元音带", "vowel", "Lex")], [], [("元音", "vowel", "Mor")]]
    assert (pair_of("p4").state, still_suggested("p4")) == ("partly_reviewed", [STRESS])
    assert [each[0] for each in found(rui, "元音", "vowel")] == ["rejected", "otherwise", "rejected", "accepted"]


def test_undo_leaves_later_edits_and_other_batches_alone(rui):
    first = rui.decide("accept", "元音", "vowel", "Pho")
    rui.save("p1", VOWEL, STRESS)
    second = rui.decide("accept", "重音", "stress", "Pho", rui.occurrences("重音", "stress")[:2])
    for _twice in range(2):
        assert rui.post("api-decision-undo", first["id"]).json() == {"restored": 3, "left": 1}
    assert [stored(f"p{n}") for n in (1, 2, 3)] == [[VOWEL, STRESS], [STRESS], []]
    assert (pair_of("p3").state, still_suggested("p3")) == ("unreviewed", [VOWEL, STRESS])
    rui.post("api-decision-undo", second["id"])
    assert (pair_of("p2").state, dashboard.verdicts(rui.corpus.pk)[0].accepted) == ("unreviewed", 2)  # both in p1


def test_a_batch_rejection_outlives_the_model_until_it_is_undone(rui):
    batch = rui.decide("reject", "元音", "vowel")
    model_suggests("p1", VOWEL, version="2/abc")
    assert still_suggested("p1") == [STRESS]
    assert Person("lin", rui.corpus).post("api-decision-undo", batch["id"]).status_code == 403
    assert Person("chen", rui.corpus, Role.CURATOR).post("api-decision-undo", batch["id"]).status_code == 200
    assert still_suggested("p1") == [VOWEL, STRESS]


def test_repeating_an_interrupted_batch_completes_it(rui):
    listed, batch_id = rui.occurrences("元音", "vowel"), uuid.uuid4()
    rui.decide("accept", "元音", "vowel", "Pho", listed[:2], id=batch_id)
    assert rui.decide("accept", "元音", "vowel", "Pho", listed, id=batch_id)["pairs"] == Revision.objects.count() == 4
    rui.decide("reject", "元音", "vowel", "", listed, id=batch_id, status=400)


def test_a_batch_with_a_foreign_pair_a_bad_place_or_no_category_stores_nothing(rui):
    make_corpus([labelled("元音", "vowel", id="foreign")], "other")
    listed = rui.occurrences("元音", "vowel")
    foreign = {"pair": pair_of("foreign").pk, "spans": listed[0]["spans"][:1]}
    outside = {**listed[0], "spans": [{"side": "zh", "start": 0, "end": 99}]}
    for category, extra in (("Pho", [foreign]), ("Pho", [outside]), ("", [])):
        rui.decide("accept", "元音", "vowel", category, listed + extra, status=400)
    assert not Revision.objects.exists()


def test_candidates_are_ranked_by_frequency_or_confidence():
    rui = Person("rui", plain_corpus(("元音和重音", "vowel and stress"), ("元音", "Vowels")))
    model_suggests("p1", VOWEL, STRESS, confidence=0.9)
    model_suggests("p2", ("元音", "Vowels", "Pho"), confidence=0.5)

    def listed(**query):
        rows = rui.get("api-candidates", rui.corpus.pk, **query).json()["results"]
        return [(row["zh"], row["count"], round(row["confidence"], 2)) for row in rows]

    assert listed() == listed(order="doubt") == [("元音", 2, 0.7), ("重音", 1, 0.9)]
    assert listed(order="confidence") == listed()[::-1]
    assert (listed(text="STRE"), listed(category="Syn")) == ([("重音", 1, 0.9)], [])


def test_the_headword_and_category_of_a_candidate_are_the_commonest():
    usual = [("功能结构", f"an f-structure {n}", ("功能结构", "f-structure", "Lex")) for n in range(2)]
    odd = [
        ("功能结构", text, ("功能结构", text, code)) for text, code in (("f structure", "Syn"), ("F-Structures", "Lex"))
    ]
    rui = Person("rui", plain_corpus(*usual, *odd))
    [row] = rui.get("api-candidates", rui.corpus.pk).json()["results"]
    assert (row["en"], row["category"], row["count"]) == ("f-structure", "Lex", 4)


@pytest.mark.parametrize(
    ("asked", "written"),
    [("nominalization", "nominalisation"), ("nominalisation", "Nominalizations"), ("foot", "feet"), ("feet", "foot")],
)
def test_every_spelling_that_the_matcher_knows_is_found(asked, written):
    rui = Person("rui", plain_corpus(("某物", f"The {written} here.")))
    assert (found(rui, "", asked), found(rui, "某物", asked)) == ([("found", written)], [("found", "某物", written)])


def between_turns(monkeypatch, act):
    """Batches take one pair a turn, and `act` runs once, after the first."""
    acts = [act]

    def in_turns(items):
        for item in items:
            yield [item]
            if acts:
                acts.pop()()

    monkeypatch.setattr(batches, "in_turns", in_turns)


def test_undoing_a_batch_that_is_still_running_stops_it_and_strands_nothing(rui, monkeypatch):
    batch_id, answers = uuid.uuid4(), []
    between_turns(monkeypatch, lambda: answers.append(rui.post("api-decision-undo", batch_id).json()))
    made = rui.decide("accept", "元音", "vowel", "Pho", id=batch_id)
    assert (answers, made["undone"]) == ([{"restored": 1, "left": 0}], True)
    assert [stored(f"p{n}") for n in (1, 2, 3, 4)] == [[]] * 4


def test_a_batch_stops_writing_a_category_once_it_is_merged(rui, administrator, monkeypatch):
    between_turns(monkeypatch, lambda: merging.merge("Mor", "Syn", administrator))
    rui.decide("accept", "元音", "vowel", "Mor")
    assert list(Span.objects.exclude(pair=pair_of("p1")).values_list("category", flat=True)) == ["Syn"] * 6
    rui.decide("accept", "重音", "stress", "Mor")  # from a page that was opened before the merge
    assert stored("p4") == [("元音", "vowel", "Syn"), ("重音", "stress", "Syn")]


def test_pairs_removed_before_or_during_a_batch_are_passed_over(rui, monkeypatch):
    listed = rui.occurrences("元音", "vowel")
    pair_of("p4").delete()
    between_turns(monkeypatch, lambda: pair_of("p3").delete())
    batch = rui.decide("accept", "元音", "vowel", "Pho", listed)
    assert (batch["pairs"], stored("p2")) == (2, [VOWEL])
    assert rui.post("api-decision-undo", batch["id"]).json() == {"restored": 2, "left": 0}


def test_a_partial_or_interrupted_undo_is_listed_as_such(rui, monkeypatch):
    batch = rui.decide("accept", "元音", "vowel", "Pho")
    rui.save("p1", VOWEL, STRESS)

    def left():
        return [(each["undone"], each["left"]) for each in rui.get("api-decisions", rui.corpus.pk).json()]

    between_turns(monkeypatch, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        batches.undo(rui.user, Batch.objects.get())
    assert left() == [(True, 4)]
    rui.post("api-decision-undo", batch["id"])
    assert left() == [(True, 1)]


@pytest.mark.parametrize("action", ["accept", "reject"])
def test_the_work_on_a_pair_grows_in_step_with_its_repeats(action, monkeypatch):
    zh, en = "元音，" * 300, "vowel, " * 300
    spans = core.from_groups(
        [core.Span("zh", 3 * n, 3 * n + 2, "元音", "Pho"), core.Span("en", 7 * n, 7 * n + 5, "vowel", "Pho")]
        for n in range(300)
    )
    rui = Person("rui", make_corpus([core.Pair(zh, en, spans, id="long")]))
    compared, overlaps = [], core.Span.overlaps
    monkeypatch.setattr(core.Span, "overlaps", lambda one, other: compared.append(1) or overlaps(one, other))
    batch = rui.decide(action, "元音", "vowel", "Syn")
    assert (len(stored("long")), still_suggested("long")) == (300 if action == "accept" else 0, [])
    rui.post("api-decision-undo", batch["id"])
    assert len(compared) < 10 * 600


def test_an_occurrence_that_was_unticked_comes_back_unticked(rui):
    *chosen, last = rui.occurrences("元音", "vowel")
    batch = rui.decide(
        "accept", "元音", "vowel", "Pho", chosen, unticked=[{"pair": last["pair"], "places": last["spans"]}]
    )
    assert [each["unticked"] for each in rui.occurrences("元音", "Vowels")] == [False, False, False, True]
    rui.post("api-decision-undo", batch["id"])
    assert not any(each["unticked"] for each in rui.occurrences("元音", "vowel"))


def test_a_batch_that_rejects_all_there_is_holds_for_later_text_until_it_is_undone(rui):
    rui.decide("reject", "重音", "stress", "", rui.occurrences("重音", "stress")[:3])
    batch = rui.decide("reject", "元音", "vowel", "", rui.occurrences("元音", "vowel")[1:], in_view=pair_of("p1").pk)
    make_corpus([labelled("元音有重音。", "A vowel has stress.", VOWEL, STRESS, id="later")], "other")
    assert still_suggested("later") == [STRESS]
    rui.post("api-decision-undo", batch["id"])
    assert still_suggested("later") == [VOWEL, STRESS]

import uuid
from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Flag, Opinion
from annotation.repair import carrying, repairing
from annotation.review import blind
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from mcgnn.core.validation import validate
from termbank.annotations import Annotation
from termbank.corpus import revisions
from termbank.corpus.importing import undo
from termbank.models import Concept, Link, Pair, Repair, Revision, Role
from tests.support.corpora import exported, labelled, make_corpus, make_user
from tests.support.files import any_pairs, terms_of, texts_of, without_starter

pytestmark = pytest.mark.django_db

TWO = labelled(
    "主语在前。宾语在后。",
    "The subject is frist. The object is last.",
    ("主语", "subject", "Syn"),
    ("宾语", "object", "Syn"),
    id="two",
)
ONE = labelled("声母很短。", "An initial is short.", ("声母", "initial", "Pho"), id="one")
BOTH_LINKS = [("主语", "subject"), ("宾语", "object")]


@pytest.fixture(autouse=True)
def _no_starter():
    without_starter()


def rows():
    return list(Pair.objects.order_by("position"))


def summary(corpus):
    return [(pair.state, terms_of(pair)) for pair in exported(corpus)]


@pytest.mark.parametrize(("reviewed", "state"), [(True, "reviewed"), (False, "unreviewed")])
def test_split_and_merge_keep_decisions_and_imported_suggestions(administrator, reviewed, state):
    corpus = make_corpus([TWO, ONE], reviewed=reviewed)
    original = rows()[0]
    repairing.split(administrator, original, {"zh": 5, "en": 22})
    assert texts_of(rows())[:2] == [("主语在前。", "The subject is frist."), ("宾语在后。", "The object is last.")]
    assert summary(corpus) == [(state, BOTH_LINKS[:1]), (state, BOTH_LINKS[1:]), (state, [("声母", "initial")])]
    assert {pair.split for pair in rows()[:2]} == {original.split}
    assert list(rows()[1].predecessors.all()) == [original]
    repairing.merge(administrator, *rows()[:2])
    assert [(pair.id, pair.zh, pair.en) for pair in exported(corpus)] == [(p.id, p.zh, p.en) for p in (TWO, ONE)]
    assert summary(corpus)[0] == (state, BOTH_LINKS)


def test_a_typo_is_corrected_without_loss_and_the_old_pair_stays(administrator):
    corpus = make_corpus([TWO], reviewed=True)
    [old] = rows()
    repairing.correct(administrator, old, {"zh": "𠮷" + TWO.zh, "en": TWO.en.replace("frist", "first of all")})
    assert summary(corpus) == [("reviewed", BOTH_LINKS)]
    assert (rows()[0].key, rows()[0].revision.kind, Link.objects.count()) == ("two", "repair", 2)
    old.refresh_from_db()
    assert (old.superseded, old.en, len(old.revision.terms)) == (True, TWO.en, 4)
    make_corpus([TWO])
    assert len(rows()) == 1
    assert undo.forecast(old.origin).removed == 0


def test_a_span_whose_text_changes_is_reported_and_its_pair_is_to_be_reviewed_again(administrator):
    corpus = make_corpus([TWO], reviewed=True)
    result = repairing.correct(administrator, rows()[0], {"zh": TWO.zh.replace("宾", "谓"), "en": TWO.en})
    assert (result.lost_spans, result.lost_links) == (1, 1)
    assert summary(corpus) == [("partly_reviewed", [("object",), BOTH_LINKS[0]])]
    assert Concept.objects.count() == 1


def test_a_shift_moves_one_sentence_and_drops_a_pair_that_it_empties(administrator):
    make_corpus([core.Pair("甲。", "One. Two."), core.Pair("乙。", ""), core.Pair("", "Three.")])
    repairing.shift(administrator, *rows()[:2], "en", down=True)
    assert texts_of(rows()) == [("甲。", "One."), ("乙。", "Two."), ("", "Three.")]
    assert [pair.en for pair in repairing.doubtful(rows()[0].corpus_id)] == ["Three."]
    repairing.shift(administrator, *rows()[1:], "en", down=False)
    assert texts_of(rows()) == [("甲。", "One."), ("乙。", "Two. Three.")]


def test_rejections_flags_and_blind_opinions_follow_their_text(administrator):
    corpus = make_corpus([ONE, TWO])
    first, second = rows()
    rejecting = Annotation((), core.State.PARTLY_REVIEWED, frozenset({("zh", 0, 2), ("en", 3, 10)}))
    revisions.save(first.pk, rejecting, base=None, change=revisions.new_change(administrator))
    Flag.objects.create(id=uuid.uuid4(), pair=first, author=administrator)
    bo = make_user("bo", corpus=corpus, role=Role.REVIEWER)
    change = revisions.Change(bo, Revision.Kind.REVIEW, uuid.uuid4(), blind=True)
    opinion = revisions.save(
        second.pk, Annotation(TWO.spans, core.State.REVIEWED), base=None, change=change, opinion=True
    )
    blind.add_opinion(second, bo, opinion)
    repairing.correct(administrator, first, {"zh": "这个" + ONE.zh, "en": ONE.en})
    repairing.correct(administrator, second, {"zh": "则" + TWO.zh, "en": TWO.en})
    first, second = rows()
    assert (first.revision.rejected, summary(corpus)[0][1]) == ([["en", 3, 10], ["zh", 2, 4]], [])
    assert Flag.objects.get().pair == first
    carried = Opinion.objects.get(pair=second).revision
    assert (carried.author, carried.standing, carried.blind, carried.terms[0]["start"]) == (bo, "opinion", True, 1)
    assert second.revision is None


def test_text_that_was_trained_on_does_not_enter_the_test_split(administrator):
    make_corpus([TWO, ONE], reviewed=True)
    Pair.objects.filter(key="two").update(split="test")
    Pair.objects.filter(key="one").update(split="train")
    assert repairing.merge(administrator, *rows()).pairs[0].split == "train"


def test_a_stale_page_is_a_conflict_and_a_newer_save_is_carried(administrator):
    corpus = make_corpus([TWO, ONE, core.Pair("完。", "End.")])
    first, second, third = rows()
    with pytest.raises(repairing.Stale):
        repairing.merge(administrator, first, third)
    change = revisions.new_change(administrator)
    revisions.save(first.pk, Annotation(TWO.spans, core.State.REVIEWED), base=None, change=change)
    repairing.split(administrator, first, {"zh": 5, "en": 22})
    assert summary(corpus)[1] == ("reviewed", BOTH_LINKS[1:])
    with pytest.raises(repairing.Stale):
        repairing.merge(administrator, first, second)
    with pytest.raises(revisions.Conflict):
        revisions.save(first.pk, Annotation(), base=None, change=revisions.new_change(administrator))


def test_undo_goes_back_step_by_step_but_never_over_newer_work(administrator):
    corpus = make_corpus([TWO, ONE], reviewed=True)
    before = exported(corpus)
    repairing.split(administrator, rows()[0], {"zh": 1, "en": 22})
    repairing.leave_out(administrator, rows()[2])
    repairing.merge(administrator, *rows())
    while repair := repairing.last_repair(administrator, corpus.pk):
        repairing.undo(administrator, repair)
    assert (exported(corpus), Concept.objects.count()) == (before, 3)
    [pair] = repairing.merge(administrator, *rows()).pairs
    change = revisions.new_change(administrator)
    revisions.save(pair.pk, Annotation((), core.State.REVIEWED), base=pair.revision_id, change=change)
    with pytest.raises(UserError, match="cannot be undone"):
        repairing.undo(administrator, Repair.objects.latest("pk"))


def test_order_holds_when_the_gap_between_positions_is_used_up(administrator):
    make_corpus([core.Pair("字" * 25, "x"), ONE])
    for length in range(24, 1, -1):
        repairing.split(administrator, rows()[0], {"zh": length, "en": 1})
    assert [pair.zh for pair in rows()] == ["字字", *["字"] * 23, ONE.zh]
    assert len({pair.position for pair in rows()}) == 25


def test_a_pair_is_set_aside_or_made_prose_by_hand_and_that_can_be_undone(administrator, client):
    example = replace(ONE, extra={"kind": "example", "page": "7"})
    corpus = make_corpus([TWO, example], reviewed=True)
    Pair.objects.update(alignment_score=0.1)
    client.force_login(administrator)

    def press(action, at):
        last = repairing.last_repair(administrator, corpus.pk)
        form = {"action": action, "pair": rows()[at].pk, "repair": last.pk if last else ""}
        page = client.post(reverse("repair", args=[corpus.pk]), form, follow=True)
        return [pair.aside for pair in rows()], "mark-prose" in page.text

    assert press("mark-prose", 1) == ([False, False], False)
    assert press("mark-aside", 0) == ([True, False], True)
    assert list(repairing.doubtful(corpus.pk)) == rows()[1:]
    assert [(pair.id, pair.extra) for pair in exported(corpus)] == [
        ("two", {"kind": "example"}),
        ("one", {"page": "7"}),
    ]
    assert summary(corpus) == [("reviewed", BOTH_LINKS), ("reviewed", [("声母", "initial")])]
    make_corpus([TWO, example], reviewed=True, name=corpus.name)
    assert [pair.aside for pair in rows()] == [True, False]
    assert press("undo", 0)[0] == [False, False]
    assert press("undo", 0) == ([False, True], True)


def test_roles(administrator):
    corpus = make_corpus([TWO, ONE], reviewed=True)
    viewer, reviewer = (make_user(role.name, corpus=corpus, role=role) for role in (Role.VIEWER, Role.REVIEWER))
    with pytest.raises(PermissionDenied):
        repairing.merge(viewer, *rows())
    with pytest.raises(PermissionDenied):
        repairing.leave_out(reviewer, rows()[0])
    assert len(repairing.merge(reviewer, *rows()).pairs) == 1


@given(any_pairs(), st.data())
def test_an_edit_keeps_every_span_that_it_does_not_touch(pair, data):
    start = data.draw(st.integers(0, len(pair.en)))
    end = data.draw(st.integers(start, min(start + 3, len(pair.en))))
    en = pair.en[:start] + data.draw(st.sampled_from(["", "s", " NP", "主语"])) + pair.en[end:]
    draft = {"zh": carrying.corrected(pair.zh, pair.zh), "en": carrying.corrected(pair.en, en)}
    [spans] = carrying.carry([pair.spans], [draft]).spans
    validate(core.Pair(pair.zh, en, spans))
    assert len(spans) >= sum(span.side == "zh" or span.end <= start or span.start >= end for span in pair.spans)

"""An editor's work follows its concept, and large concepts and large acts work like small ones."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from mcgnn.core.pairs import Pair as Text
from termbank import taxonomy
from termbank.concepts import accepting, concordance, deleting, editing, evidence, proposing, rules, storage
from termbank.db import transactions
from termbank.formats.terms.records import Passage
from termbank.models import Category, Concept, ConceptChange, Job, Link, Pair
from termbank.taxonomy import editing as categories
from tests.support.corpora import make_corpus, run_jobs
from tests.support.terms import add, change, concept_id, concepts, record, review
from tests.termbank.concepts.test_pages import form_data

pytestmark = pytest.mark.django_db


@pytest.fixture
def editor(client, administrator):
    client.force_login(administrator)
    return client


@pytest.fixture
def book():
    corpus = make_corpus([Text("语素很小", "Morphemes are small"), Text("词素很短", "A formative is short")])
    review("语素很小", ("语素", "Morphemes", "Mor"))
    review("词素很短", ("词素", "formative", "Mor"))
    return corpus


def many(count):
    known = taxonomy.load()
    return storage.insert([rules.checked(record(f"词{n}", f"word {n}", state="proposed"), known) for n in range(count)])


def test_comments_follow_a_merge_and_go_back_when_it_is_undone(book, editor, administrator):
    kept, absorbed = concept_id("语素 / morpheme"), concept_id("词素 / formative")
    editing.comment(absorbed, "An older word.", administrator)
    editing.merge(kept, [absorbed], None)
    assert "An older word." in editor.get(reverse("concept", args=[kept])).text
    editing.restore(ConceptChange.objects.filter(concept=absorbed).earliest("pk"), None)
    assert [editing.comments(pk).count() for pk in (kept, absorbed)] == [0, 1]


def test_each_part_of_a_split_keeps_the_citations_that_show_it(book, administrator):
    whole = concept_id("语素 / morpheme")
    editing.merge(whole, [concept_id("词素 / formative")], None)
    for pair in Pair.objects.all():
        editing.cite(whole, pair, administrator)
    part = editing.split(whole, [("zh", "词素"), ("en", "formative")], None)
    cited = [[one.pair.zh for one in concordance.cited(editing.get(pk), None)] for pk in (whole, part)]
    assert cited == [["语素很小"], ["词素很短"]]


def test_confirmed_links_are_in_some_concept_after_a_term_is_renamed(book, editor, administrator):
    concept = concept_id("语素 / morpheme")
    editing.cite(concept, Pair.objects.get(zh="语素很小"), administrator)
    address = reverse("concept-edit", args=[concept])
    page = editor.post(address, form_data(editor.get(address), **{"zh-0-text": "形素"}), follow=True)
    assert "语素 / morpheme no longer match" in page.text
    assert sum(evidence.counts(dict(storage.stream(Concept.objects.all())), None).values()) == Link.objects.count()
    assert concordance.cited(editing.get(concept), None)

    change(concept, terms=record("语素", "morpheme").terms)
    assert (Concept.objects.count(), concept_id("语素 / morpheme")) == (2, concept)


def test_deleting_says_what_will_go_and_the_links_do_not_bring_it_back(book, editor, administrator):
    concept, absorbed = concept_id("语素 / morpheme"), add("形素", "morph")
    editing.comment(absorbed, "Hm.", administrator)
    editing.merge(concept, [absorbed], None)
    other = add("词", "word", relations=(("narrower", editing.get(concept).uid),))
    asked = editor.post(reverse("concepts-act"), {"concept": concept, "delete": ""})
    assert asked.context["loss"] == deleting.Loss(concepts=1, terms=4, relations=1, comments=1, versions=4)
    assert "语素 / morpheme" in concepts()

    editor.post(reverse("concepts-act"), {"chosen": asked.context["chosen"], "delete": "confirmed"})
    review("语素很小", ("语素", "Morphemes", "Syn"))
    proposing.follow_pairs(Pair.objects.all())
    assert set(concepts()) == {"词素 / formative", "词 / word"}
    assert (editing.get(other).relations, Link.objects.count()) == ((), 2)

    accepting.take_back(accepting.accept(book.pk, record("语素", "morpheme").terms, None).act, None)
    assert "语素 / morpheme" in concepts()


def test_the_api_says_what_will_go_and_deletes(editor):
    concept = add("语素", "morpheme", definitions=(Passage("en", "A unit."),))
    assert editor.get(reverse("api-concept-deletion", args=[concept])).json()["definitions"] == 1
    assert [editor.delete(reverse("api-concept-detail", args=[concept])).status_code for _ in "12"] == [204, 404]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("act", [{"state": "approved"}, {"delete": "confirmed"}])
def test_acting_on_all_results_is_a_job_that_writes_in_turns(editor, monkeypatch, act):
    many(201)
    pauses = []
    giving_way = transactions._giving_way
    monkeypatch.setattr(transactions, "_giving_way", lambda: pauses.append(1) or giving_way())
    assert "/jobs/" in editor.post(reverse("concepts-act"), {"every": "on", **act}).url
    assert Concept.objects.filter(state="proposed").count() == 201
    run_jobs()
    assert not Concept.objects.filter(state="proposed").exists()
    assert Job.objects.get().message.endswith(": 201")
    assert len(pauses) > 1


def test_children_do_not_fill_their_parent_s_history_and_a_restore_can_be_undone():
    parent = add("词", "word")
    for n in range(20):
        add(f"词{n}", f"word {n}", relations=(("broader", editing.get(parent).uid),))
    changes = ConceptChange.objects.filter(concept=parent).order_by("pk")
    assert changes.count() == 1
    editing.restore(changes[0], None)
    assert not editing.get(parent).relations
    editing.restore(changes[1], None)
    assert len(editing.get(parent).relations) == 20


def test_a_concept_with_500_narrower_ones_122_terms_and_long_texts_can_be_saved(editor):
    narrower = tuple(("narrower", one.uid) for one in storage.load(many(500)).values())
    definition = Passage("en", "line\n" * 3999 + "end", "A book,\nits second line")
    concept = add("|".join(f"字{n}" for n in range(121)), "sign", relations=narrower, definitions=(definition,))
    before = editing.get(concept)
    address = reverse("concept-edit", args=[concept])
    data = form_data(editor.get(address), **{"definitions-0-text": definition.text.replace("\n", "\r\n")})
    with CaptureQueriesContext(connection) as queries:
        assert editor.post(address, {**data, "unrelate": narrower[0][1]}).status_code == 302
    after = editing.get(concept)
    assert (after.terms, after.definitions, len(after.relations)) == (before.terms, before.definitions, 499)
    assert len(queries) < 80

    address = reverse("api-concept-detail", args=[concept])
    body = json.dumps({**editor.get(address).json(), "note": "Saved."})
    assert len(editor.put(address, body, "application/json").json()["relations"]) == 499


def test_a_retired_category_stays_in_filters_and_forms(editor, administrator):
    concept = add("语素", "morpheme", "Mor")
    add("词", "word")
    categories.retire("Mor", administrator)
    for name in ("termbase", "starter"):
        page = editor.get(reverse(name), {"category": "Mor"})
        assert ("(retired)" in page.text, "语素" in page.text) == (True, True)
    address = reverse("concept-edit", args=[concept])
    assert "(retired)" in editor.get(address).text
    assert "(retired)" not in editor.get(reverse("concept-new")).text
    editor.post(address, form_data(editor.get(address), note="Edited."))
    assert (editing.get(concept).categories, editing.get(concept).note) == (("Mor",), "Edited.")


def test_a_category_that_is_merged_during_an_edit_stays_on_nothing(editor):
    concept = add("语素", "morpheme", "Mor")
    read_before = rules.checked(record("词缀", "affix", categories=("Mor", "Syn")), taxonomy.load())
    address = reverse("concept-edit", args=[concept])
    data = form_data(editor.get(address))
    Category.objects.filter(pk="Mor").update(merged_into="Syn")
    assert editor.post(address, data).status_code == 302
    storage.insert([read_before])
    assert [one.categories for one in concepts().values()] == [("Syn",), ("Syn",)]


def test_a_save_of_known_terms_costs_the_termbase_one_query(book):
    earlier = Pair.objects.get(zh="语素很小").revision
    revision = review("语素很小", ("语素", "Morphemes", "Mor"))
    revision.base = earlier
    with CaptureQueriesContext(connection) as queries:
        proposing.follow_revisions([revision])
    assert len(queries) == 1 + connection.features.has_select_for_update

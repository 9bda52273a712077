from dataclasses import replace

import pytest
from django.urls import reverse

from mcgnn.core import starter
from mcgnn.core.pairs import Pair as Text
from termbank.concepts import definitions, drafts, editing
from termbank.formats.terms.records import Passage
from termbank.models import ConceptChange, Pair, Role
from tests.support.corpora import make_corpus, make_user
from tests.support.terms import add, change

pytestmark = pytest.mark.django_db

MENTION = Text("我们已经用过粘着语言。", "We have used a glue language before.", id="mention")
PLAIN = ("这里需要粘着语言。", "Here we need a glue language.")


def best(concept, user=None):
    return [one.occurrence.pair.key for one in definitions.offers({concept: editing.get(concept)}, user)[concept]]


def added(concept, user=None, **options):
    return definitions.for_export({concept: editing.get(concept)}, user, **options)[concept]


@pytest.mark.parametrize(
    "later",
    [
        [Text("它称为粘着语言。", PLAIN[1])],
        [Text(PLAIN[0], "This is referred to as the glue language.")],
        [Text("粘着语言是指一种逻辑。", PLAIN[1])],
        [Text("粘着语言意为一种逻辑。", PLAIN[1])],
        [Text(PLAIN[0], "Glue language refers to a logic.")],
        [Text("这里需要粘着语言（glue language）。", PLAIN[1])],
        [Text(*PLAIN, extra={"emphasis": [["en", 15, 28]]})],
        [Text("粘着语言", "Glue language", extra={"heading": 2}), Text(*PLAIN)],
    ],
)
def test_a_cue_in_either_language_outranks_the_first_use(later):
    filler = [Text(f"别的话{n}。", f"Something else {n}.") for n in range(7)]
    make_corpus([MENTION, *filler, *later[:-1], replace(later[-1], id="defining")])
    assert best(add("粘着语言", "glue language"))[:2] == ["defining", "mention"]


def test_without_a_cue_the_first_use_in_prose_comes_first_and_a_repeated_sentence_once():
    heading = Text("粘着语言", "Glue language", id="heading", extra={"emphasis": "not ours"})
    make_corpus([heading, MENTION, Text(*PLAIN, id="later"), replace(MENTION, id="again")])
    assert best(add("粘着语言", "glue language")) == ["mention", "later", "heading"]


def test_the_starter_defines_its_central_entries_in_both_languages():
    heads = {(entry.zh[0], entry.en[0]) for entry in starter.entries()}
    assert len({(one.zh, one.en) for one in starter.definitions()} & heads) == len(starter.definitions()) >= 1500
    assert all(one.in_chinese.endswith("。") and one.in_english[:1].isupper() for one in starter.definitions())


def test_a_draft_stays_marked_until_a_person_accepts_it(client, administrator):
    book = make_corpus([Text("词素很小。", "Morphemes are small.")])
    concept = add("词素", "morpheme")
    change(concept, note="An edit to something else.", definitions=added(concept).definitions)
    client.force_login(administrator)
    assert [one.source for one in added(concept).definitions] == [drafts.SOURCE] * 2
    assert "model-written" in client.get(reverse("concept", args=[concept])).text
    assert definitions.count_undefined(book.pk) == 1

    client.post(reverse("concept-accept-draft", args=[concept]))
    assert [one.source for one in editing.get(concept).definitions] == [drafts.ACCEPTED_SOURCE] * 2
    assert "model-written" not in client.get(reverse("concept", args=[concept])).text
    assert (definitions.count_undefined(book.pk), added(concept).definitions) == (0, ())


def test_an_edited_draft_loses_its_mark_and_no_starter_gives_no_draft(administrator):
    concept = add("语素", "morpheme", definitions=(Passage("en", "My own words.", drafts.SOURCE),))
    assert editing.get(concept).definitions == (Passage("en", "My own words.", drafts.ACCEPTED_SOURCE),)
    editing.use_starter(False, administrator)
    assert not added(add("词缀", "affix")).definitions


def test_exports_quote_the_best_sentence_unless_an_editor_chose(administrator):
    book = make_corpus([MENTION, Text("它称为粘着语言。", "It is called a glue language.", extra={"section": "7.1"})])
    other = make_corpus([Text(*PLAIN, id="theirs")], "other")
    concept = add("粘着语言", "glue language")
    assert added(concept).contexts[1] == Passage("en", "It is called a glue language.", "book, §7.1", "glue language")
    assert added(concept, make_user("vi", corpus=other, role=Role.VIEWER)).contexts[1].text == PLAIN[1]
    assert not added(concept, contexts=False).contexts

    editing.cite(concept, Pair.objects.get(key="theirs"), administrator)
    assert [one.text for one in added(concept).contexts] == list(PLAIN)
    assert added(concept, corpus_id=book.pk).contexts[0].text == "它称为粘着语言。"
    change(concept, no_context=True)
    assert not added(concept, corpus_id=book.pk).contexts


def test_a_change_sent_twice_acts_once_and_follows_a_merge(client, administrator):
    concept, target = add("粘着语言", "glue language"), add("胶水语言", "glue")
    editing.merge(target, [concept], None)
    client.force_login(administrator)
    address = reverse("api-concept-definitions", args=[concept])
    body = {"add": [{"language": "en", "text": "A logic."}]}
    for _twice in range(2):
        assert len(client.post(address, body, "application/json").json()["definitions"]) == 1
    assert ConceptChange.objects.filter(concept=target, action="define").count() == 1
    assert client.post(address, {**body, "author": "lin"}, "application/json").status_code == 403

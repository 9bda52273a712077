import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.suggesters import termbase
from annotation.suggesters.termbase import Counterpart
from mcgnn.core.pairs import Pair as Text
from termbank import starter
from termbank.concepts import editing
from termbank.models import Candidate, ChangedTerm, Concept, Pair
from tests.support.corpora import INPUTS, exported, make_corpus, run_jobs
from tests.support.processes import Installation
from tests.support.reviewing import Person
from tests.support.terms import add, change, import_terms, links, review, shown

pytestmark = pytest.mark.django_db


def refresh():
    termbase.refresh_all(Pair.objects.all())


def test_an_import_has_suggestions_at_once():
    book = make_corpus([Text("声母在前", "The initial comes first")])
    assert links(exported(book)[0]) == [("声母", "initial")]
    assert Candidate.objects.get().source == "starter"


def test_a_confirmed_pair_is_suggested_on_the_next_and_withdrawn_with_its_evidence():
    book = make_corpus([Text("甲乙丙丁戊一", "big red foos"), Text("又见甲乙丙丁戊", "A Big Red Foo again")])
    review("甲乙丙丁戊一", ("甲乙丙丁戊", "big red foos", "Sem"))
    refresh()
    assert links(shown(book, "又见甲乙丙丁戊")) == [("甲乙丙丁戊", "Big Red Foo")]
    review("甲乙丙丁戊一")
    refresh()
    assert not shown(book, "又见甲乙丙丁戊").spans


def test_a_refresh_that_changes_nothing_writes_nothing():
    make_corpus([Text("声母在前", "The initial comes first"), Text("你好", "Hello")])
    add("甲乙", "foo")
    with CaptureQueriesContext(connection) as queries:
        refresh()
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "DECLARE"}


def test_few_pairs_and_many_get_the_same_suggestions():
    for entry in starter.entries()[::25]:
        add("|".join(entry.zh), "|".join(entry.en), "His")
    import_terms((INPUTS / "glossary-gb18030.csv").read_bytes())
    texts = [Text(pair.zh, pair.en) for pair in starter.pairs()[:60]] + [Text("这是-ing形式", "an -ing form, +voice")]
    whole = [proposal.spans for proposal in termbase.suggester().suggest(texts)]
    assert sum(span.source == "glossary" for spans in whole for span in spans) > 10
    make_corpus(texts)
    assert [termbase.propose([pair])[pair.pk] for pair in Pair.objects.order_by("position")] == whole


def test_stored_suggestions_follow_each_change_to_the_termbase():
    book = make_corpus([Text("甲乙在前", "Colourised foo-matrices come first")])

    def now():
        termbase.catch_up()
        assert not ChangedTerm.objects.exists()
        return [(span.text, span.category) for span in exported(book)[0].spans]

    concept = add("丙丁", "colorized foo matrix", "Syn")
    assert now() == [("Colourised foo-matrices", "Syn")]
    change(concept, categories=("Mor",))
    assert now() == [("Colourised foo-matrices", "Mor")]
    editing.set_state([concept], "obsolete", None)
    assert now() == []


def test_the_list_of_open_suggestions_asks_for_their_update(transactional_db):
    rui = Person("rui", make_corpus([Text("甲乙", "foo")]))
    add("甲乙", "foo")
    rui.get("api-candidates", rui.corpus.pk)
    run_jobs()
    assert [row["zh"] for row in rui.get("api-candidates", rui.corpus.pk).json()["results"]] == ["甲乙"]


def test_switching_the_starter_off_leaves_the_users_terms(transactional_db, administrator):
    add("甲乙", "foo")
    book = make_corpus([Text("声母和甲乙", "initial and foo")])
    editing.use_starter(False, administrator)
    run_jobs()
    assert links(exported(book)[0]) == [("甲乙", "foo")]
    assert (len(termbase.entries()), termbase.counterparts("zh", "声母")) == (1, [])
    assert Concept.objects.count() == 1


def test_counterparts_put_the_users_first():
    add("声母", "onset sound", "His")
    assert termbase.counterparts("zh", "聲母")[:2] == [
        Counterpart("onset sound", "His", "glossary"),
        Counterpart("initial", "Pho", "starter"),
    ]
    assert termbase.counterparts("en", "Onset sounds") == [Counterpart("声母", "His", "glossary")]


def test_the_commands_import_terms_and_the_next_exports_have_them(tmp_path):
    termbank = Installation(tmp_path / "home")
    (tmp_path / "book.tsv").write_text("这是浊音特征\tThis is +voice\n", encoding="utf-8")
    termbank.run("import_corpus", tmp_path / "book.tsv", "--corpus", "book")
    empty = termbank.run("export_terms", "--format", "tbx", "--out", tmp_path / "terms.tbx", check=False)
    assert (empty.returncode, "termbase is empty" in empty.stderr, (tmp_path / "terms.tbx").exists()) == (
        1,
        True,
        False,
    )
    assert "added: 5" in termbank.run("import_terms", INPUTS / "glossary-gb18030.csv").stdout
    termbank.run("export_corpus", "book", "--format", "jsonl", "--out", tmp_path / "book.jsonl")
    assert [term["text"] for term in json.loads((tmp_path / "book.jsonl").read_bytes())["terms"]] == [
        "浊音特征",
        "+voice",
    ]
    termbank.run("export_terms", "--format", "tbx", "--out", tmp_path / "terms.tbx")
    assert (tmp_path / "terms.tbx").read_text(encoding="utf-8").count("<conceptEntry") == 5

"""Every route, with every role."""

import re

import pytest

from annotation.models import BlindPolicy, Opinion
from annotation.review import saving
from mcgnn.core.pairs import State
from termbank.annotations import Annotation
from termbank.concepts import exporting as term_exporting
from termbank.corpus import exporting, revisions
from termbank.models import Candidate, Concept, Link, Pair, Suggestion
from tests.access.rules import ANYONE, LOGGED_IN, SUPERUSER, VIEWER, page
from tests.access.table import ADMIN_PAGES, ROUTES
from tests.access.world import SECRETS, routes, undone
from tests.support.corpora import labelled

WRITES = ("post", "put", "patch", "delete")
# CSRF tokens, times, and the ids of jobs that a page starts, which PostgreSQL does not roll back
PASSING = re.compile(r"\w{64}|\d\d:\d\d[\d:.]*|(?:jobs/|job-|cancel-)\d+")


def rule_for(route):
    return page(SUPERUSER) if route.name.startswith("admin:") else ROUTES[route.name]


def test_the_table_knows_every_route_and_every_method_of_the_api():
    ours = [route for route in routes() if not route.name.startswith("admin:")]
    assert sorted(route.name for route in ours) == sorted(ROUTES)
    for route in ours:
        if view := getattr(route.view, "cls", None):
            offered = getattr(route.view, "actions", None) or [name for name in ("get", *WRITES) if hasattr(view, name)]
            assert set(offered) - {"head"} <= set(ROUTES[route.name].methods), route.name


@pytest.mark.parametrize("person", sorted(ANYONE))
def test_each_role_reaches_its_routes_and_no_other_and_sees_only_its_sentences(world, person):
    wrong, with_sentences = [], set()
    for route in routes():
        rule = rule_for(route)
        path = world.path(route, rule.pk)
        for method in {"get", "post", *rule.methods}:
            answer = world.ask(person, method, path, rule.data)
            allowed = person in rule.methods.get(method, ())
            exempt = route.name.startswith("admin") and route.name not in ADMIN_PAGES and person == "superuser"
            to_login = route.name in ("admin-login", "admin:login") and answer.headers.get("Location") == "/login/"
            leaves = route.name == "admin:logout" and answer.headers.get("Location") == "/admin/"
            if answer.refuses == allowed and not (exempt or to_login or leaves):
                wrong.append(f"{method} {route.name}: {answer.status}")
            if person == "anonymous" and path.startswith("/api/"):
                assert answer.status in (401, 403), route.name
            assert "default-src 'self'" in answer.headers["Content-Security-Policy"], route.name
            if any(secret in answer.text for secret in SECRETS):
                with_sentences.add(route.name)
    assert wrong == []
    if person in VIEWER:
        assert with_sentences >= {"pair", "reading", "concept", "check", "terms-export", "api-pair-list"}
    else:
        assert with_sentences == set()


def test_no_route_takes_a_change_without_a_csrf_token(world):
    for route in routes():
        rule = rule_for(route)
        for method in set(rule.methods) & set(WRITES):
            answer = world.ask("superuser", method, world.path(route, rule.pk), rule.data, check_csrf=True)
            assert answer.status == 403, route.name


def test_no_page_loads_or_links_to_anything_on_another_site(world):
    for route in routes():
        answer = world.ask("superuser", "get", world.path(route, rule_for(route).pk))
        assert not re.search(r"""(src|href|action)=["']?(https?:)?//""", answer.text), route.name


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008", "csv", "html"])
def test_a_term_export_quotes_only_the_corpora_of_whoever_asks(world, format_name):
    assert format_name in term_exporting.FORMATS
    asked = {"format": format_name, "which": "all", "contexts": "on"}
    quoted = {name for name in LOGGED_IN if "秘密" in world.ask(name, "get", "/termbase/export/", asked).text}
    assert quoted <= VIEWER
    assert quoted == VIEWER or format_name == "html"


def test_a_filter_does_not_open_another_corpus(world):
    asked = {"corpus": "{corpus_id}", "document": "{document_id}", "pair": "{pair_id}", "text": "秘", "q": "声母"}
    own = Pair.objects.get(corpus__name="other")
    for route in routes():
        rule = rule_for(route)
        path = world.path(route, rule.pk, corpus_id=own.corpus_id, pair_id=own.pk)
        assert not any(secret in world.ask("neighbour", "get", path, asked).text for secret in SECRETS), route.name


def test_nothing_that_others_can_see_depends_on_what_a_blind_opinion_says(world):
    """Two different opinions are given in turn, and every page, answer and export is compared between them."""
    BlindPolicy.objects.create(corpus=world.corpus, double_share=100)
    pair = Pair.objects.get(key="open")
    searches = [{}, {"q": "甲乙", "text": "甲乙", "zh": "甲乙", "category": "His", "state": "all"}]
    exports = [{"format": name} for name in exporting.FORMATS if name not in ("xlsx", "release")]

    def seen(person):
        texts = {}
        for route in routes():
            rule = rule_for(route)
            if person in rule.methods.get("get", ()) or (person == "author" and "pair" in route.pattern):
                path = world.path(route, rule.pk, pair_id=pair.pk)
                for number, data in enumerate(exports if route.name == "api-export" else searches):
                    text = world.ask(person, "get", path, {**rule.data, **data}).text
                    texts[route.name, number] = PASSING.sub("", text)
        return texts

    def after(*terms):
        with undone():
            annotation = Annotation(labelled(pair.zh, pair.en, *terms).spans, State.REVIEWED)
            saving.submit(world.author, pair.pk, saving.Submission(revisions.new_change(None).id, annotation, None))
            assert Opinion.objects.count() == 1
            fed = [list(model._base_manager.values()) for model in (Concept, Link, Candidate, Suggestion)]
            return fed, {person: seen(person) for person in ("reviewer", "curator", "author")}

    (fed, first), (fed_again, second) = (
        after(("甲乙", "foo", "His")),
        after(("声母", "initial", "Pho"), ("元音", "", "Pho")),
    )
    assert fed == fed_again
    differing = {
        person: {key[0] for key in first[person] if first[person][key] != second[person][key]} for person in first
    }
    assert differing.pop("author") >= {"api-workbench", "api-revisions"}
    assert differing == {"reviewer": set(), "curator": set()}

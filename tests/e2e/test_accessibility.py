"""axe-core on every page that the URL conf has, in both themes, at the narrowest supported width."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest
from django.test import Client
from django.urls import get_resolver, reverse
from playwright.sync_api import expect

from annotation.models import BlindPolicy, ModelVersion
from annotation.training import gate
from termbank.models import Concept, Job, Role
from termbank.people import accounts, roles
from tests.access.table import things_for
from tests.support.corpora import hard_text, make_corpus
from tests.support.editor import Editor
from tests.support.files import upload
from tests.support.reviewing import Person, model_suggests, pair_of

AXE = (Path(__file__).parents[1] / "vendor/axe-core/axe.min.js").read_text(encoding="utf-8")
NARROW = {"viewport": {"width": 1024, "height": 768}}
SUBJECT = ("主语", "subject", "Syn")

_RUN = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 99)} ${nodes[0].any[0]?.message ?? ""}`)"""


def faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.evaluate("document.body.getAnimations({ subtree: true }).forEach((fade) => fade.finish())")
        found += [f"{page.url}, {scheme}: {fault}" for fault in page.evaluate(_RUN)]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{page.url} is wider than the window")
    return found


def routes(patterns, prefix="", namespace=""):
    """The name and parameters of each named route outside the API."""
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, path, f"{pattern.namespace}:" if pattern.namespace else namespace)
        elif pattern.name and not path.lstrip("^").startswith("api/"):
            yield namespace + pattern.name, re.findall(r"<(?:\w+:)?(\w+)>", path)


@pytest.fixture
def busy_corpus(administrator):
    """With something for every page to show: reviews, a disagreement, a flag, a batch, a job and two models."""
    corpus = make_corpus(hard_text(), user=administrator)
    rui, lin = Person("rui", corpus), Person("lin", corpus)
    model_suggests("none", ("天气", "weather", "Lex"), confidence=0.4)
    rui.save("paper", SUBJECT)
    rui.save("paper", ("主语的结构", "structure of subject", "Syn"), ("写作", "writing", "Pra"))
    rui.decide("accept", "声母", "initial", "Pho")
    rui.post("api-flags", pair_of("ipa").pk, {"comment": "上声?"})
    policy = BlindPolicy.objects.create(corpus=corpus, double_share=100)
    rui.save("adjacent", SUBJECT, ("谓语", "predicate", "Syn"))
    lin.save("adjacent", SUBJECT, ("谓语", "predicate", "Sem"))
    policy.delete()
    Job.objects.create(title="Import", queue="default", corpus=corpus, status="failed", message="No.", log="A line")
    blank = [pair.with_spans([]) for pair in hard_text()]
    training = {"curve": [{"number": n, "loss": 1 / n, "dev": {"link": n / 4}} for n in (1, 2, 3)]}
    evaluation = asdict(gate.evaluate(hard_text(), hard_text(), blank, scarce=True, blind=False))
    fields = {"evaluation": evaluation, "training": training, "files": {"manifest.json": 1}}
    ModelVersion.objects.create(
        verdict="better", live=True, rival=ModelVersion.objects.create(verdict="first", **fields), **fields
    )
    return corpus


def addresses(corpus, user):
    """One for each route. A parameter that is not known here fails the test, so no new page goes unchecked."""
    pairs = upload({"book.tsv": "zh\ten\n主语在前。\tThe subject is first.\n"}, user)
    terms = upload({"terms.tsv": "zh\ten\n宾语\tobject\n"}, user)
    concepts = list(Concept.objects.values_list("pk", flat=True))
    values = {
        "corpus_id": corpus.pk,
        "pair_id": pair_of("ipa").pk,
        "job_id": Job.objects.latest("pk").pk,
        "concept_id": concepts[0],
        "upload_id": pairs.pk,
        "user_id": user.pk,
        "app_label": "termbank",
        **dict.fromkeys(["code", "object_id"], "Syn"),
        **dict.fromkeys(["import_id", "content_type_id", "invitation_id", "token_id", "version_id"], 0),
        "document_id": pair_of("ipa").document_id,
        **things_for(corpus, user),
    }
    special = {
        "setup": "/no-such-page/",  # it has its own test, since it exists only while there is no administrator
        "join": roles.invite(user, corpus, Role.REVIEWER),
        "password-reset": accounts.password_reset_path(user, user),
        "terms-preview": reverse("terms-preview", args=[terms.pk]),
        "concept-merge": reverse("concept-merge", query={"concept": concepts[:2]}),
    }
    return [
        special.get(name) or reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})
        for name, parameters in routes(get_resolver().url_patterns)
    ]


def test_every_page(visit, busy_corpus, administrator):
    client = Client()
    client.force_login(administrator)
    pages = set()
    for address in addresses(busy_corpus, administrator):
        response = client.get(address, follow=True)
        is_page = not response.streaming and b"<html" in response.content
        if is_page and (response.status_code != 404 or address == "/no-such-page/"):
            pages.add(response.redirect_chain[-1][0] if response.redirect_chain and "reset" not in address else address)
    assert len(pages) > 40
    page, found = visit(administrator, "/", **NARROW), []
    for address in sorted(pages):
        page.goto(address)
        page.wait_for_function(
            "() => !document.querySelector('#editor:not(:has(mark)), #terms:not([aria-busy=false])')"
        )
        found += faults(page)
    assert not found, "\n".join(found)


def test_the_pages_before_there_is_an_administrator(visit):
    page = visit(None, "/", **NARROW)
    found = faults(page)
    page.goto(reverse("setup", args=[accounts.setup_token()]))
    expect(page.locator("[name=password1]")).to_be_visible()
    assert found + faults(page) == []


def test_each_state_of_the_editor(visit, busy_corpus, administrator):
    page = visit(administrator, reverse("pair", args=[pair_of("paper").pk]), **NARROW)
    editor, found = Editor(page), []
    editor.press("ArrowRight", "g")
    for key, shown in (("n", ".cursor"), ("?", ".keys"), ("h", ".history"), ("f", "#comment")):
        editor.press(key)
        expect(page.locator(shown)).to_be_visible()
        found += faults(page)
        editor.press("Escape")
    editor.select("zh", "主语")
    editor.select("en", "subject")
    editor.press("d")
    expect(page.locator(".occurrences")).to_have_attribute("aria-busy", "false")
    found += faults(page)
    editor.press("Escape")
    Person("mei", busy_corpus).save("paper")
    editor.press("Enter")
    expect(page.locator(".version")).to_have_count(2)
    found += faults(page)
    page.goto(reverse("review", args=[busy_corpus.pk], query={"state": "disputed"}))
    page.get_by_text("Filters").click()
    expect(page.locator(".opinions")).to_be_visible()
    assert found + faults(page) == []

import gzip
import json
import re

import pytest

from annotation.views import occurrence_strings
from annotation.views.review import editor_strings, pages
from termbank.models import Pair
from termbank.views.scripting import SHARED_STRINGS
from tests.support.processes import ROOT
from tests.support.reviewing import Person, pair_of, plain_corpus

SCRIPTS = sorted((ROOT / "static/js/editor").glob("*.js"))


def test_the_listed_strings_are_exactly_those_that_the_scripts_translate():
    used = {json.loads(text) for path in SCRIPTS for text in re.findall(r'\bt\(\s*("[^"]*")', path.read_text("utf-8"))}
    assert used == {*editor_strings.STRINGS, *occurrence_strings.STRINGS, *SHARED_STRINGS}


def test_the_scripts_stay_under_100_kb_compressed():
    libraries = [ROOT / "static/vendor/preact/preact.js", ROOT / "static/vendor/htm/htm.js"]
    assert sum(len(gzip.compress(path.read_bytes())) for path in SCRIPTS + libraries) < 100_000


@pytest.mark.parametrize(("language", "words"), [("en", "Mark every mention"), ("zh-hans", "每一次出现都要标")])
def test_the_guideline_is_in_the_readers_language(corpus, language, words):
    rui = Person("rui", corpus)
    rui.client.credentials(HTTP_ACCEPT_LANGUAGE=language)
    assert words in rui.get("review", corpus.pk).text


def test_markup_in_a_pair_stays_text(corpus):
    rui = Person("rui", corpus)
    for page in (rui.get("reading", corpus.pk), rui.get("pair", pair_of("markup").pk)):
        assert "alert(1)" in page.text
        assert "<script>alert" not in page.text


def test_the_reading_view_opens_on_the_page_of_a_pair(db, monkeypatch):
    monkeypatch.setattr(pages, "READING_PAGE", 2)
    rui = Person("rui", plain_corpus(*((f"第{n}句", f"Sentence {n}") for n in range(5))))
    page = rui.get("reading", rui.corpus.pk, pair=pair_of("p3").pk).text
    assert re.findall(r"Sentence (\d)", page) == ["2", "3"]


@pytest.mark.parametrize("route", ["review", "candidates", "reading"])
def test_a_mangled_address_counts_as_no_filter(corpus, route):
    query = {"pair": "9" * 30, "document": "x", "order": "?", "text": "\0", "page": "-1", "reviewer": "1e9"}
    assert Person("rui", corpus).get(route, corpus.pk, **query).status_code == 200


def test_an_unknown_term_takes_the_category_of_its_head(corpus):
    Pair.stored.filter(key="none").update(zh="喵呜化元音很少。")
    known = Person("rui", corpus).get("api-counterparts", pair_of("none").pk, side="zh", start=0, end=5).json()
    assert known == {"category": "Pho", "renderings": []}

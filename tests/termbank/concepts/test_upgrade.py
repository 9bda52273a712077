"""What the migrations do to concepts as release 0.1.0 stored them."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from termbank import chinese, migrations
from termbank.concepts import browsing, editing
from termbank.formats.terms.records import TermRecord
from termbank.models import Concept, ConceptChange
from tests.support.corpora import labelled, make_corpus
from tests.support.terms import add, change, concept_id, import_terms

pytestmark = pytest.mark.django_db


def migration(name):
    [file] = Path(migrations.__file__).parent.glob(f"*_{name}.py")
    return import_module(f"termbank.migrations.{file.stem}")


@pytest.mark.parametrize(
    ("term", "traditional"), [("系词", "繫詞"), ("关系词", "關係詞"), ("音系词", "音系詞"), ("借词", "借詞")]
)
def test_traditional_forms_are_those_of_linguistics(term, traditional):
    assert chinese.traditional_of(term) == traditional


def test_readings_that_nobody_edited_are_corrected():
    guessed = (TermRecord("zh", "重构", pinyin="zhòng gòu"), TermRecord("zh", "系词", traditional="系詞"))
    wrong, edited = add("甲", "a"), add("乙", "b")
    change(wrong, terms=guessed)
    change(edited, terms=(replace(guessed[0], pinyin="chónggòu"),))
    migration("readings").correct(apps, None)
    assert [(term.pinyin, term.traditional) for term in editing.get(wrong).zh] == [
        ("chóng gòu", "重構"),
        ("xì cí", "繫詞"),
    ]
    assert editing.get(edited).zh[0].pinyin == "chónggòu"
    assert Concept.objects.get(pk=wrong).sort_key == "chong2gou4"
    assert browsing.find(None, "chong gou").filter(pk=wrong).exists()
    assert ConceptChange.objects.filter(concept=wrong).latest("pk").record["terms"][0]["pinyin"] == "chóng gòu"


def test_concepts_that_began_in_review_are_marked():
    terms = [("语素", "morpheme", "Mor"), ("词缀", "affix", "Mor"), ("词根", "root", "Mor")]
    make_corpus([labelled("语素词缀词根", "morpheme affix root", *terms)], reviewed=True)
    import_terms("zh,en\n元音,vowel\n")
    typed, target = add("辅音", "consonant"), add("词基", "base")
    editing.set_state([concept_id("词缀 / affix")], "approved", None)
    editing.merge(target, [concept_id("词根 / root")], None)
    unmarked = {typed, concept_id("元音 / vowel")}
    approved = concept_id("词缀 / affix")
    change(approved, terms=(*editing.get(approved).terms, TermRecord("zh", "缀")))
    editing.split(approved, [("zh", "缀")], None, [("en", "affix")])
    Concept.stored.update(from_review=False)
    migration("from_review").mark(apps, None)
    assert set(Concept.stored.filter(from_review=False).values_list("pk", flat=True)) == unmarked

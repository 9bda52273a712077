"""Concepts and reviews for tests."""

from dataclasses import replace
from io import BytesIO

from termbank.annotations import Annotation
from termbank.concepts import editing, exporting, importing, storage
from termbank.corpus import revisions
from termbank.formats.terms.records import ConceptRecord, TermRecord
from termbank.models import Concept, Pair
from tests.support.corpora import exported, labelled


def record(zh, en, category="", **fields):
    """Variants are separated by |, and a leading ! marks a deprecated one."""
    terms = tuple(
        TermRecord(language, text.lstrip("!"), "deprecated" if text.startswith("!") else "")
        for language, cell in (("zh", zh), ("en", en))
        for text in filter(None, cell.split("|"))
    )
    return ConceptRecord(terms, **{"categories": (category,) if category else (), **fields})


def add(zh, en, category="", **fields):
    return editing.create(record(zh, en, category, **fields), None)


def change(concept_id, user=None, **fields):
    version = Concept.objects.get(pk=concept_id).version
    editing.update(concept_id, replace(editing.get(concept_id), **fields), user, version=version)


def import_terms(content):
    return importing.store(BytesIO(content.encode() if isinstance(content, str) else content), None)


def export_terms(format_name, user=None, **selection):
    exporting.write(format_name, out := BytesIO(), exporting.Selection(**selection), user)
    return out.getvalue()


def concepts():
    """The whole termbase, by title."""
    return {record.title: record for _pk, record in storage.stream(Concept.objects.order_by("pk"))}


def concept_id(title):
    return Concept.objects.get(uid=concepts()[title].uid).pk


def review(zh, *terms, rejected=(), state="reviewed", user=None, opinion=False):
    """Save the pair that has this Chinese text. `rejected` holds (side, text)."""
    pair = Pair.objects.get(zh=zh)
    places = frozenset((side, (start := getattr(pair, side).index(text)), start + len(text)) for side, text in rejected)
    annotation = Annotation(labelled(pair.zh, pair.en, *terms).spans, revisions.core.State(state), places)
    change = revisions.new_change(user)
    return revisions.save(pair.pk, annotation, base=pair.revision_id, change=change, opinion=opinion)


def links(pair):
    return [("+".join(s.text for s in link.zh), "+".join(s.text for s in link.en)) for link in pair.links]


def shown(corpus, zh):
    """The pair as an export has it."""
    return next(pair for pair in exported(corpus) if pair.zh == zh)


def outcome(report):
    return tuple(report.totals.values())

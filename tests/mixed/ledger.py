"""What people have put into an installation, kept apart from it, and the checks that none of it is gone."""

from collections import Counter
from dataclasses import dataclass, field

from mcgnn.core import pairs as core
from termbank import suggestions, taxonomy
from termbank.annotations import annotation_of, term_columns
from termbank.concepts import editing, evidence, storage
from termbank.keys import term_key
from termbank.models import Candidate, Classification, Concept, Job, Link, Pair, Span


@dataclass
class File:
    corpus_id: int
    document: str
    texts: list


@dataclass
class Ledger:
    files: dict = field(default_factory=dict)  # by import id, until the import is undone or its document deleted
    repaired: set = field(default_factory=set)  # (corpus id, zh, en) that someone replaced or left out
    marked: dict = field(default_factory=dict)  # by visible pair: the places that a person saved
    shelved: dict = field(default_factory=dict)  # the same for pairs that a repair has hidden
    cited: set = field(default_factory=set)  # visible pairs
    remarks: set = field(default_factory=set)  # unique words in concepts' notes and comments

    def check_files_are_whole(self):
        present = set(Pair.objects.values_list("corpus", "zh", "en"))
        for import_id, file in self.files.items():
            missing = {(file.corpus_id, *text) for text in file.texts} - present - self.repaired
            assert not missing, f"import {import_id} has lost pairs"

    def check_no_work_is_gone(self):
        pairs = Pair.objects.select_related("revision").in_bulk(self.marked)
        for pk, places in self.marked.items():
            assert pk in pairs, f"pair {pk} is gone, with the work on it"
            assert places <= places_in(pairs[pk]), f"pair {pk} has lost marks"
        assert Pair.objects.filter(pk__in=self.cited).count() == len(self.cited), "a cited pair is gone"
        assert self.remarks <= remarks_on(Concept.objects.all())


def places_in(pair):
    return {span.place for span in annotation_of(pair.revision, taxonomy.load()).spans}


def remarks_on(concepts):
    texts = (text for c in concepts for text in (c.note, *editing.comments(c.pk).values_list("text", flat=True)))
    return {word for text in texts for word in text.split()}


def check_query_tables(*, settled):
    """Until the jobs have `settled`, a row may still have a category that was merged away."""
    categories = taxonomy.load()
    pairs = list(Pair.objects.select_related("revision"))
    decided = {pair.pk: annotation_of(pair.revision, categories) for pair in pairs}
    assert {pair.pk: pair.state for pair in pairs} == {pk: annotation.state for pk, annotation in decided.items()}

    def rows(table, *columns):
        found = table.values_list("pair", *columns, "category")
        return Counter((*row, code if settled else categories.current[code]) for *row, code in found)

    assert rows(Span.objects, "side", "start", "end", "key", "align_id") == Counter(
        (pk, *span.place, term_key(span.side, span.text), span.align_id, span.category)
        for pk, annotation in decided.items()
        for span in annotation.spans
    )
    assert rows(Link.objects, *term_columns(())) == Counter(
        (pk, *term_columns(link.spans).values(), link.zh[0].category)
        for pk, annotation in decided.items()
        for link in core.links_of(annotation.spans)
    )
    if settled:
        assert rows(Candidate.objects, *term_columns(())) == Counter(
            (pk, *term_columns(group).values(), group[0].category)
            for pk, spans in suggestions.open_for(pairs, categories).items()
            for group in core.groups_of(spans)
        )
        assert not Classification.objects.exclude(category__merged_into=None).exists()
        for pk, record in storage.stream(Concept.objects.filter(automatic=True)):
            assert evidence.links(record, None).exists(), f"nothing proposes concept {pk}, {record.title}"


def check_no_job_broke():
    assert not list(Job.objects.filter(status=Job.Status.FAILED).values_list("kind", "message"))

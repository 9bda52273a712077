"""A random walk through what people do, with jobs that wait, are interrupted by other work, and are killed."""

import random
import uuid
from dataclasses import replace
from io import BytesIO
from itertools import count

from django.db import connection
from django.http import Http404
from django.urls import reverse
from rest_framework.test import APIClient

from annotation.models import Batch
from annotation.repair import repairing
from mcgnn.core import jsonl
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import citations, deleting, editing, evidence
from termbank.concepts.importing import jobs as term_imports
from termbank.concepts.importing import undo as term_undo
from termbank.corpus import managing
from termbank.corpus.importing import reading, undo
from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.models import Category, Concept, Corpus, Document, Import, Job, Pair
from termbank.models.decisions import Decision
from termbank.models.glossary_files import TermImport
from termbank.taxonomy import editing as categories
from termbank.taxonomy import merging
from tests.mixed.ledger import File, Ledger, places_in, remarks_on
from tests.support.corpora import labelled, make_user
from tests.support.files import upload, written
from tests.support.terms import record

TERMS = [
    ("元音", "vowel", "Pho"),
    ("主语", "subject", "Syn"),
    ("语素", "morphemes", "Mor"),
    ("甲乙", "foo", "Lex"),
    ("甲乙", "bar", "Sem"),
    ("丙丁", "quux", "Syn"),
]
SENTENCES = [
    (f"先说{a[0]}。再说{b[0]}{number}。", f"First the {a[1]}. Then the {b[1]} {number}.", (a, b))
    for number, (a, b) in enumerate((a, b) for a in TERMS[:4] for b in TERMS[2:] if a[0] != b[0])
]
QUICK = [
    "save",
    "save",
    "decide_everywhere",
    "undo_batch",
    "repair",
    "undo_repair",
    "restore_pair",
    "decide_term",
    "take_back",
]
QUICK += ["add_concept", "edit_concept", "merge_concepts", "split_concept", "cite", "delete_concept", "change_category"]
STEPS = [*QUICK, *["import_file", "run_job"] * 3, "undo_import", "undo_import", "delete", "rename", "read"]
STEPS += ["import_terms", "undo_terms"]


class Killed(BaseException):
    """No handler catches it, so the job's row stays as a killed worker leaves it."""


class Walk:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count(1)
        self.ledger, self.trail = Ledger(), []
        self.before_running, self.after_success = {}, {}
        self.user = make_user("ada", superuser=True)
        self.client = APIClient()
        self.client.force_login(self.user)

    def step(self, names=STEPS):
        """A refusal with a message is a right answer; so is having nothing to act on."""
        self.trail.append(name := self.random.choice(names))
        try:
            getattr(self, name)()
        except (UserError, Http404) as refusal:
            self.trail.append(f"refused {name}: {refusal}")

    def pick(self, things):
        if not (things := list(things.order_by("pk") if hasattr(things, "order_by") else things)):
            raise Http404
        self.trail[-1] += f" {getattr(chosen := self.random.choice(things), 'pk', chosen)}"
        return chosen

    def ask(self, method, route, *arguments, **data):
        options = {"format": "json"} if method == "post" else {}
        response = getattr(self.client, method)(reverse(route, args=arguments), data, **options)
        if response.status_code >= 400:
            raise UserError(response.status_code)
        return response

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    # Jobs

    def run_job(self):
        job = queue.ready().first()
        if job is None:
            return
        self.trail[-1] += f" {job.kind}"
        may_die = self.maybe(0.3)

        def meanwhile(stage, done, total):
            if not connection.in_atomic_block and self.maybe(0.3):
                if may_die and self.maybe():
                    raise Killed
                self.step(QUICK)

        relax = self.before_running.pop(job.pk, lambda: None)
        relax()
        try:
            run_job(job.pk, meanwhile)
        except Killed:
            self.trail.append("killed")
            self.step(QUICK)
            queue.put_back(Job.objects.filter(pk=job.pk), "")
            run_job(job.pk)
        self.trail.append("job ended")
        relax()
        job.refresh_from_db()
        if job.status == Job.Status.SUCCEEDED:
            self.after_success.pop(job.pk, lambda job: None)(job)

    def settle(self):
        while queue.ready().exists():
            self.step(["run_job"])

    # Corpora

    def import_file(self):
        chosen = self.random.sample(SENTENCES, self.random.randint(1, 7))
        document, with_ids = self.random.choice(["one", "two", "three"]), self.maybe(0.3)
        pairs = [
            labelled(zh, en, *self.random.sample(terms, self.random.randint(0, 2)), id=en if with_ids else "")
            for zh, en, terms in chosen
        ]
        if self.maybe(0.2):
            name, content = f"{document}.tmx", written("tmx", [replace(p, document=document) for p in pairs])[1]
        else:
            name, content = f"{document}.jsonl", "".join(jsonl.write(pairs))
        choices = reading.Choices(self.random.choice(["a", "a", "b"]), reviewed=self.maybe())
        self.trail[-1] += f" {name} into {choices.corpus}, reviewed {choices.reviewed}, ids {with_ids}"
        job = reading.start(upload({name: content}, self.user), choices)

        def note(job):
            self.ledger.files[job.result["import"]] = File(job.result["corpus"], document, [c[:2] for c in chosen])

        self.after_success[job.pk] = note

    def undo_import(self):
        origin = self.pick(Import.objects.filter(complete=True))
        self.before_running[undo.start(origin, self.user).pk] = lambda: self.ledger.files.pop(origin.pk, None)

    def delete(self):
        document = self.pick(Document.objects.filter(corpus__in=Corpus.objects.all()))
        whole, going = self.maybe(0.2), set()
        job = (
            managing.delete_corpus(document.corpus, self.user)
            if whole
            else managing.delete_document(document, self.user)
        )

        def give_up():
            """Before the job and after it, since people may have worked on its pairs meanwhile."""
            going.update(Document.stored.filter(pk=document.pk).values_list("name", flat=True))
            for pk, file in list(self.ledger.files.items()):
                if file.corpus_id == document.corpus_id and (whole or file.document in going):
                    del self.ledger.files[pk]
            there = set(Pair.objects.values_list("pk", flat=True))
            others = Pair.objects.exclude(**{"corpus": document.corpus_id} if whole else {"document": document})
            spared.update(others.values_list("pk", flat=True))
            self.ledger.cited &= there | spared
            self.ledger.marked = {pk: marks for pk, marks in self.ledger.marked.items() if pk in there | spared}

        spared = set()
        self.before_running[job.pk] = give_up

    def rename(self):
        document, name = self.pick(Document.objects.all()), self.random.choice(["one", "two", "three", "four"])
        was = document.name
        managing.rename_document(document, name, self.user)
        for file in self.ledger.files.values():
            if (file.corpus_id, file.document) == (document.corpus_id, was):
                file.document = name

    # Review

    def save(self):
        pair = self.pick(Pair.objects.all())
        item = self.ask("get", "api-workbench", pair.pk).json()
        offered = core.groups_of(core.Span(**span) for span in item["terms"] + item["suggestions"])
        code = self.random.choice(taxonomy.load().codes)
        spans = core.from_groups(
            [replace(s, category=s.category or code) for s in g] for g in offered if self.maybe(0.8)
        )
        state = "reviewed" if self.maybe(0.7) else "partly_reviewed"
        terms = [jsonl.term_of(span) for span in spans]
        response = self.client.post(
            reverse("api-revisions", args=[pair.pk]),
            {"base": item["base"], "terms": terms, "state": state},
            format="json",
        )
        assert response.status_code == 201, response.data
        self.ledger.marked[pair.pk] = {span.place for span in spans}

    def decide_everywhere(self):
        corpus, (zh, en, _code) = self.pick(Corpus.objects.all()), self.pick(TERMS)
        found = self.ask("get", "api-occurrences", corpus.pk, zh=zh, en=en).json()["results"]
        chosen = [{"pair": each["pair"], "places": each["spans"]} for each in found if self.maybe(0.9)]
        self.trail[-1] += f" {(action := self.random.choice(['accept', 'accept', 'reject']))}"
        category = self.random.choice(taxonomy.load().codes)
        self.ask(
            "post",
            "api-decisions",
            corpus.pk,
            id=uuid.uuid4(),
            action=action,
            zh=zh,
            en=en,
            category=category,
            occurrences=chosen,
        )

    def undo_batch(self):
        self.ask(
            "post", "api-decision-undo", self.pick(Batch.objects.order_by("created").values_list("pk", flat=True)[::1])
        )

    def decide_term(self):
        corpus, (zh, en, _code) = self.pick(Corpus.objects.all()), self.pick(TERMS)
        self.trail[-1] += f" {(action := self.random.choice(['accept', 'accept', 'reject']))}"
        category = self.random.choice(["", *taxonomy.load().codes])
        self.ask(
            "post", "api-term-decisions", corpus.pk, id=uuid.uuid4(), action=action, zh=zh, en=en, category=category
        )

    def take_back(self):
        corpus, decision = self.pick(Corpus.objects.all()), self.pick(Decision.objects.filter(undone=False))
        self.ask("post", "api-term-take-back", corpus.pk, decision=decision.change_set)

    # Repairs

    def repair(self):
        pair = self.pick(Pair.objects.all())
        after = repairing.following(pair).first()
        self.trail[-1] += f" {(how := self.random.choice(['merge', 'split', 'correct', 'leave out']))}"
        old = [pair, after] if how == "merge" and after else [pair]
        marks = sum(len(places_in(each)) for each in old)
        citing = [
            c.pk for c in Concept.objects.all() if pair in citations.pairs(editing.get(c.pk).cited, Pair.objects.all())
        ]
        if len(old) == 2:
            result = repairing.merge(self.user, *old)
        elif how == "split":
            result = repairing.split(self.user, pair, {"zh": pair.zh.find("。") + 1, "en": pair.en.find(".") + 1})
        elif how == "leave out":
            result = repairing.leave_out(self.user, pair)
        else:
            result = repairing.correct(self.user, pair, {"zh": pair.zh, "en": f"{pair.en} ({next(self.numbers)})"})
        new = list(Pair.objects.filter(pk__in=[each.pk for each in result.pairs]))
        self.ledger.cited -= {each.pk for each in old}
        self.ledger.repaired.update((each.corpus_id, each.zh, each.en) for each in old)
        self.ledger.shelved |= {
            each.pk: self.ledger.marked.pop(each.pk) for each in old if each.pk in self.ledger.marked
        }
        if new:
            assert sum(len(places_in(each)) for each in new) == marks - result.lost_spans
            for pk in citing:
                assert set(new) & set(citations.pairs(editing.get(pk).cited, Pair.objects.all()))
            for each in new:  # a repair is work too, though a batch's marks may yet be undone
                self.ledger.marked[each.pk] = set()

    def undo_repair(self):
        repair = self.pick(filter(None, (repairing.last_repair(self.user, c.pk) for c in Corpus.objects.all())))
        self._brought_back(repairing.undo(self.user, repair), repair)

    def restore_pair(self):
        repair = self.pick(each for corpus in Corpus.objects.all() for each in repairing.left_out(corpus.pk))
        self._brought_back(repairing.restore(self.user, repair.corpus_id, repair.pk), repair)

    def _brought_back(self, result, repair):
        self.ledger.cited -= set(repair.after)
        for pk in repair.after:
            assert not self.ledger.marked.pop(pk, None), "undoing a repair hid the work on its pairs"
        for pair in result.pairs:
            self.ledger.repaired.discard((pair.corpus_id, pair.zh, pair.en))
            if pair.pk in self.ledger.shelved:
                self.ledger.marked[pair.pk] = self.ledger.shelved.pop(pair.pk)

    # Concepts

    def remark(self):
        return f"remark{next(self.numbers)}"

    def add_concept(self):
        zh, en, _code = self.pick(TERMS)
        category = self.random.choice(["", *taxonomy.load().codes])
        editing.create(record(zh, f"{en}|{en} form", category, note=(remark := self.remark())), self.user)
        self.ledger.remarks.add(remark)

    def edit_concept(self):
        concept, remark = self.pick(Concept.objects.all()), self.remark()
        now = editing.get(concept.pk)
        if self.maybe(0.3):
            editing.set_state([concept.pk], self.random.choice(["approved", "proposed", "obsolete"]), self.user)
        if self.maybe(0.3):
            editing.comment(concept.pk, remark, self.user)
        else:
            terms = [replace(t, text=f"{t.text} x") if t.language == "en" and self.maybe(0.2) else t for t in now.terms]
            changed = replace(now, note=f"{now.note} {remark}", terms=tuple(terms))
            editing.update(concept.pk, changed, self.user, version=Concept.objects.get(pk=concept.pk).version)
        self.ledger.remarks.add(remark)

    def merge_concepts(self):
        editing.merge(self.pick(Concept.objects.all()).pk, [self.pick(Concept.objects.all()).pk], self.user)

    def split_concept(self):
        now = editing.get(pk := self.pick(Concept.objects.all()).pk)
        moved, shared = ([(term.language, term.text) for term in terms[-1:]] for terms in (now.en, now.zh))
        new = editing.get(editing.split(pk, moved, self.user, shared))
        assert {*new.cited, *editing.get(pk).cited} >= set(now.cited)

    def cite(self):
        concept = self.pick(Concept.objects.all())
        pair = self.pick(evidence.links(editing.get(concept.pk), None)).pair
        editing.cite(concept.pk, pair, self.user)
        self.ledger.cited.add(pair.pk)

    def delete_concept(self):
        concept = self.pick(Concept.objects.all())
        self.ledger.remarks -= remarks_on([concept])
        self.ledger.cited.clear()  # whose citations they are is not followed through merges and splits
        deleting.delete([concept.pk], self.user)

    def import_terms(self):
        rows = "".join("\t".join(term) + "\n" for term in self.random.sample(TERMS, 3))
        term_imports.start(upload({"terms.tsv": f"zh\ten\tcategory\n{rows}"}, self.user))

    def undo_terms(self):
        term_undo.start(self.pick(TermImport.objects.all()), self.user)

    def change_category(self):
        listed = taxonomy.load().listed
        one, other = self.pick(listed), self.pick(listed)
        self.trail[-1] += f" {(how := self.random.choice(['merge', 'retire', 'retire', 'add']))}"
        if how == "merge":
            merging.merge(one.code, other.code, self.user)
        elif how == "retire":
            categories.retire(one.code, self.user, retired=not one.retired)
        else:
            code = f"New{next(self.numbers)}"
            categories.save(
                Category(code=code, name_zh=f"{code}学", name_en=f"{code} studies", parent_id=one.code), self.user
            )

    # Exports and pages

    def read(self):
        self.settle()
        for corpus in Corpus.objects.all():
            file = self.client.get(reverse("api-export", args=[corpus.pk]), {"format": "jsonl"}).getvalue()
            stored = Pair.objects.filter(corpus=corpus).order_by("position")
            assert [
                (pair.zh, pair.en, {span.place for span in pair.spans if span.source == "reviewed"})
                for pair in jsonl.read(BytesIO(file))
            ] == [(pair.zh, pair.en, places_in(pair)) for pair in stored]
            for route in ("corpus", "review", "reading", "dashboard", "imports", "repair", "api-term-rows"):
                assert self.client.get(reverse(route, args=[corpus.pk])).status_code < 400
        glossary = self.client.get(reverse("terms-export"), {"format": "tbx", "which": "all", "contexts": "on"})
        glossary = glossary.getvalue().decode()
        notes = {word for concept in Concept.objects.all() for word in concept.note.split()}
        assert all(note in glossary for note in notes)
        for concept in Concept.objects.all()[:2]:
            assert self.client.get(reverse("concept", args=[concept.pk])).status_code == 200

    def story(self):
        return "\n".join(self.trail)

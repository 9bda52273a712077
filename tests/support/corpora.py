"""Small corpora and people for tests."""

from pathlib import Path

from mcgnn.core import jsonl
from mcgnn.core import pairs as core
from termbank.corpus import records
from termbank.corpus.importing import store
from termbank.jobs.running import run_job
from termbank.models import Job, Membership, Pair, User

INPUTS = Path(__file__).parents[1] / "inputs"
PASSWORD = "tone sandhi 2314"


def hard_text():
    return list(jsonl.read((INPUTS / "hard-text.jsonl").read_bytes().splitlines()))


def labelled(zh, en, *terms, **fields):
    """Each term is (Chinese, English, category). With one text empty, the span is unlinked."""
    groups = [
        [
            core.Span(side, text.index(term), text.index(term) + len(term), term, category)
            for side, text, term in (("zh", zh, zh_term), ("en", en, en_term))
            if term
        ]
        for zh_term, en_term, category in terms
    ]
    return core.Pair(zh, en, core.from_groups(groups), **fields)


def make_corpus(pairs, name="book", *, reviewed=False, user=None):
    return store.store(name, [store.Source("chapter.jsonl", pairs)], user=user, reviewed=reviewed).corpus


def make_user(name, *, superuser=False, corpus=None, role=None):
    user = User.objects.create_user(name, password=PASSWORD, is_superuser=superuser, is_staff=superuser)
    if role:
        Membership.objects.create(user=user, corpus=corpus, role=role)
    return user


def exported(corpus, labels="best"):
    return list(records.records(Pair.objects.filter(corpus=corpus), labels))


def run_jobs():
    """Do what a worker would, until no job is waiting. Needs `transactional_db`: a job's heartbeat is a thread."""
    while job := Job.objects.filter(status=Job.Status.QUEUED).order_by("pk").first():
        assert run_job(job.pk)

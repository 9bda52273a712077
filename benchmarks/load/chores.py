"""The kinds of job in turn, at the size of a book. It runs inside an installation that has a worker."""

import io
import time
from pathlib import Path

from django.core.files import File

from annotation.suggesters import model_files, preannotation
from annotation.training import retraining
from mcgnn.core import jsonl
from termbank.concepts import export_jobs
from termbank.concepts import kinds as concept_kinds
from termbank.concepts.exporting import Selection
from termbank.concepts.importing import jobs as term_imports
from termbank.concepts.importing import undo as term_undo
from termbank.corpus import demo, exporting, managing
from termbank.corpus.importing import reading, undo
from termbank.deliverables import delivering
from termbank.deliverables.check import freshness
from termbank.files import uploads
from termbank.jobs import kinds, queue
from termbank.models import Concept, Corpus, Document, Import, Job, User
from termbank.models.glossary_files import TermImport
from termbank.taxonomy import editing as categories
from termbank.taxonomy import merging

CONCEPTS = 10_000
ALIGNED = 200  # pairs


def run(source: str) -> dict:
    """When each job ran, and all the kinds that there are."""
    user = User.objects.create_superuser("chores")
    content = Path(source).read_bytes()
    runs = set()
    for _step in _steps(user, content):
        while Job.objects.filter(status__in=Job.ACTIVE).exists():
            time.sleep(0.5)
        ended = Job.objects.exclude(started=None).exclude(finished=None)  # now, as an import removes its previews
        runs |= {(job.kind, job.started.timestamp(), job.finished.timestamp()) for job in ended}
    assert not (failed := list(Job.objects.filter(status=Job.Status.FAILED).values_list("kind", "message"))), failed
    return {"runs": list(runs), "kinds": [kind.name for kind in kinds.declared()]}


def _steps(user: User, content: bytes):
    def upload(files: dict[str, bytes]):
        return uploads.receive([(name, io.BytesIO(data)) for name, data in files.items()], user)

    def bring_in(name: str, *, reviewed: bool) -> Job:
        return reading.start(upload({"book.jsonl": content}), reading.Choices(name, reviewed=reviewed))

    yield bring_in("large", reviewed=False)
    large = Corpus.objects.get(name="large")
    yield categories.retire("Pal", user)
    yield bring_in("large", reviewed=True)  # labels for known pairs
    yield exporting.start(large, "jsonl", exporting.Selection(), user)
    yield merging.merge("Mor", "Syn", user)

    rows = "".join(f"术语{number}\tterm {number}\n" for number in range(CONCEPTS))
    glossary = upload({"terms.tsv": f"zh\ten\n{rows}".encode()})
    yield term_imports.preview_of(glossary, term_imports.Choices())
    yield term_imports.start(glossary)
    everything = list(Concept.objects.values_list("pk", flat=True))
    yield queue.enqueue(concept_kinds.SET_STATE, {"concepts": everything, "state": "approved"}, user=user)
    yield freshness.request(large, user)
    yield delivering.start(large, delivering.Wanted("index"), user)
    yield export_jobs.start("tbx", Selection(), user)
    yield queue.enqueue(concept_kinds.DELETE, {"concepts": everything[-CONCEPTS // 2 :]}, user=user)
    yield term_undo.start(TermImport.objects.get(), user)

    yield undo.start(Import.objects.filter(corpus=large).latest("pk"), user)
    yield managing.delete_document(Document.objects.filter(corpus=large).earliest("pk"), user)
    yield managing.delete_corpus(large, user)

    pairs = list(jsonl.read(content.splitlines()[:ALIGNED]))
    texts = {f"{side}.txt": "\n\n".join(pair.text(side) for pair in pairs).encode() for side in ("zh", "en")}
    yield reading.start(upload(texts), reading.Choices("aligned", texts=True))
    yield managing.delete_corpus(Corpus.objects.get(name="aligned"), user)
    yield retraining.request(user)
    yield retraining.upload(File(io.BytesIO(b"".join(model_files.zipped(preannotation.live_model()))), "m.zip"), user)
    yield demo.create(user)

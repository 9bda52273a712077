"""Renaming and deleting corpora and documents."""

from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import CASCADE, Exists, OuterRef, QuerySet
from django.db.models.fields.reverse_related import ManyToOneRel
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import State
from mcgnn.core.progress import Progress
from mcgnn.core.validation import check_storable
from termbank.concepts import evidence, proposing
from termbank.corpus import removing, revisions
from termbank.corpus.corpora import clean_name, lock_for
from termbank.corpus.importing import store
from termbank.corpus.kinds import DELETE_CORPUS, DELETE_DOCUMENT, PURGE_DOCUMENT
from termbank.db.transactions import in_turns, turn
from termbank.jobs import follow_ups, queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Concept, Corpus, Document, Import, Job, Link, Pair, Role, User
from termbank.models.corpus import NAME_LENGTH, PairSupply
from termbank.people import access, audit


@dataclass(frozen=True)
class Loss:
    """What a deletion would take."""

    documents: int
    pairs: int
    reviewed: int  # wholly or partly
    concepts: int  # proposals that no editor has touched, and whose only evidence is here
    moved: int  # pairs that another document also has, and that go there

    def lines(self) -> list[str]:
        counts = {
            _("Documents: %(count)s"): self.documents,
            _("Sentence pairs: %(count)s"): self.pairs,
            _("Of those, wholly or partly reviewed: %(count)s"): self.reviewed,
            _("Proposed concepts that occur nowhere else and that no editor has touched: %(count)s"): self.concepts,
        }
        return [line % {"count": f"{count:,}"} for line, count in counts.items()]


def loss_of(subject: Corpus | Document) -> Loss:
    if isinstance(subject, Corpus):
        held = going = Pair.objects.filter(corpus=subject)
        documents = Document.objects.filter(corpus=subject).count()
    else:
        elsewhere = PairSupply.objects.filter(pair=OuterRef("pk"), origin__complete=True).exclude(document=subject.name)
        held, documents = Pair.objects.filter(document=subject), 1
        going = held.filter(~Exists(elsewhere))
    links = evidence.of_outer_concept(Link.objects.all())
    only_here = Concept.objects.filter(
        Exists(links.filter(pair__in=going)), ~Exists(links.exclude(pair__in=going)), automatic=True
    )
    pairs, reviewed = going.count(), going.exclude(state=State.UNREVIEWED).count()
    return Loss(documents, pairs, reviewed, only_here.count(), held.count() - pairs)


def rename_corpus(corpus: Corpus, name: str, user: User) -> None:
    access.require(user, corpus.pk, Role.ADMINISTRATOR)
    if (name := clean_name(name)) == corpus.name:
        return
    try:
        with transaction.atomic():
            _require_idle(corpus.name, name)
            Corpus.stored.filter(pk=corpus.pk, deleted=False).update(name=name)
            audit.record(user, "corpus.rename", name, was=corpus.name)
    except IntegrityError:
        raise UserError(_("There is already a corpus named %(name)s.") % {"name": name}) from None
    corpus.name = name


def rename_document(document: Document, name: str, user: User) -> None:
    access.require(user, document.corpus_id, Role.CURATOR)
    check_storable("the document name", name)
    if not 0 < len(name := name.strip()) <= NAME_LENGTH:
        raise InputError(_("A document name has 1 to %(limit)d characters.") % {"limit": NAME_LENGTH})
    if name == document.name:
        return
    try:
        with transaction.atomic():
            _require_idle(document.corpus.name)
            Document.stored.filter(pk=document.pk).update(name=name)
            _supplies_of(document).update(document=name)
            audit.record(user, "document.rename", document.corpus, document=name, was=document.name)
    except IntegrityError:
        raise UserError(_("This corpus already has a document named %(name)s.") % {"name": name}) from None
    document.name = name


def delete_corpus(corpus: Corpus, user: User | None) -> Job:
    """The job belongs to no corpus, so that its owner can follow it to the end."""
    if user:
        access.require(user, corpus.pk, Role.ADMINISTRATOR)
    return queue.enqueue(DELETE_CORPUS, {"corpus_id": corpus.pk}, user=user, lock=lock_for(corpus.name))


def delete_document(document: Document, user: User) -> Job:
    access.require(user, document.corpus_id, Role.CURATOR)
    corpus, arguments = document.corpus, {"document_id": document.pk}
    return queue.enqueue(DELETE_DOCUMENT, arguments, user=user, corpus=corpus, lock=lock_for(corpus.name))


def run_delete_corpus(run: Run, corpus_id: int) -> Outcome:
    if not (corpus := Corpus.objects.filter(pk=corpus_id).first()):
        return Outcome(_("It has already been deleted."))
    if (user := run.job.user) and access.role_in(user, corpus_id) != Role.ADMINISTRATOR:  # the role may have gone since
        raise UserError(_("Only an administrator can do this."))
    loss = loss_of(corpus)
    outcome = Outcome("\n".join([_("Deleted “%(name)s”.") % {"name": corpus.name}, *loss.lines()]))
    with follow_ups.afterwards(run) as owe, turn():
        for job in Job.objects.filter(corpus=corpus, status__in=Job.ACTIVE):
            queue.cancel(job)
        audit.record(user, "corpus.delete", corpus, pairs=loss.pairs, reviewed=loss.reviewed)
        removing.drop_corpus(corpus_id, owe)
        run.confirm(outcome)
    return outcome


def purge_corpus(progress: Progress, corpus_id: int) -> None:
    pair_ids = list(Pair.stored.filter(corpus=corpus_id).values_list("pk", flat=True))
    for step in in_turns(pair_ids, progress, removing.REMOVING):
        with transaction.atomic():
            revisions.locked(step)  # or a save that is under way could add a row to a pair that goes
            Pair.stored.filter(pk__in=step).only("pk").delete()
    for relation in Corpus._meta.get_fields(include_hidden=True):  # other subjects' tables, which may be large
        if isinstance(relation, ManyToOneRel) and relation.on_delete is CASCADE:
            table = relation.field.model
            rows = table._base_manager.filter(**{relation.field.name: corpus_id})
            for step in in_turns([] if table in (Import, Document) else list(rows.values_list("pk", flat=True))):
                rows.filter(pk__in=step).delete()
    with turn():
        Corpus.stored.filter(pk=corpus_id).delete()
    proposing.withdraw_unfounded()


def run_delete_document(run: Run, document_id: int) -> Outcome:
    """Once it has begun it goes on to the end, since half a document is of use to nobody."""
    if not (document := Document.objects.filter(pk=document_id).select_related("corpus").first()):
        return Outcome(_("It has already been deleted."))
    store.clear_leftovers(document.corpus.name)
    loss, user = loss_of(document), run.job.user
    message = "\n".join([_("Deleted “%(name)s”.") % {"name": document.name}, *loss.lines()[1:]])
    outcome = Outcome(message, {"page": ["manage", document.corpus_id]})
    imports = {*Pair.stored.filter(document=document).values_list("origin", flat=True).distinct()}
    imports.update(_supplies_of(document).values_list("origin", flat=True).distinct())
    with follow_ups.afterwards(run) as owe, turn():
        audit.record(user, "document.delete", document.corpus, document=document.name, pairs=loss.pairs)
        owe(PURGE_DOCUMENT, document_id=document_id, import_ids=sorted(imports), user_id=user and user.pk)
        run.confirm(outcome)
    return outcome


def purge_document(progress: Progress, document_id: int, import_ids: list[int], user_id: int | None) -> None:
    if not (document := Document.stored.filter(pk=document_id).first()):
        return
    pairs, user = Pair.stored.filter(document=document), User.objects.filter(pk=user_id or 0).first()
    with follow_ups.afterwards() as owe:
        while pairs.exists() or _supplies_of(document).exists():  # again, if a repair has made pairs meanwhile
            removing.withdraw(pairs, _supplies_of(document), user, progress, owe)
        with turn():
            removing.tidy(document.corpus_id, Import.objects.filter(pk__in=import_ids))


def _supplies_of(document: Document) -> QuerySet[PairSupply]:
    return PairSupply.objects.filter(origin__corpus=document.corpus_id, document=document.name)


def _require_idle(*corpus_names: str) -> None:
    """An import knows its corpus and documents by name."""
    if Job.objects.filter(lock__in=map(lock_for, corpus_names), status__in=Job.ACTIVE).exists():
        raise UserError(_("An import, an undo or a deletion is under way. Rename this when it has ended."))

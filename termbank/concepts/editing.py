"""What editors do to concepts. Each function checks the role; a `user` of None is the command line."""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q, QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import Side
from mcgnn.core.progress import Progress, silent
from termbank import suggestions, taxonomy
from termbank.concepts import accepting, citations, concordance, history, proposing, relations, rules, storage
from termbank.db.transactions import in_turns
from termbank.formats.terms.records import ADMITTED, OBSOLETE, PREFERRED, STATES, ConceptRecord
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Concept, ConceptChange, ConceptComment, Pair, Role, Termbase, User
from termbank.people import access, audit

Action = ConceptChange.Action


class Stale(UserError):
    """Someone else changed the concept after this editor loaded it."""


def get(concept_id: int) -> ConceptRecord:
    """Merged concepts too, which have no terms left."""
    try:
        return storage.load([concept_id])[concept_id]
    except KeyError:
        raise Http404 from None


def create(record: ConceptRecord, user: User | None) -> int:
    """The concept gets a new uid, and cites nothing."""
    _require_editor(user)
    with storage.writing():
        record = rules.checked(replace(record, uid="", cited=()), taxonomy.load())
        [concept_id] = storage.insert([record])
        history.touch(relations.replace_all(concept_id, _related(record)))
        proposing.give_way(rules.couples_of(record))
        history.append(storage.load([concept_id]), user, Action.CREATE)
        storage.note_changed((term.language, term.text) for term in record.terms)
    return concept_id


def update(concept_id: int, record: ConceptRecord, user: User | None, *, version: int) -> None:
    """`version` is the `Concept.version` that the editor saw. The uid and the citations stay as they are."""
    _require_editor(user)
    with storage.writing():
        current = _in_use(concept_id)
        if not Concept.objects.filter(pk=concept_id, version=version).exists():
            raise Stale(_("Someone else changed this concept while you were editing it."))
        _put(concept_id, replace(record, uid=current.uid, cited=current.cited), user, Action.EDIT)


def set_state(concept_ids: Collection[int], state: str, user: User | None, progress: Progress = silent) -> int:
    """Returns the number of concepts that had another state."""
    _require_editor(user)
    check_state(state)
    changed = 0
    for step in in_turns(concept_ids, progress, gettext_noop("Storing")):
        with storage.writing():
            ids = list(Concept.objects.filter(pk__in=step).exclude(state=state).values_list("pk", flat=True))
            with history.recorded(ids, user, Action.STATE):
                changed += Concept.objects.filter(pk__in=ids).update(state=state)
    return changed


def check_state(state: str) -> None:
    if state not in STATES:
        raise InputError(_("There is no state “%(name)s”.") % {"name": state})


def run_set_state(run: Run, concepts: list[int], state: str) -> Outcome:
    count = set_state(concepts, state, run.job.user, run.progress)
    return Outcome(_("Concepts changed: %(count)d") % {"count": count}, {"url": reverse("termbase")})


def merge(target_id: int, source_ids: Collection[int], user: User | None) -> None:
    """The target keeps its state and preferred terms, and gains all else. Restoring both concepts reverses it."""
    _require_editor(user)
    sources = [pk for pk in dict.fromkeys(source_ids) if pk != target_id]
    if not sources:
        raise UserError(_("Choose at least two concepts to merge."))
    with storage.writing():
        merged = _in_use(target_id)
        for pk in sources:
            merged = _joined(merged, _in_use(pk))
        with history.recorded([target_id, *sources], user, Action.MERGE) as before:
            storage.overwrite({pk: ConceptRecord((), before[pk].uid, OBSOLETE) for pk in sources})
            storage.overwrite({target_id: rules.checked(merged, taxonomy.load())})
            Concept.stored.filter(pk__in=sources).update(merged_into=target_id)
            Concept.stored.filter(merged_into__in=sources).update(merged_into=target_id)
            if _from_review(sources):
                Concept.stored.filter(pk=target_id).update(from_review=True)
            accepting.follow_merge(target_id, sources)
            for pk in sources:
                history.touch(relations.replace_all(pk, ()) - set(before))
            inherited = [relation for pk in sources for relation in before[pk].relations]
            ids = relations.ids_of(uid for _kind, uid in inherited)
            # Those left out lead to the target itself, or to a concept that it has its own relation to.
            relations.add_all(target_id, [(kind, ids[uid]) for kind, uid in inherited])
        proposing.give_way(rules.couples_of(merged))


def split(
    concept_id: int, moved: Collection[tuple[Side, str]], user: User | None, shared: Collection[tuple[Side, str]] = ()
) -> int:
    """Make a new concept of the `moved` terms. `shared` ones, such as a homonym, stay and are copied."""
    _require_editor(user)
    with storage.writing():
        record = _in_use(concept_id)
        leaving = [term for term in record.terms if (term.language, term.text) in (*moved, *shared)]
        staying = [term for term in record.terms if (term.language, term.text) not in moved]
        if not 0 < len(staying) < len(record.terms):
            raise UserError(_("Move at least one term to the new concept, and leave at least one."))
        terms = rules.with_preferred(replace(term, uid="") if term in staying else term for term in leaving)
        new = ConceptRecord(terms, state=record.state, categories=record.categories, everyday=record.everyday)
        old = replace(record, terms=rules.with_preferred(staying))
        old_cited, new_cited = citations.divided(record.cited, old, new)
        new = rules.checked(replace(new, cited=new_cited, no_context=record.no_context), taxonomy.load())
        [new_id] = storage.insert([new], from_review=_from_review([concept_id]))
        accepting.copy(concept_id, new_id)
        history.append(storage.load([new_id]), user, Action.SPLIT)
        _put(concept_id, replace(old, cited=old_cited), user, Action.SPLIT)
    return new_id


def restore(change: ConceptChange, user: User | None) -> None:
    """Make an earlier version the newest one. A concept that was merged away stands on its own again."""
    _require_editor(user)
    record = ConceptRecord.from_json(change.record)
    with storage.writing():
        ids = relations.ids_of(uid for _kind, uid in record.relations)
        Concept.stored.filter(pk=change.concept_id).update(merged_into=None)
        alive = {
            ids[uid]: (kind, uid)
            for kind, uid in record.relations
            if ids.get(uid, change.concept_id) != change.concept_id
        }
        record = replace(record, uid=get(change.concept_id).uid, relations=tuple(alive.values()))
        _put(change.concept_id, record, user, Action.RESTORE)


def cite(concept_id: int, pair: Pair, user: User, *, cited: bool = True) -> None:
    """Quote one of the concept's occurrences as a context, or stop quoting it."""
    _require_editor(user)
    access.require(user, pair.corpus_id, Role.VIEWER)
    place = (pair.corpus_id, pair.key)
    with storage.writing(), history.recorded([concept_id], user, Action.CITE):
        record = _in_use(concept_id)
        if cited and not concordance.occurrences(record, [pair])[0].shows_a_term:
            raise UserError(_("This pair has none of the concept's terms."))
        places = dict.fromkeys([*record.cited, place]) if cited else [one for one in record.cited if one != place]
        Concept.objects.filter(pk=concept_id).update(cited=list(places))


def comment(concept_id: int, text: str, user: User) -> ConceptComment:
    """Whoever reviews a corpus may comment. A proposal under discussion stays even if its evidence goes."""
    if not may_comment(user):
        access.require_editor(user)
    if not (text := rules.text(text)):
        raise UserError(_("The comment is empty."))
    with storage.writing():
        _in_use(concept_id)
        Concept.objects.filter(pk=concept_id).update(automatic=False)
        return ConceptComment.objects.create(concept_id=concept_id, user=user, text=text)


def comments(concept_id: int) -> QuerySet[ConceptComment]:
    """With those on the concepts that it took in, which get them back if they are restored."""
    own = Q(concept=concept_id) | Q(concept__merged_into=concept_id)
    return ConceptComment.objects.filter(own).select_related("user").order_by("pk")


def may_comment(user: User) -> bool:
    return user.is_superuser or access.corpora_of(user, Role.REVIEWER).exists()


def use_starter(wanted: bool, user: User) -> None:
    access.require_administrator(user)
    with storage.writing():
        if Termbase.objects.exclude(use_starter=wanted).update(use_starter=wanted):
            storage.note_changed([storage.EVERY_TERM])
            audit.record(user, "starter.on" if wanted else "starter.off", "starter glossary")
            suggestions.request_update(user)


def _require_editor(user: User | None) -> None:
    if user:
        access.require_editor(user)


def _in_use(concept_id: int) -> ConceptRecord:
    record = get(concept_id)
    if not record.terms:
        raise UserError(_("This concept has been merged into another."))
    return record


def _from_review(concept_ids: Collection[int]) -> bool:
    return Concept.stored.filter(pk__in=concept_ids, from_review=True).exists()


def _related(record: ConceptRecord) -> list[tuple[str, int]]:
    ids = relations.ids_of(uid for _kind, uid in record.relations)
    for _kind, uid in record.relations:
        if uid not in ids:
            raise InputError(_("There is no concept with the id “%(id)s”.") % {"id": uid})
    return [(kind, ids[uid]) for kind, uid in record.relations]


def _put(concept_id: int, record: ConceptRecord, user: User | None, action: str) -> None:
    record = rules.checked(record, taxonomy.load())
    with history.recorded([concept_id], user, action) as before:
        storage.overwrite({concept_id: record})
        history.touch(relations.replace_all(concept_id, _related(record)))
    proposing.give_way(rules.couples_of(record) - rules.couples_of(before[concept_id]))


def _joined(target: ConceptRecord, source: ConceptRecord) -> ConceptRecord:
    has_preferred = {term.language for term in target.terms if term.status == PREFERRED}
    terms = [
        replace(term, status=ADMITTED) if term.status == PREFERRED and term.language in has_preferred else term
        for term in source.terms
    ]
    return replace(
        target,
        terms=(*target.terms, *terms),
        categories=target.categories + source.categories,
        definitions=target.definitions + source.definitions,
        contexts=target.contexts + source.contexts,
        cited=tuple(dict.fromkeys(target.cited + source.cited)),
        note="\n\n".join(filter(None, dict.fromkeys([target.note, source.note]))),
        source="; ".join(filter(None, dict.fromkeys([target.source, source.source]))),
        everyday=target.everyday or source.everyday,
        no_context=target.no_context or source.no_context,
    )

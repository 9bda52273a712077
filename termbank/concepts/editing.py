"""What editors do to concepts. Each function checks the role; a `user` of None is the command line."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from django.http import Http404
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import Side
from termbank import suggestions, taxonomy
from termbank.concepts import accepting, evidence, history, relations, rules, storage
from termbank.db.bulk import chunks
from termbank.formats.terms.records import ADMITTED, OBSOLETE, PREFERRED, STATES, ConceptRecord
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
        others = _related(record)
        with history.recorded([other for _kind, other in others], user, Action.EDIT):
            for kind, other in others:
                relations.add(concept_id, kind, other)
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


def set_state(concept_ids: Iterable[int], state: str, user: User | None) -> int:
    """Returns the number of concepts that had another state."""
    _require_editor(user)
    if state not in STATES:
        raise InputError(_("There is no state “%(name)s”.") % {"name": state})
    changed = 0
    for chunk in chunks(concept_ids):
        with storage.writing(), history.recorded(chunk, user, Action.STATE):
            changed += Concept.objects.filter(pk__in=chunk).exclude(state=state).update(state=state)
    return changed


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
        touched = {target_id, *sources}.union(*map(relations.neighbours, sources))
        with history.recorded(touched, user, Action.MERGE) as before:
            storage.overwrite({pk: ConceptRecord((), before[pk].uid, OBSOLETE) for pk in sources})
            storage.overwrite({target_id: rules.checked(merged, taxonomy.load())})
            Concept.stored.filter(pk__in=sources).update(merged_into=target_id)
            Concept.stored.filter(merged_into__in=sources).update(merged_into=target_id)
            if _from_review(sources):
                Concept.stored.filter(pk=target_id).update(from_review=True)
            accepting.follow_merge(target_id, sources)
            for pk in sources:
                relations.clear(pk)
            inherited = [relation for pk in sources for relation in before[pk].relations]
            ids = relations.ids_of(uid for _kind, uid in inherited)
            for kind, uid in inherited:
                with suppress(InputError):  # the target is that concept, or has its own relation to it
                    relations.add(target_id, kind, ids[uid])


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
        [new_id] = storage.insert([rules.checked(new, taxonomy.load())], from_review=_from_review([concept_id]))
        accepting.copy(concept_id, new_id)
        history.append(storage.load([new_id]), user, Action.SPLIT)
        _put(concept_id, replace(record, terms=rules.with_preferred(staying)), user, Action.SPLIT)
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
        if cited and not evidence.links(record, user).filter(pair=pair).exists():
            raise UserError(_("This pair has no confirmed link between the concept's terms."))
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
    others = _related(record)
    touched = {concept_id, *relations.neighbours(concept_id), *(other for _kind, other in others)}
    with history.recorded(touched, user, action):
        storage.overwrite({concept_id: record})
        relations.clear(concept_id)
        for kind, other in others:
            relations.add(concept_id, kind, other)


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
    )

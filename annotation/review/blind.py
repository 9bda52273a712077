"""Blind review: which pairs are labelled without suggestions, who may see opinions, and how they are settled."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import BlindPolicy, Opinion
from mcgnn.core import pairs as core
from termbank import taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.corpus import revisions
from termbank.db.bulk import chunks
from termbank.models import Pair, Revision, Role, Split, User
from termbank.people import access, audit


@dataclass(frozen=True, slots=True)
class Mode:
    blind: bool = False
    double: bool = False


def policy_of(corpus_id: int) -> BlindPolicy:
    return next(iter(_policy(corpus_id)), None) or BlindPolicy(corpus_id=corpus_id)


def _policy(corpus_id: int) -> QuerySet[BlindPolicy]:
    return BlindPolicy.objects.filter(corpus_id=corpus_id)


def opinions_on(pair_ids: Collection[int]) -> QuerySet[Opinion]:
    return Opinion.objects.filter(pair__in=pair_ids).prefetch_related("revision__author").order_by("pk")


def set_policy(policy: BlindPolicy, user: User) -> None:
    policy.save()
    audit.record(user, "corpus.blind", policy.corpus, scope=policy.scope, double_share=policy.double_share)


def is_in_use(policy: BlindPolicy) -> bool:
    return bool(_splits(policy) or policy.double_share or Opinion.objects.filter(pair__corpus=policy.pk).exists())


def hidden_from(user: User, corpus_id: int) -> Q:
    """The pairs whose suggestions this person's exports leave out. A curator, who sets the policy, gets them all."""
    curates = (access.role_in(user, corpus_id) or 0) >= Role.CURATOR
    return Q(pk__in=[]) if curates else awaiting(policy_of(corpus_id))


def awaiting(policy: BlindPolicy) -> Q:
    """The pairs that wait for blind work. One with an opinion keeps waiting, whatever the policy has become."""
    chosen = Q(digest__lt=_threshold(policy)) | Q(Exists(Opinion.objects.filter(pair=OuterRef("pk"))))
    return Q(state=core.State.UNREVIEWED) & (chosen | Q(split__in=_splits(policy)))


def modes(policy: BlindPolicy, pairs: Collection[Pair], with_opinions: Collection[int]) -> dict[int, Mode]:
    """The same rule as `awaiting`, for pairs that are already loaded."""
    found = {}
    for pair in pairs:
        waits = pair.state == core.State.UNREVIEWED
        double = waits and (pair.digest < _threshold(policy) or pair.pk in with_opinions)
        found[pair.pk] = Mode(double or (waits and pair.split in _splits(policy)), double)
    return found


def mode_of(pair: Pair) -> Mode:
    with_opinions = {opinion.pair_id for opinion in opinions_on([pair.pk])}
    return modes(policy_of(pair.corpus_id), [pair], with_opinions)[pair.pk]


def hides_help(pair: Pair) -> bool:
    """Also once a blind label stands, so that correcting it leaves it blind."""
    return bool(pair.revision and pair.revision.blind) or mode_of(pair).blind


def disputed(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    return pairs.filter(pk__in=Opinion.objects.filter(complete=True).values("pair")).exclude(state=core.State.REVIEWED)


def lacking_second(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    return pairs.filter(pk__in=Opinion.objects.filter(complete=False).values("pair"), state=core.State.UNREVIEWED)


def visible_revisions(user: User, pair: Pair) -> QuerySet[Revision]:
    """Others' opinions show only to a curator, and only when nobody has still to label the pair."""
    history = Revision.objects.filter(pair=pair)
    curates = (access.role_in(user, pair.corpus_id) or 0) >= Role.CURATOR
    if curates and (pair.state == core.State.REVIEWED or Opinion.objects.filter(pair=pair, complete=True).exists()):
        return history
    if mode_of(pair).blind:
        return history.filter(author=user)
    return history.filter(~Q(standing=Revision.Standing.OPINION) | Q(author=user))


def add_opinion(pair: Pair, author: User, revision: Revision) -> None:
    """Note a new opinion, and settle the pair if there are two and they agree. The caller has locked the pair."""
    Opinion.objects.update_or_create(pair=pair, author=author, defaults={"revision": revision})
    given = [opinion.revision for opinion in Opinion.objects.filter(pair=pair).select_related("revision")]
    if len(given) > 1:
        Opinion.objects.filter(pair=pair).update(complete=True)
        categories = taxonomy.load()
        annotations = [annotation_of(each, categories) for each in given]
        if len({_content(annotation.spans) for annotation in annotations}) == 1 and not pair.superseded:
            _settle(pair, annotations[0], None, settlement_id(revision.change_set), all(each.blind for each in given))


def settlement_id(opinion_id: uuid.UUID) -> uuid.UUID:
    """The change set of the settlement that an opinion brought about."""
    return uuid.uuid5(opinion_id, "settlement")


def accept_single_opinions(corpus_id: int, curator: User) -> int:
    """For when no second reviewer will come: each lone opinion becomes its pair's agreed annotation."""
    waiting = lacking_second(Pair.objects.filter(corpus_id=corpus_id))
    count = 0
    for pair_ids in chunks(list(waiting.values_list("pk", flat=True)), 50):
        with transaction.atomic():
            pairs = {pair.pk: pair for pair in revisions.locked(pair_ids) if pair.state == core.State.UNREVIEWED}
            categories = taxonomy.load()
            for opinion in Opinion.objects.filter(pair__in=pairs, complete=False).select_related("revision"):
                annotation = annotation_of(opinion.revision, categories)
                _settle(pairs[opinion.pair_id], annotation, curator, uuid.uuid4(), opinion.revision.blind)
                count += 1
    return count


def _settle(pair: Pair, annotation: Annotation, author: User | None, change_id: uuid.UUID, blind: bool) -> None:
    revisions.agree([(pair, annotation)], revisions.Change(author, Revision.Kind.SETTLEMENT, change_id, blind))


def _content(spans: Iterable[core.Span]) -> frozenset[frozenset[object]]:
    """What an annotation says, however its links are numbered."""
    return frozenset(
        frozenset((span.place, span.category, span.no_equivalent) for span in group) for group in core.groups_of(spans)
    )


def _threshold(policy: BlindPolicy) -> str:
    """Digests are uniform hexadecimal, so this share of them sorts below it; a larger share keeps the same pairs."""
    return "g" if policy.double_share == 100 else f"{policy.double_share * 0x10000 // 100:04x}"


def _splits(policy: BlindPolicy) -> list[str]:
    if policy.scope == BlindPolicy.Scope.ALL:
        return Split.values
    return [Split.DEV, Split.TEST] if policy.scope == BlindPolicy.Scope.EVALUATION else []

"""Blind review: which pairs are labelled without suggestions, who may see opinions, and how they are settled."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Substr
from django.db.models.lookups import LessThan

from annotation.models import BlindPolicy, Opinion
from mcgnn.core import pairs as core
from termbank import taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.corpus import revisions
from termbank.db.transactions import in_turns
from termbank.models import Pair, Revision, Role, Split, User
from termbank.people import access, audit

# Digests are uniform hexadecimal, so n% of them sort below the nth of these. A larger share keeps the same pairs.
_THRESHOLDS = "".join(f"{share * 0x10000 // 100:04x}" for share in range(100)) + "g"

# The rule, as conditions on pairs. One with an opinion keeps waiting for another, whatever the policy has become.
_POLICY = BlindPolicy.objects.filter(corpus=OuterRef("corpus"))
_IN_SHARE = LessThan(OuterRef("digest"), Substr(Value(_THRESHOLDS), F("double_share") * 4 + 1, 4))
_DOUBLE = Q(state=core.State.UNREVIEWED) & (
    Q(Exists(_POLICY.filter(_IN_SHARE))) | Q(Exists(Opinion.objects.filter(pair=OuterRef("pk"))))
)
_SINGLE = Q(state=core.State.UNREVIEWED) & (
    Q(Exists(_POLICY.filter(scope=BlindPolicy.Scope.ALL)))
    | Q(Exists(_POLICY.filter(scope=BlindPolicy.Scope.EVALUATION)), split__in=[Split.DEV, Split.TEST])
)


@dataclass(frozen=True, slots=True)
class Mode:
    blind: bool = False
    double: bool = False


def policy_of(corpus_id: int) -> BlindPolicy:
    return BlindPolicy.objects.filter(corpus_id=corpus_id).first() or BlindPolicy(corpus_id=corpus_id)


def set_policy(policy: BlindPolicy, user: User) -> None:
    policy.save()
    audit.record(user, "corpus.blind", policy.corpus, scope=policy.scope, double_share=policy.double_share)


def is_in_use(policy: BlindPolicy) -> bool:
    chooses = policy.scope != BlindPolicy.Scope.NONE or policy.double_share > 0
    return chooses or Opinion.objects.filter(pair__corpus=policy.pk).exists()


def hidden_from(user: User, corpus_id: int) -> Q:
    """The pairs whose suggestions this person's exports leave out. A curator, who sets the policy, gets them all."""
    curates = (access.role_in(user, corpus_id) or 0) >= Role.CURATOR
    return Q(pk__in=[]) if curates else awaiting()


def awaiting() -> Q:
    """The pairs that wait for blind work."""
    return _DOUBLE | _SINGLE


@cache
def pairs_with_mode() -> QuerySet[Pair]:
    """Imported pairs, each with what `mode_of` reads. Narrow it first: copying it is quicker than making it again."""
    return access.imported_pairs().annotate(mode=Case(When(_DOUBLE, then=2), When(_SINGLE, then=1), default=0))


def mode_of(pair: Pair) -> Mode:
    """For a pair from `pairs_with_mode`."""
    opinions_needed = vars(pair)["mode"]
    return Mode(blind=opinions_needed > 0, double=opinions_needed > 1)


def hides_help(pair: Pair) -> bool:
    """Also once a blind label stands, so that correcting it leaves it blind."""
    return bool(pair.revision and pair.revision.blind) or mode_of(pair).blind


def rests_on_opinion_of(user: User, pair: Pair) -> bool:
    """The pair settled itself, and only because this person agreed. Whatever they save next is a changed opinion."""
    agreed = pair.revision
    settled_itself = agreed and agreed.kind == Revision.Kind.SETTLEMENT and agreed.author_id is None
    return bool(settled_itself) and Opinion.objects.filter(pair=pair, author=user).exists()


def disputed(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    return pairs.filter(pk__in=Opinion.objects.filter(complete=True).values("pair")).exclude(state=core.State.REVIEWED)


def lacking_second(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    return pairs.filter(pk__in=Opinion.objects.filter(complete=False).values("pair"), state=core.State.UNREVIEWED)


def visible_revisions(user: User, pair: Pair) -> QuerySet[Revision]:
    """Others' opinions show only to a curator, and only when nobody has still to label the pair, which has its mode."""
    history = Revision.objects.filter(pair=pair)
    curates = (access.role_in(user, pair.corpus_id) or 0) >= Role.CURATOR
    if curates and (pair.state == core.State.REVIEWED or Opinion.objects.filter(pair=pair, complete=True).exists()):
        return history
    if mode_of(pair).blind:
        return history.filter(author=user)
    return history.filter(~Q(standing=Revision.Standing.OPINION) | Q(author=user))


def add_opinion(pair: Pair, author: User, revision: Revision) -> None:
    """The pair is locked. Opinions that agree settle it, and when they cease to, it is open again."""
    Opinion.objects.update_or_create(pair=pair, author=author, defaults={"revision": revision})
    given = [opinion.revision for opinion in Opinion.objects.filter(pair=pair).select_related("revision")]
    if len(given) > 1:
        Opinion.objects.filter(pair=pair).update(complete=True)
        categories = taxonomy.load()
        annotations = [annotation_of(each, categories) for each in given]
        if len({_content(annotation.spans) for annotation in annotations}) == 1:
            _settle(pair, annotations[0], None, all(each.blind for each in given))
        elif pair.state == core.State.REVIEWED:
            _settle(pair, Annotation(), None, blind=True)


def accept_single_opinions(corpus_id: int, curator: User) -> int:
    """For when no second reviewer will come: each lone opinion becomes its pair's agreed annotation."""
    waiting = lacking_second(Pair.objects.filter(corpus_id=corpus_id))
    count = 0
    for pair_ids in in_turns(list(waiting.values_list("pk", flat=True))):
        with transaction.atomic():
            pairs = {pair.pk: pair for pair in revisions.locked(pair_ids) if pair.state == core.State.UNREVIEWED}
            categories = taxonomy.load()
            for opinion in Opinion.objects.filter(pair__in=pairs, complete=False).select_related("revision"):
                annotation = annotation_of(opinion.revision, categories)
                _settle(pairs[opinion.pair_id], annotation, curator, opinion.revision.blind)
                count += 1
    return count


def _settle(pair: Pair, annotation: Annotation, author: User | None, blind: bool) -> None:
    revisions.agree([(pair, annotation)], revisions.Change(author, Revision.Kind.SETTLEMENT, uuid.uuid4(), blind))


def _content(spans: Iterable[core.Span]) -> frozenset[frozenset[object]]:
    """What an annotation says, however its links are numbered."""
    return frozenset(
        frozenset((span.place, span.category, span.no_equivalent) for span in group) for group in core.groups_of(spans)
    )

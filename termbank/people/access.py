"""Who may see and do what. To a person with no role in a corpus, it does not exist."""

from typing import TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.db.models import Model, OuterRef, QuerySet, Subquery, Value
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from termbank.models import Corpus, Membership, Pair, Role, User

_M = TypeVar("_M", bound=Model)


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def role_in(user: User, corpus_id: int) -> Role | None:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    return next(map(Role, Membership.objects.filter(user=user, corpus=corpus_id).values_list("role", flat=True)), None)


def corpora_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Corpus]:
    if user.is_superuser:
        return Corpus.objects.all()
    return Corpus.objects.filter(memberships__user=user, memberships__role__gte=role)


def with_role(rows: QuerySet[_M], user: User, corpus: str = "corpus") -> QuerySet[_M]:
    """Each row brings the person's role in its corpus, for `require_on`, which saves a query."""
    own = Membership.objects.filter(user=user, corpus=OuterRef(corpus)).values("role")
    role = Value(Role.ADMINISTRATOR.value) if user.is_superuser else Subquery(own)
    return cast("QuerySet[_M]", rows.annotate(role=role))


def require(user: User, corpus_id: int, role: Role) -> Role:
    """Returns the role that the person holds."""
    return _at_least(role_in(user, corpus_id), role)


def require_on(row: Model, role: Role) -> Role:
    """The same for a row from `with_role`."""
    return _at_least(vars(row)["role"], role)


def _at_least(held: int | None, role: Role) -> Role:
    if held is None:
        raise Http404
    if held < role:
        raise PermissionDenied(_("This needs the role “%(role)s” in this corpus.") % {"role": role.label})
    return Role(held)


def get_corpus(user: User, corpus_id: int, role: Role = Role.VIEWER) -> Corpus:
    corpus = get_object_or_404(with_role(Corpus.objects.all(), user, "pk"), pk=corpus_id)
    require_on(corpus, role)
    return corpus


def get_pair(user: User, pair_id: int, role: Role = Role.VIEWER, among: QuerySet[Pair] | None = None) -> Pair:
    pairs = with_role(imported_pairs() if among is None else among, user)
    pair = get_object_or_404(pairs.select_related("revision", "document"), pk=pair_id)
    require_on(pair, role)
    return pair


def imported_pairs() -> QuerySet[Pair]:
    """Superseded pairs too, since their history stays readable."""
    return Pair.stored.filter(origin__complete=True)


def is_editor(user: User) -> bool:
    """The termbase is shared by all corpora; whoever curates one of them may edit it."""
    return user.is_superuser or corpora_of(user, Role.CURATOR).exists()


def require_editor(user: User) -> None:
    if not is_editor(user):
        raise PermissionDenied(_("Only curators and administrators can do this."))


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied(_("Only an administrator can do this."))

"""Who may see and do what. To a person with no role in a corpus, it does not exist."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from termbank.models import Corpus, Membership, Pair, Role, User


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


def require(user: User, corpus_id: int, role: Role) -> None:
    held = role_in(user, corpus_id)
    if held is None:
        raise Http404
    if held < role:
        raise PermissionDenied(_("This needs the role “%(role)s” in this corpus.") % {"role": role.label})


def get_corpus(user: User, corpus_id: int, role: Role = Role.VIEWER) -> Corpus:
    corpus = get_object_or_404(Corpus.objects, pk=corpus_id)
    require(user, corpus_id, role)
    return corpus


def get_pair(user: User, pair_id: int, role: Role = Role.VIEWER) -> Pair:
    """Superseded pairs too, since their history stays readable."""
    pair = get_object_or_404(pair_if_imported(pair_id))
    require(user, pair.corpus_id, role)
    return pair


def pair_if_imported(pair_id: int) -> QuerySet[Pair]:
    return Pair.stored.filter(pk=pair_id, origin__complete=True).select_related("revision", "document")


def is_editor(user: User) -> bool:
    """The termbase is shared by all corpora; whoever curates one of them may edit it."""
    return user.is_superuser or corpora_of(user, Role.CURATOR).exists()


def require_editor(user: User) -> None:
    if not is_editor(user):
        raise PermissionDenied(_("Only curators and administrators can do this."))


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied(_("Only an administrator can do this."))

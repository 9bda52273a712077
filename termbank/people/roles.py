"""Giving and taking roles. Nobody changes their own, so the last administrator cannot be lost."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.models import Corpus, Invitation, Membership, Role, Token, User
from termbank.people import access, audit

INVITATION_LIFE = timedelta(days=7)


@transaction.atomic
def set_role(actor: User, corpus: Corpus, person: User, role: Role | None) -> None:
    """With None, the person loses the corpus. Their revisions stay."""
    access.require(_locked(actor, person), corpus.pk, Role.ADMINISTRATOR)
    if role is None:
        Membership.objects.filter(user=person, corpus=corpus).delete()
    else:
        Membership.objects.update_or_create(user=person, corpus=corpus, defaults={"role": role})
    if role != Role.ADMINISTRATOR and not person.is_superuser:
        Invitation.objects.filter(inviter=person, corpus=corpus).delete()
    audit.record(actor, "role.set", person, corpus=corpus.name, role=role.name.lower() if role else "none")


@transaction.atomic
def set_administrator(actor: User, person: User, wanted: bool) -> None:
    access.require_administrator(_locked(actor, person))
    User.objects.filter(pk=person.pk, is_active=True).update(is_superuser=wanted, is_staff=wanted)
    if not wanted:
        Invitation.objects.filter(inviter=person).delete()
    audit.record(actor, "user.promote" if wanted else "user.demote", person)


@transaction.atomic
def remove(actor: User, person: User) -> None:
    """Ends their logins, tokens, roles and invitations. Their work stays, under their name."""
    access.require_administrator(_locked(actor, person))
    person.is_active = person.is_superuser = person.is_staff = False
    person.set_unusable_password()
    person.save()
    person.memberships.all().delete()
    Token.objects.filter(user=person).delete()
    Invitation.objects.filter(inviter=person).delete()
    audit.record(actor, "user.remove", person)


@transaction.atomic
def readmit(actor: User, person: User) -> None:
    """They come back with no role and no password."""
    access.require_administrator(_locked(actor, person))
    User.objects.filter(pk=person.pk).update(is_active=True)
    audit.record(actor, "user.readmit", person)


def _locked(actor: User, person: User) -> User:
    """The actor as they are now: two administrators who remove each other must not both succeed."""
    if actor == person:
        raise UserError(_("You cannot change your own role. Ask another administrator."))
    both = User.objects.select_for_update(no_key=True).filter(pk__in=[actor.pk, person.pk]).order_by("pk")
    return next(user for user in both if user == actor)


@transaction.atomic
def invite(actor: User, corpus: Corpus, role: Role, note: str = "") -> str:
    """The secret of a new link. It cannot be shown again."""
    access.require(actor, corpus.pk, Role.ADMINISTRATOR)
    secret, expires = secrets.token_urlsafe(24), timezone.now() + INVITATION_LIFE
    Invitation.objects.create(
        digest=_digest(secret), corpus=corpus, role=role, note=note, inviter=actor, expires=expires
    )
    audit.record(actor, "invitation.create", corpus, role=role.name.lower(), note=note)
    return secret


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).select_related("corpus", "inviter").order_by("pk")


def invitation_for(secret: str) -> Invitation:
    return get_object_or_404(open_invitations(), digest=_digest(secret))


@transaction.atomic
def withdraw(actor: User, invitation: Invitation) -> None:
    access.require(actor, invitation.corpus_id, Role.ADMINISTRATOR)
    audit.record(actor, "invitation.withdraw", invitation.corpus, note=invitation.note)
    invitation.delete()


@transaction.atomic
def accept(invitation: Invitation, person: User) -> None:
    """Use the link up. `person` may be a new, unsaved account. A role that they hold already is never lowered."""
    used, _rows = Invitation.objects.filter(pk=invitation.pk).delete()
    if not used:
        raise Http404
    if person.pk is None:
        person.save()
    role = Role(max(invitation.role, access.role_in(person, invitation.corpus_id) or 0))
    Membership.objects.update_or_create(user=person, corpus=invitation.corpus, defaults={"role": role})
    audit.record(person, "invitation.accept", invitation.corpus, role=role.name.lower(), by=invitation.inviter.username)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()

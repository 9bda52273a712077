import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import State
from termbank.annotations import Annotation
from termbank.corpus import revisions
from termbank.models import AuditEntry, Invitation, Pair, Role, User
from termbank.people import access, accounts, roles, tokens
from tests.support.corpora import PASSWORD, make_user

NEW = "vowel harmony 99"


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


def log_in(name, password, address="127.0.0.1"):
    return Client().post(reverse("login"), {"username": name, "password": password}, REMOTE_ADDR=address).status_code


def account(name):
    return {"username": name, "password1": NEW, "password2": NEW}


@pytest.fixture
def reviewer(corpus):
    return make_user("rui", corpus=corpus, role=Role.REVIEWER)


@pytest.fixture
def link(administrator, corpus):
    return reverse("join", args=[roles.invite(administrator, corpus, Role.REVIEWER)])


def test_a_person_is_invited_joins_and_is_promoted_in_the_browser(visit, administrator, corpus):
    page = visit(administrator, reverse("members", args=[corpus.pk]))
    page.get_by_role("button", name="Make an invitation link").click()
    guest = visit(None, page.input_value("#link"))
    for name, value in account("李芳").items():
        guest.fill(f"[name={name}]", value)
    guest.get_by_role("button", name="Create an account and join").click()
    guest.wait_for_url(f"**{reverse('corpus', args=[corpus.pk])}")
    page.reload()
    assert not page.locator("#link").count()
    page.get_by_label("Role of 李芳").select_option("curator")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("is saved").wait_for()
    assert access.role_in(User.objects.get(username="李芳"), corpus.pk) is Role.CURATOR


def test_an_invitation_survives_a_preview_and_a_mistake_and_then_works_once(link, corpus):
    assert Client().get(link).status_code == 200
    assert b"already exists" in Client().post(link, account("ADA")).content
    assert Client().post(link, account("li")).status_code == 302
    assert Client().post(link, account("wang")).status_code == 404
    assert {user.username: access.role_in(user, corpus.pk) for user in User.objects.filter(is_superuser=False)} == {
        "li": Role.REVIEWER
    }


def test_the_secret_of_an_invitation_is_not_stored(link):
    assert link.split("/")[-2] not in str([*Invitation.objects.values(), *AuditEntry.objects.values()])


@pytest.mark.parametrize("end", ["expiry", "withdrawal", "demotion", "removal"])
def test_an_invitation_ends(administrator, corpus, end):
    inviter = make_user("ida", corpus=corpus, role=Role.ADMINISTRATOR)
    link = reverse("join", args=[roles.invite(inviter, corpus, Role.CURATOR)])
    {
        "expiry": lambda: Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1)),
        "withdrawal": lambda: roles.withdraw(inviter, Invitation.objects.get()),
        "demotion": lambda: roles.set_role(administrator, corpus, inviter, Role.CURATOR),
        "removal": lambda: roles.remove(administrator, inviter),
    }[end]()
    assert Client().post(link, account("li")).status_code == 404


def test_an_invitation_never_lowers_a_role(link, corpus):
    curator = make_user("cai", corpus=corpus, role=Role.CURATOR)
    assert logged_in(curator).post(link).status_code == 302
    assert access.role_in(curator, corpus.pk) is Role.CURATOR


def test_nobody_changes_their_own_role(administrator, corpus):
    for act in (
        lambda: roles.remove(administrator, administrator),
        lambda: roles.set_administrator(administrator, administrator, False),
        lambda: roles.set_role(administrator, corpus, administrator, None),
    ):
        with pytest.raises(UserError, match="your own role"):
            act()


def test_a_removed_person_loses_every_way_in_for_good_and_their_work_stays(administrator, reviewer, corpus):
    pair = Pair.objects.first()
    revisions.save(pair.pk, Annotation(state=State.REVIEWED), base=None, change=revisions.new_change(reviewer))
    session, secret = logged_in(reviewer), tokens.issue(reviewer, "script")
    for action in ("remove", "readmit"):
        logged_in(administrator).post(reverse("person", args=[reviewer.pk]), {"action": action, "confirmed": ""})
        assert session.get(reverse("jobs")).status_code == 302
        assert log_in("rui", PASSWORD) == 200
        assert tokens.owner_of(secret) is None
        assert access.role_in(reviewer, corpus.pk) is None
    assert User.objects.get(username="rui").is_active
    assert Pair.objects.get(pk=pair.pk).revision.author == reviewer


def test_five_wrong_passwords_lock_that_name_at_that_address_only(administrator, reviewer):
    assert [log_in("rui", "wrong") for _ in range(5)] == [200] * 4 + [429]
    assert log_in("rui", PASSWORD) == 429
    assert log_in("ada", PASSWORD) == log_in("rui", PASSWORD, "127.0.0.2") == 302


def test_the_reset_command_prints_a_link_that_works_once_and_lifts_a_lock(reviewer):
    for _ in range(5):
        log_in("rui", "wrong")
    call_command("reset_password", "Rui", stdout=(out := StringIO()))
    link, client = re.search(r"http://127.0.0.1:8000(/\S+)", out.getvalue())[1], Client()
    assert client.post(client.get(link).url, {"new_password1": NEW, "new_password2": NEW}).url == reverse("home")
    assert (log_in("rui", PASSWORD), log_in("rui", NEW)) == (200, 302)
    assert b"has been used" in Client().get(link).content
    with pytest.raises(UserError, match="The accounts are: rui"):
        call_command("reset_password", "nobody")


def test_a_reset_link_still_works_after_its_owner_logs_in_with_the_old_password(administrator, reviewer):
    link, client = accounts.password_reset_path(administrator, reviewer), Client()
    assert log_in("rui", PASSWORD) == 302
    client.post(client.get(link).url, {"new_password1": NEW, "new_password2": NEW})
    assert log_in("rui", NEW) == 302
    assert "has been used" in Client().get(link).text


def test_reloading_after_making_a_token_makes_no_second_and_shows_no_secret(visit, reviewer):
    page = visit(reviewer, reverse("tokens"))
    page.get_by_label("What is it for?").fill("script")
    page.get_by_role("button", name="Make a token").click()
    assert tokens.owner_of(page.inner_text("#secret")) == reviewer
    page.reload()
    assert (reviewer.tokens.count(), page.locator("#secret").count()) == (1, 0)


@pytest.mark.parametrize(
    ("button", "role_after"),
    [("Make administrator", Role.ADMINISTRATOR), ("Remove", None), ("Remove from this corpus", None)],
)
def test_removing_and_promoting_ask_first(visit, administrator, reviewer, corpus, button, role_after):
    def role():
        return access.role_in(User.objects.get(pk=reviewer.pk), corpus.pk)

    path = reverse("members", args=[corpus.pk]) if "corpus" in button else reverse("people")
    page = visit(administrator, path)
    page.get_by_role("button", name=button).click()
    page.get_by_role("heading", name="rui").wait_for()
    assert role() is Role.REVIEWER
    page.get_by_role("button", name=button).click()
    page.wait_for_url(f"**{path}")
    assert role() is role_after


def test_changing_a_password_ends_the_other_logins(reviewer):
    here, elsewhere = logged_in(reviewer), logged_in(reviewer)
    here.post(reverse("account"), {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    assert [client.get(reverse("jobs")).status_code for client in (here, elsewhere)] == [200, 302]


def test_the_audit_log_shows_who_did_what_as_text(administrator, reviewer, corpus):
    roles.set_role(administrator, corpus, reviewer, Role.VIEWER)
    roles.invite(administrator, corpus, Role.VIEWER, "<b>note</b>")
    client = logged_in(administrator)
    assert "&lt;b&gt;note" in client.get(reverse("audit")).text
    found = client.get(reverse("audit"), {"q": "rui"}).text
    assert "role: viewer" in found
    assert "invitation.create" not in found

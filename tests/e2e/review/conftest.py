import pytest
from django.urls import reverse

from termbank.models import Role, User
from tests.support.corpora import make_user
from tests.support.editor import Editor


@pytest.fixture
def review(visit):
    """`review(corpus)` opens the queue as a reviewer, who is made on first use."""

    def open_editor(corpus, name="rui", query="", role=Role.REVIEWER, **options):
        user = User.objects.filter(username=name).first() or make_user(name, corpus=corpus, role=role)
        return Editor(visit(user, reverse("review", args=[corpus.pk]) + query, **options))

    return open_editor

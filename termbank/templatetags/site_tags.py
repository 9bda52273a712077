"""Tags that every template can use."""

from django import template
from django.http import HttpRequest
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html

from termbank.models import Corpus, Role, User
from termbank.people import access

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: Context, label: str, route: str, *arguments: object) -> str:
    """A link that is marked when it leads to the page being shown."""
    request: HttpRequest = context["request"]
    url = reverse(route, args=arguments)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if request.path == url else "false", label)


@register.filter
def reviews(user: User, corpus: Corpus) -> bool:
    return _holds(user, corpus, Role.REVIEWER)


@register.filter
def curates(user: User, corpus: Corpus) -> bool:
    return _holds(user, corpus, Role.CURATOR)


@register.filter
def administers(user: User, corpus: Corpus) -> bool:
    return _holds(user, corpus, Role.ADMINISTRATOR)


@register.filter
def is_editor(user: User) -> bool:
    return access.is_editor(user)


def _holds(user: User, corpus: Corpus, role: Role) -> bool:
    return (access.role_in(user, corpus.pk) or 0) >= role

"""What a page that is drawn by a script tells that script. It arrives as `config` in static/js/editor/api.js."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_noop as _

from termbank import taxonomy
from termbank.models import Corpus, Role
from termbank.people import access

# The texts of static/js/editor/ui.js.
SHARED_STRINGS = (
    _("The server is not answering."),
    _("Your login has expired."),
    _("No category"),
    _("Close"),
    _("Loading…"),
)


def script_config(
    request: HttpRequest, corpus: Corpus | None, strings: Iterable[str] = (), **values: Any
) -> dict[str, Any]:
    """`strings` are the texts that the page's own scripts pass to `t`, marked with `gettext_noop`."""
    user = access.user_of(request)
    role = (corpus and access.role_in(user, corpus.pk)) or Role.VIEWER
    get_token(request)  # sets the cookie that the script reads
    in_chinese = (get_language() or "").startswith("zh")
    categories = taxonomy.load()
    names = dict(categories.choices())
    pages = {name: reverse(name, args=[corpus.pk]) for name in ("corpus", "review", "reading", "repair") if corpus}
    return {
        **values,
        "corpus": corpus and corpus.pk,
        "user": user.username,
        # Another installation may have served this address before, with the same ids for other people and pairs.
        "account": f"{user.pk}-{user.date_joined.timestamp():.3f}",
        "reviews": role >= Role.REVIEWER,
        "curates": role >= Role.CURATOR,
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "api": reverse("api-queue", args=[0]).removesuffix("corpora/0/queue/"),
        "urls": {**pages, "pair": reverse("pair", args=[0]), "login": reverse("login")},
        "categories": [
            {"code": c.code, "name": c.name, "definition": c.definition_zh if in_chinese else c.definition_en}
            for c in categories.active
        ],
        "categoryNames": {code: names[current] for code, current in categories.current.items()},
        "strings": {text: gettext(text) for text in (*SHARED_STRINGS, *strings) if gettext(text) != text},
    }

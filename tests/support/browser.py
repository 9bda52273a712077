"""Browser pages that are logged in and that notice errors."""

from django.conf import settings
from django.test import Client


def intercept(page, pattern, handler):
    """`page.route`, which returns before it holds: Chromium lets an open page's next request through now and then."""
    page.route(pattern, handler)
    page.route("**/intercepted", lambda route: route.fulfill(status=204))
    assert any(page.evaluate("async () => (await fetch('/intercepted')).status") == 204 for _ in range(50))


class Visits:
    def __init__(self, browser, url):
        self.browser = browser
        self.url = url
        self.contexts = []
        self.errors = []

    def open(self, user, path="/", **options):
        """`options` go to Playwright's context: color_scheme, locale, viewport and so on."""
        context = self.browser.new_context(
            **{"base_url": self.url, "viewport": {"width": 1280, "height": 800}, **options}
        )
        self.contexts.append(context)
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        context.on("console", self._note_policy_violation)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": self.url}])
        page = context.new_page()
        page.goto(path)
        return page

    def _note_policy_violation(self, line):
        if "Content Security Policy" in line.text:
            self.errors.append(f"{line.location['url']}: {line.text}")

    def close(self):
        for context in self.contexts:
            context.close()
        assert not self.errors, self.errors

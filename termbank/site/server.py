"""The web server, and the job worker that lives and dies with it."""

import signal
from collections.abc import Callable

from django.conf import settings
from django.urls import reverse
from waitress.server import create_server

from mcgnn.core.errors import UserError
from termbank.services import accounts
from termbank.site import processes
from termbank.site.wsgi import application

MAX_REQUEST_BYTES = 4 << 30


def serve(host: str, port: int, *, with_worker: bool, say: Callable[[str], None]) -> None:
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    proxy = (
        {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers} if settings.TRUSTED_PROXY else {}
    )
    try:
        server = create_server(
            application, host=host, port=port, threads=8, max_request_body_size=MAX_REQUEST_BYTES, **proxy
        )
    except (OSError, ValueError) as error:
        raise UserError(
            f"cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from None
    everywhere = host in ("0.0.0.0", "::")
    name = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    address = settings.PUBLIC_URL or f"http://{name}:{getattr(server, 'effective_port', port)}"
    say(f"Termbank is running at {address}/ (data in {settings.HOME}). Ctrl+C stops it.")
    if everywhere and not settings.PUBLIC_URL:
        say("To reach it from other machines, set TERMBANK_URL to the address that they will use.")
    if accounts.needs_setup():
        link = address + reverse("setup", args=[accounts.setup_token()])
        say(f"Create the administrator at this one-time link:\n{link}")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    helpers = [["worker"], ["beat"]] if settings.REDIS_URL else [["worker"]]
    with processes.supervised(helpers if with_worker else []):
        server.run()

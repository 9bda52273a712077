"""The web server, and the processes that live and die with it."""

import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse
from waitress.server import create_server

from mcgnn.core.errors import UserError
from termbank.people import accounts
from termbank.site import processes
from termbank.site.wsgi import application

MAX_REQUEST_BYTES = 4 << 30
THREADS = 8
MOST_BY_DEFAULT = 4  # processes; each thread holds one of PostgreSQL's 100 connections
CONNECTIONS = 1000  # in each process; a browser keeps up to six open while it is idle
CONNECTIONS_ON_WINDOWS = 500  # where there is only select(), which fails beyond 512 sockets

_FILES_A_CONNECTION = 4  # its socket, a large request and a large answer kept on disk, and a share of all else
_EVERYWHERE = ("0.0.0.0", "::")


def default_process_count() -> int:
    """A laptop wants little memory used, and a server all its cores."""
    return 1 if connection.vendor == "sqlite" or os.name != "posix" else min(os.cpu_count() or 1, MOST_BY_DEFAULT)


def serve(
    host: str, port: int, *, process_count: int, with_worker: bool, with_browser: bool, say: Callable[[str], None]
) -> None:
    if process_count < 1 or (process_count > 1 and os.name != "posix"):
        raise UserError("--processes is 1 or more, and on Windows only 1.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from None
    server = _server(listener, host)
    address = settings.PUBLIC_URL or f"http://{_name_of(host)}:{listener.getsockname()[1]}"
    say(f"Termbank is running at {address}/ (data in {settings.HOME}). Ctrl+C stops it.")
    if host in _EVERYWHERE and not settings.PUBLIC_URL:
        say("To reach it from other machines, set TERMBANK_URL to the address that they will use.")
    link = f"{address}/"
    if accounts.needs_setup():
        link = address + reverse("setup", args=[accounts.setup_token()])
        say(f"Create the administrator at this one-time link:\n{link}")
    if with_browser and _has_desktop():  # in a thread, since some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    helpers = [["worker"], ["beat"]] if settings.REDIS_URL else [["worker"]]
    siblings = [["serve", "--host", host, "--socket", str(listener.fileno())]] * (process_count - 1)
    with processes.supervised(helpers if with_worker else []), processes.supervised(siblings, [listener.fileno()]):
        server.run()


def serve_beside(host: str, descriptor: int) -> None:
    """Answer on the parent's socket for as long as the parent lives."""
    server = _server(socket.socket(fileno=descriptor), host)
    stop = processes.stop_signal(until_stdin_closes=True)
    threading.Thread(target=server.run, daemon=True).start()
    stop.wait()
    server.accepting = False
    server.task_dispatcher.shutdown()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _server(listener: socket.socket, host: str) -> Any:
    settings.ALLOWED_HOSTS.append(_name_of(host))
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    proxy = (
        {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers} if settings.TRUSTED_PROXY else {}
    )
    return create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=MAX_REQUEST_BYTES,
        connection_limit=_make_room_for_connections(),
        asyncore_use_poll=True,  # where the system has it, since select() fails on a file numbered above 1,023
        **proxy,
    )


def _make_room_for_connections() -> int:
    """How many may be open. A process may at first open only 256 files on macOS, and often 1,024 on Linux."""
    if sys.platform == "win32":
        return CONNECTIONS_ON_WINDOWS
    import resource  # which Windows lacks

    wanted = CONNECTIONS * _FILES_A_CONNECTION
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, possible = (wanted if limit == resource.RLIM_INFINITY else min(limit, wanted) for limit in limits)
    if allowed < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, limits[1]))
    return possible // _FILES_A_CONNECTION


def _name_of(host: str) -> str:
    return "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host

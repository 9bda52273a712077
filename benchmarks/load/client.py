"""A light HTTP client, so that the measuring takes little from the server measured."""

import json
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode


class Refused(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status}: {body[:300]!r}")
        self.status = status


class Client:
    """One person's connection to a server on loopback."""

    def __init__(self, port: int, cookies: dict[str, str] | None = None, headers: dict[str, str] | None = None) -> None:
        self.link = HTTPConnection("127.0.0.1", port, timeout=600)
        self.cookies = dict(cookies or {})
        self.headers = headers or {}

    def send(self, method: str, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        try:
            self.link.request(method, path, body, {"Content-Type": kind, "Cookie": cookies, **self.headers})
            response = self.link.getresponse()
            content = response.read()
        except BaseException:
            self.link.close()
            raise
        for header in response.headers.get_all("Set-Cookie", ()):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        if response.status >= 400:
            raise Refused(response.status, content)
        return content

    def get(self, path: str, **query: object):
        return json.loads(self.send("GET", f"{path}?{urlencode(query)}"))

    def post(self, path: str, value: object):
        return json.loads(self.send("POST", path, json.dumps(value).encode()))

    def answers(self, path: str) -> bool:
        try:
            self.send("GET", path)
        except OSError:
            return False
        return True

"""A pytest plugin: fixtures for real servers, and the `database` mark."""

import os
from contextlib import ExitStack

import pytest

from tests.support import servers


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the test database and no browser; set automatically")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(getattr(item, "fixturenames", ()))
        if (
            fixtures & {"db", "transactional_db"} or item.get_closest_marker("django_db")
        ) and "browser" not in fixtures:
            item.add_marker("database")


def _running(kind):
    with ExitStack() as stack:
        try:
            server = stack.enter_context(kind())
        except servers.NotInstalled as error:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))
        yield server


@pytest.fixture(scope="session")
def postgres():
    yield from _running(servers.Postgres)


@pytest.fixture
def redis_server():
    yield from _running(servers.Redis)

import pytest

from tests.support.models import tiny_environment


@pytest.fixture(scope="session")
def tiny_variables(tmp_path_factory):
    return tiny_environment(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def tiny(tiny_variables, monkeypatch):
    for name, value in tiny_variables.items():
        monkeypatch.setenv(name, value)

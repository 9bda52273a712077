"""The page for a refused request names the true cause."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def browser_like(administrator):
    client = Client(enforce_csrf_checks=True)
    client.force_login(administrator)
    client.get("/people/")
    return client


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"data": {"files": [SimpleUploadedFile(f"{n}.txt", b"x") for n in range(101)]}}, "At most 100 files"),
        ({"data": "&".join(["id=1"] * 20_001), "content_type": FORM}, "At most 20000 values"),
        ({"data": "note=" + "x" * 11_000_000, "content_type": FORM}, "At most 10.0\xa0MB of text"),
        ({"data": "x", "content_type": "multipart/form-data; boundary="}, "arrived damaged"),
        ({"data": "a=b", "content_type": f"{FORM}; charset=latin-1"}, "not understood"),
    ],
)
def test_a_form_past_a_limit_is_told_which_and_nothing_of_host_names(browser_like, sent, cause):
    page = browser_like.post("/import/", **sent)
    assert page.status_code == 400
    assert cause in page.text
    assert "TERMBANK_URL" not in page.text


def test_another_host_name_is_told_of_the_setting(client):
    page = client.get("/login/", headers={"Host": "other.example.org"})
    assert (page.status_code, "TERMBANK_URL" in page.text) == (400, True)

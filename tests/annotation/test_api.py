"""The public API, as a script with a token uses it."""

import io
import json
import re

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client

from termbank.models import Role, Token, Upload
from termbank.people import tokens
from tests.support.corpora import INPUTS, hard_text, labelled, make_corpus, make_user, run_jobs


class Api:
    def __init__(self, user):
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {tokens.issue(user, 'script')}"}
        )

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def send(self, method, path, body=None):
        return self.client.generic(method, f"/api/v1/{path}", json.dumps(body), content_type="application/json")

    def upload(self, name, content, **fields):
        return self.client.post("/api/v1/imports/", {"files": ContentFile(content, name), **fields})


@pytest.fixture
def api(administrator):
    return Api(administrator)


def test_a_script_imports_reviews_and_exports(transactional_db, api):
    started = api.upload("hard.jsonl", (INPUTS / "hard-text.jsonl").read_bytes(), corpus="mine")
    assert started.status_code == 202
    run_jobs()
    job = api.get(f"jobs/{started.json()['id']}/").json()
    assert (job["status"], job["result"]["added"]) == ("succeeded", 11)
    [corpus] = api.get("corpora/", name="mine").json()["results"]
    assert corpus["pairs"] == {"reviewed": 0, "partly_reviewed": 0, "unreviewed": 11, "aside": 0}

    [pair] = api.get("pairs/", corpus=corpus["id"], text="韵书").json()["results"]
    suggested = api.get(f"pairs/{pair['id']}/suggestions/").json()
    assert (pair["key"], pair["terms"], suggested[0]["text"]) == ("traditional", [], "反切")
    assert api.send("POST", f"pairs/{pair['id']}/revisions/", {"base": None, "terms": suggested}).status_code == 201

    export = api.get(f"corpora/{corpus['id']}/export/", format="bio", labels="reviewed")
    assert "韻\tB-Pho\t2" in export.getvalue().decode()
    [concept] = api.get("concepts/", text="fanqie").json()["results"]
    assert (concept["state"], concept["mentions"]) == ("proposed", 1)

    [batch] = api.get("imports/", corpus=corpus["id"]).json()["results"]
    api.send("POST", f"imports/{batch['id']}/undo/")
    run_jobs()
    assert [pair["key"] for pair in api.get("pairs/").json()["results"]] == ["traditional"]


def test_lists_are_paged(api, corpus):
    first = api.get("pairs/", page_size=4).json()
    assert (first["count"], [pair["key"] for pair in first["results"]]) == (11, [pair.id for pair in hard_text()[:4]])
    assert api.client.get(first["next"]).json()["results"][0]["key"] == hard_text()[4].id


def test_lists_hold_only_the_corpora_in_which_one_has_a_role(corpus):
    make_corpus(hard_text()[:2], "private")
    api = Api(make_user("vera", corpus=corpus, role=Role.VIEWER))
    assert [api.get(f"{kind}/").json()["count"] for kind in ("corpora", "documents", "pairs", "imports")] == [
        1,
        1,
        11,
        0,
    ]


def test_a_concept_is_edited_once_per_version(api):
    terms = [{"language": "zh", "text": "声母"}, {"language": "en", "text": "initial"}]
    concept = api.send("POST", "concepts/", {"terms": terms, "categories": ["Phonology"]}).json()
    assert (concept["categories"], concept["terms"][0]["status"]) == (["Pho"], "preferred")
    path, edit = f"concepts/{concept['id']}/", {**concept, "note": "不等于辅音"}
    assert api.send("PUT", path, edit).json()["note"] == "不等于辅音"
    assert api.send("PUT", path, {**edit, "note": "lost?"}).status_code == 409
    assert api.get(path).json()["note"] == "不等于辅音"


def test_every_error_has_one_shape(api, corpus):
    answers = {
        400: [
            api.client.post("/api/v1/concepts/", "[" * 100_000, content_type="application/json"),
            api.get("pairs/", key=["a"] * 30_000),
            api.get("pairs/", corpus=10**30),
            api.send("POST", "concepts/", {"terms": []}),
            api.upload("a.png", b"\x89PNG\0", corpus="x"),
        ],
        401: [Client().get("/api/v1/pairs/"), Client().get("/api/v1/nothing/")],
        403: [Api(make_user("vera")).get("models/")],
        404: [
            Api(make_user("val")).send("POST", f"corpora/{10**30}/preannotate/"),
            api.get("nothing/"),
            api.get("pairs/x/"),
            api.get(f"corpora/{10**30}/export/"),
            api.get("pairs/", page=99),
        ],
        405: [api.send("PUT", f"corpora/{corpus.pk}/")],
    }
    for status, responses in answers.items():
        for response in responses:
            assert (response.status_code, set(response.json()["error"])) == (status, {"code", "message", "details"})
    assert not Upload.objects.exists()


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client, administrator):
    client.force_login(administrator)
    secret = re.search(r"tb_[\w-]+", client.post("/account/tokens/", {"name": "laptop"}, follow=True).text)[0]
    assert secret not in client.get("/account/tokens/").text + str(Token.objects.values().get())
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/categories/").json()["count"] == 9
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/v1/categories/").status_code == 401


def test_the_schema_is_valid_without_warnings_and_the_reference_lists_every_route(client, administrator):
    out = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=out)
    client.force_login(administrator)
    page = client.get("/docs/api/").text
    paths = json.loads(out.getvalue())["paths"]
    assert len(paths) > 20 and all(f"<code>{path}</code>" in page for path in paths)


def test_a_long_list_of_pairs_is_paged_to_its_end_and_counted_only_there(api):
    make_corpus([labelled(f"第{number}句", f"Sentence {number}", id=str(number)) for number in range(130)], "long")
    pages = [api.get("pairs/", text="sentence", page_size=60).json()]
    while pages[-1]["next"]:
        pages.append(api.client.get(pages[-1]["next"]).json())
    assert [page["count"] for page in pages] == [None, None, 130]
    assert [pair["key"] for page in pages for pair in page["results"]] == [str(number) for number in range(130)]
    assert [api.get("pairs/", page=page).status_code for page in (0, 99, "x", 10**30)] == [404] * 4

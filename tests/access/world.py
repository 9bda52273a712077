"""An installation with one of everything, a person for each role, and a way to ask any route as any of them."""

import io
import re
import uuid
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from annotation.models import Batch, ModelVersion
from annotation.review import saving
from annotation.suggesters import model_files, preannotation
from annotation.training import gate
from termbank.concepts import editing
from termbank.files import uploads
from termbank.models import Concept, ConceptChange, Import, Invitation, Pair, Role, Token
from termbank.people import accounts, roles, tokens
from tests.access.table import things_for
from tests.support.corpora import labelled, make_corpus, make_user

SECRETS = ("秘密", "clandestine")  # in every sentence of the corpus, and in no term


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    parameters: tuple
    view: object


def routes(patterns=None, prefix="", namespace="", inherited=()):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern, parameters = prefix + str(entry.pattern), (*inherited, *entry.pattern.regex.groupindex)
        if hasattr(entry, "url_patterns"):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, pattern, inner, parameters)
        else:
            yield Route(f"{namespace}{entry.name}", pattern, parameters, entry.callback)


@dataclass(frozen=True)
class Answer:
    status: int
    headers: object
    text: str

    @property
    def refuses(self):
        to_login = re.match(r"(/admin)?/login/\?next=", self.headers.get("Location", ""))
        return self.status in (401, 403, 404, 405) or bool(to_login)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    def __init__(self):
        pairs = [
            labelled("声母是秘密的", "The clandestine initial", ("声母", "initial", "Pho"), id="done"),
            labelled("声母和秘密", "A clandestine onset", ("声母", "onset", "Pho"), id="rival"),
            labelled("声母、甲乙和秘密的元音", "Clandestine vowel, initial and foo", id="open", labelled=False),
        ]
        self.corpus = corpus = make_corpus(pairs, reviewed=True)
        other = make_corpus(
            [labelled("别的声母", "Another initial", ("声母", "initial", "Pho"))], "other", reviewed=True
        )
        self.people = {role.name.lower(): make_user(role.name.lower(), corpus=corpus, role=role) for role in Role}
        self.people["neighbour"] = make_user("neighbour", corpus=other, role=Role.ADMINISTRATOR)
        self.people["idle"] = make_user("idle")
        self.people["superuser"] = superuser = make_user("superuser", superuser=True)
        self.author = author = make_user("author", corpus=corpus, role=Role.REVIEWER)
        self.lenient, self.strict = Client(), Client(enforce_csrf_checks=True)
        self.sessions = {"anonymous": {}}
        for name, user in {**self.people, "author": author}.items():
            (client := Client()).force_login(user)
            self.sessions[name] = {key: cookie.value for key, cookie in client.cookies.items()}

        curator, pair = self.people["curator"], Pair.objects.get(key="done")
        concept = Concept.objects.get(terms__text="initial")
        editing.set_state([concept.pk], "approved", curator)
        editing.cite(concept.pk, pair, curator)
        tokens.issue(curator, "script")
        evaluation = asdict(gate.evaluate(pairs, pairs, None, scarce=True, blind=False))
        version = ModelVersion.objects.create(verdict="first", evaluation=evaluation, files={"manifest.json": 2})
        self.model_file = model_files.stored_name(version.folder, "manifest.json")
        upload = uploads.receive([("book.tsv", io.BytesIO("秘密\tclandestine\n".encode()))], curator)
        self.things = {
            "corpus_id": corpus.pk,
            "document_id": pair.document_id,
            "pair_id": pair.pk,
            "import_id": Import.objects.get(corpus=corpus).pk,
            "job_id": preannotation.request(corpus, curator).pk,
            "concept_id": concept.pk,
            "change_id": ConceptChange.objects.earliest("pk").pk,
            "version_id": version.pk,
            "token_id": Token.objects.get().pk,
            "upload_id": upload.pk,
            "user_id": author.pk,
            "flag_id": saving.flag(author, pair, uuid.uuid4(), "秘密").pk,
            "decision_id": Batch.objects.create(id=uuid.uuid4(), corpus=corpus, author=author, action="accept").pk,
            "token": roles.invite(superuser, corpus, Role.VIEWER),
            "invitation_id": Invitation.objects.get().pk,
            "uidb64": accounts.password_reset_path(None, author).split("/")[2],
            **dict.fromkeys(["category_id", "code", "object_id"], "Pho"),
            "content_type_id": 1,
            "app_label": "termbank",
            **things_for(corpus, curator),
        }

    def path(self, route, pk="", **things):
        things = {**self.things, **things}
        if route.name.endswith("None") or route.name == "api-unknown":
            return "/" + re.sub(r"[(<].*", "Pho/", route.pattern.lstrip("^"))
        return reverse(route.name, kwargs={key: things[f"{pk}_id" if key == "pk" else key] for key in route.parameters})

    def ask(self, person, method, path, data=None, *, check_csrf=False):
        """Whatever the request changes in the database is rolled back."""
        if not default_storage.exists(self.model_file):  # pruning it cannot be rolled back
            default_storage.save(self.model_file, ContentFile(b'{"config": {"encoder": ""}}'))
        client = self.strict if check_csrf else self.lenient
        client.cookies = SimpleCookie(self.sessions[person])
        query = urlencode({key: str(value).format(**self.things) for key, value in (data or {}).items()})
        with undone():
            if method == "get":
                response = client.get(f"{path}?{query}")
            elif path.startswith("/api/") and not path.endswith("/imports/"):
                response = client.generic(method, path, "{}", "application/json")
            else:
                response = client.generic(method, f"{path}?{query}", query, "application/x-www-form-urlencoded")
            is_pack = "models.pack" in response.headers.get("Content-Disposition", "")  # 100 MB of public models
            content = next(iter(response)) if is_pack else response.getvalue()
            return Answer(response.status_code, response.headers, content.decode(errors="replace"))

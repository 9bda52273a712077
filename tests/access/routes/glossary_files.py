import io

from termbank.concepts import importing
from termbank.models.glossary_files import TermImport
from tests.access.rules import EDITOR, LOGGED_IN, page

ROUTES = {
    "terms-import": page(EDITOR),
    "terms-preview": page({"curator"}),  # the uploader
    "terms-undo": page(EDITOR),
    "terms-export": page(LOGGED_IN, data={"format": "tbx", "which": "all", "contexts": "on"}),
}


def things(corpus, curator):
    importing.store(io.BytesIO("zh,en\n韵律,prosody\n".encode()), curator, name="glossary.csv")
    return {"term_import_id": TermImport.objects.latest("pk").pk}

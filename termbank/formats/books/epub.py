"""EPUB 2 and 3."""

import io
import posixpath
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote

from django.utils.translation import gettext as _

from termbank.formats import archives, decoding, markup
from termbank.formats.books import html
from termbank.formats.books.blocks import Block
from termbank.formats.notes import Notes

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"  # also lists fonts that are merely scrambled


def read(file: IO[bytes], notes: Notes) -> Iterator[Block]:
    with archives.opened(file, (".xml", ".opf", ".xhtml", ".html", ".htm", ".css")) as archive:
        names = set(archive.namelist())
        package_path = markup.parse(archive.read(CONTAINER)).findall(".//{*}rootfile")[0].get("full-path", "")
        package = markup.parse(archive.read(package_path))

        def path_of(element: markup.Element) -> str:
            address = unquote(element.get("href", "").partition("#")[0])
            return posixpath.normpath(posixpath.join(posixpath.dirname(package_path), address))

        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = [items[name] for each in package.iter("{*}itemref") if (name := each.get("idref")) in items]
        locked = markup.parse(archive.read(_ENCRYPTION)).iter("{*}CipherReference") if _ENCRYPTION in names else ()
        if {unquote(each.get("URI", "")) for each in locked} & set(map(path_of, spine)):
            raise archives.encrypted()
        pages = {}
        for item in spine:
            path = path_of(item)
            if path not in names or "html" not in item.get("media-type", "html"):
                notes.add(_("Parts of the book that are missing or are not text"), path)
            elif path not in pages:
                pages[path] = html.parse(decoding.whole(io.BytesIO(archive.read(path))))
        sheets = {path_of(item) for item in items.values() if item.get("media-type") == "text/css"} & names
        css = "\n".join(archive.read(path).decode(errors="replace") for path in sorted(sheets))
    return html.read(pages, notes, css)

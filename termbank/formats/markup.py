"""Reading XML as a stream, with entities and the network off, and writing text into it."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import IO
from xml.sax import saxutils

from django.utils.translation import gettext as _
from lxml import etree
from lxml.etree import _Element as Element

from mcgnn.core.errors import InputError
from termbank.formats.limits import MAX_RECORD, record_too_large

__all__ = ["ILLEGAL", "Element", "attribute", "children", "elements", "escape", "language_of", "name_of", "text_of"]

ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML 1.0, even as references
MAX_DEPTH = 100

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def root_name(file: IO[bytes]) -> str:
    return next(name_of(element) for _event, element, _read in _events(file))


def parse(data: bytes) -> Element:
    """A part of an archive, whole. Its reader reports whatever goes wrong as damage."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser)
    _refuse_entities(root)
    return root


def elements(file: IO[bytes], names: Collection[str], emptying: str = "") -> Iterator[Element]:
    """Each outermost element with one of these local names, whole, with its ancestors' attributes and `sourceline`.

    An element is emptied when the next is asked for, so take what you need from it at once.
    The content of those named by `emptying`, such as an embedded file, never reaches the parser and may have any size.
    """
    wanted: Element | None = None
    depth = began = 0
    for event, element, read in _events(file, emptying):
        if event == "start":
            depth += 1
            if depth > MAX_DEPTH:
                raise InputError(_("the XML is nested too deeply"), line=element.sourceline)
            if wanted is None and name_of(element) in names:
                wanted, began = element, read
            elif wanted is not None and read - began > MAX_RECORD:
                raise record_too_large(wanted.sourceline)
            continue
        depth -= 1
        if element is wanted:
            for entity in element.iter(etree.Entity):
                cause = _("the entity %(name)s is not allowed; write the character itself") % {"name": entity.text}
                raise InputError(cause, line=element.sourceline)
            yield element
            wanted = None
        if wanted is None:
            element.clear()
            while element.getprevious() is not None and (parent := element.getparent()) is not None:
                del parent[0]


def name_of(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def children(element: Element, name: str) -> list[Element]:
    return list(element.iterchildren(f"{{*}}{name}"))


def language_of(element: Element) -> str:
    return element.get(LANGUAGE) or element.get("lang") or ""


def text_of(element: Element, without: Collection[str] = ()) -> str:
    """All text inside, except that of the elements named in `without`."""
    parts = [element.text or ""]
    for child in element:
        parts += ("" if name_of(child) in without else text_of(child, without), child.tail or "")
    return "".join(parts)


def escape(text: str) -> str:
    """Characters that XML cannot hold become U+FFFD; look for them with `ILLEGAL`, and tell the user."""
    return saxutils.escape(ILLEGAL.sub("\ufffd", text), {"\r": "&#13;"})


def attribute(text: str) -> str:
    """An attribute's value, with its quotation marks."""
    return saxutils.quoteattr(ILLEGAL.sub("\ufffd", text))


def _events(file: IO[bytes], emptying: str = "") -> Iterator[tuple[str, Element, int]]:
    """Each start and end, with the number of bytes read so far."""
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    read = last_event = 0
    try:
        for block in _blocks(file, emptying):
            parser.feed(block if read else block.lstrip(b" \t\r\n"))
            read += len(block)
            for event, element in parser.read_events():
                if not last_event:
                    _refuse_entities(element)
                last_event = read
                yield event, element, read
            if read - last_event > MAX_RECORD:
                raise record_too_large(None)
        parser.close()
        for event, element in parser.read_events():
            yield event, element, read
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise InputError(
                _("the XML is nested too deeply, or its entities expand too far"), line=error.lineno
            ) from None
        cause = _("the XML is not well formed or is cut short (%(cause)s)") % {"cause": error.msg}
        raise InputError(cause, line=error.lineno) from None


def _blocks(file: IO[bytes], emptying: str) -> Iterator[bytes]:
    """Of the content that is passed over only the line ends stay, so that lines keep their numbers."""
    file.seek(0)
    opening, closing = re.compile(rb"<%s\b[^<>]*(?<!/)>" % emptying.encode()), f"</{emptying}".encode()
    inside, held = False, b""
    for block in iter(partial(file.read, 1 << 15), b""):
        block, held = held + block, b""
        if emptying and (last := block.rfind(b"<", -200)) > block.rfind(b">"):
            block, held = block[:last], block[last:]  # a tag is never cut in two
        while block:
            if inside:
                content, found, rest = block.partition(closing)
                inside, block = not found, found + rest
                yield b"\n" * content.count(b"\n")
            else:
                tag = opening.search(block) if emptying else None
                inside, end = bool(tag), tag.end() if tag else len(block)
                yield block[:end]
                block = block[end:]
    yield held


def _refuse_entities(root: Element) -> None:
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(_("the file declares XML entities, which are not allowed"))

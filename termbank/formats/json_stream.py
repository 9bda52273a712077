"""The records of a JSON file, whether they stand one a line, indented, or in one array."""

import json
import re
from collections.abc import Generator
from typing import IO, Any, NoReturn

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from termbank.formats import decoding
from termbank.formats.limits import MAX_RECORD, record_too_large

BLOCK = 1 << 18

_GAP = re.compile(r"[\s,\ufeff]*")


def records(file: IO[bytes]) -> Generator[tuple[int, dict[str, Any]], None, None]:
    """Each object with the line on which it begins. Only one block of the file is in memory at a time."""
    decoder = json.JSONDecoder(parse_constant=_refuse_constant)
    with decoding.opened(file) as text:
        buffer, at, line, in_array = "", 0, 1, False
        while True:
            start = gap.end() if (gap := _GAP.match(buffer, at)) else at
            line += buffer.count("\n", at, start)
            if start == len(buffer):
                if not (buffer := text.read(BLOCK)):
                    break
                at = 0
            elif buffer[start] == ("]" if in_array else "["):
                at, in_array = start + 1, not in_array
            elif buffer[start] != "{":
                raise InputError(_("expected a JSON object, which begins with {"), line=line)
            else:
                try:
                    record, at = decoder.raw_decode(buffer, start)
                except json.JSONDecodeError as error:  # the record may only go on in the next block
                    buffer, at = _extended(buffer[start:], text, error, line), 0
                    continue
                except (RecursionError, ValueError):
                    cause = _("the JSON is nested too deeply or holds an enormous number")
                    raise InputError(cause, line=line) from None
                except InputError as error:
                    raise error.at(line=line) from None
                yield line, record
                line += buffer.count("\n", start, at)
        if in_array:
            raise InputError(_("the file is cut short: its closing ] is missing"), line=line)


def _extended(rest: str, text: IO[str], error: json.JSONDecodeError, line: int) -> str:
    at_the_end = len(error.doc) - error.pos < 16 or error.msg.startswith("Unterminated")
    if at_the_end and len(rest) >= MAX_RECORD:
        raise record_too_large(line)
    if at_the_end and (more := text.read(max(BLOCK, len(rest)))):
        return rest + more
    raise InputError(_("not valid JSON, or cut short (%(cause)s)") % {"cause": error.msg}, line=line)


def _refuse_constant(name: str) -> NoReturn:
    raise InputError(_("%(name)s is not valid JSON; write null") % {"name": name})

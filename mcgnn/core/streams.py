"""The standard streams of a command."""

import io
import sys


def write_utf8() -> None:
    """Redirected on Windows, they would take the system's code page, which has no Chinese or is GBK."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")

"""A large glossary's way in and out: its preview, its import, an export, the preview of that, and the undo.

    python -m benchmarks.terms.files [--concepts 50000] [--preview-only]

It works in a temporary home. Set DATABASE_URL to an empty database to measure PostgreSQL.
"""

import argparse
import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import django

from benchmarks.terms.speed import glossary_file


@contextmanager
def measured(name: str) -> Iterator[None]:
    from django.db import connection

    queries = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    began, processor = time.perf_counter(), time.process_time()
    with connection.execute_wrapper(count):
        yield
    seconds, used = time.perf_counter() - began, time.process_time() - processor
    print(f"{name}: {seconds:.1f} s, {used:.1f} s of processor time, {queries:,} queries", flush=True)


def measure(count: int, *, preview_only: bool) -> None:
    from termbank.concepts import exporting, importing
    from termbank.concepts.importing import undo
    from termbank.models.glossary_files import TermImport

    file = glossary_file(count)
    with measured("preview, all new"):
        print(importing.preview(file).lines()[0])
    if preview_only:
        return
    with measured("import"):
        importing.store(file, None)
    with measured("export as CSV"):
        exporting.write("csv", exported := io.BytesIO(), exporting.Selection(), None)
    with measured("preview of the export, all known"):
        print(importing.preview(exported).lines()[0])
    with measured("undo"):
        print(undo.undo(TermImport.objects.get(), None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--concepts", type=int, default=50_000)
    parser.add_argument("--preview-only", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMBANK_HOME=home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
        django.setup()
        from termbank.site.schema import prepare_database

        prepare_database()
        measure(arguments.concepts, preview_only=arguments.preview_only)


if __name__ == "__main__":
    main()

"""What SQLite and PostgreSQL must be asked for differently or in pieces."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction

_T = TypeVar("_T")

CHUNK = 200  # rows per write transaction: short enough that a reviewer's save hardly waits


def chunks(items: Iterable[_T], size: int = CHUNK) -> Iterator[list[_T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database as of one moment, and no writer waits for it. Write nothing inside."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Add rows given as the values of the named fields, several times as fast as `bulk_create`.

    No defaults are filled in and no ids come back.
    """
    link: Any = connections["default"]
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    special = [(index, field) for index, field in enumerate(fields) if not _is_plain(field)]
    prepared = [list(row) for row in rows]
    if not prepared:
        return
    for row in prepared:
        for index, field in special:
            row[index] = field.get_db_prep_save(row[index], link)
    quote = link.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
    with link.cursor() as cursor, link.wrap_database_errors:
        if link.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", prepared)
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in prepared:
                    copy.write_row(row)


def _is_plain(field: Any) -> bool:
    """Whether both drivers take its Python values as they are."""
    kinds = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.FloatField)
    return isinstance(field.target_field if field.is_relation else field, kinds)


def analyse() -> None:
    """Tell PostgreSQL's planner about many new rows now, and not at its next vacuum."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")

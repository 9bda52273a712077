"""Reading and writing many rows."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, connections, models

_T = TypeVar("_T")

CHUNK = 200  # rows per write transaction: short enough that a reviewer's save hardly waits
STATEMENT = 500  # rows that SQLite is given at once

_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))
# Both drivers take these fields' Python values as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.FloatField)


def chunks(items: Iterable[_T], size: int = CHUNK) -> Iterator[list[_T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


class Rows:
    """New rows of one table, stored several times as fast as by `bulk_create`.

    Each is the values of the named fields; `same` holds those that all share. No defaults are filled in and no ids
    come back. Making them takes no lock, so it can be done before the transaction that inserts them.
    """

    def __init__(
        self, model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any
    ) -> None:
        link = connections["default"]
        fields: list[Any] = [model._meta.get_field(name) for name in (*names, *same)]
        quote = link.ops.quote_name
        self._target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
        tail = [
            field.get_db_prep_save(same[name], link) for name, field in zip(same, fields[len(names) :], strict=True)
        ]
        self._rows = [[*row, *tail] for row in rows]
        for index, field in enumerate(fields[: len(names)]):
            if isinstance(field, models.JSONField):
                for row in self._rows:
                    row[index] = None if row[index] is None else _JSON.encode(row[index])
            elif not isinstance(field.target_field if field.is_relation else field, _PLAIN):
                for row in self._rows:
                    row[index] = field.get_db_prep_save(row[index], link)

    def insert(self) -> None:
        if not self._rows:
            return
        link: Any = connections["default"]
        with link.cursor() as cursor, link.wrap_database_errors:
            if link.vendor == "postgresql":
                with cursor.copy(f"COPY {self._target} FROM STDIN") as copy:
                    for row in self._rows:
                        copy.write_row(row)
                return
            # Many rows a statement, because FTS5 writes a segment of its index after each statement.
            width = len(self._rows[0])
            most = link.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // width
            for part in chunks(self._rows, min(most, STATEMENT)):
                places = ", ".join([f"({', '.join('?' * width)})"] * len(part))
                link.connection.execute(f"INSERT INTO {self._target} VALUES {places}", list(chain.from_iterable(part)))


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    Rows(model, names, rows).insert()


def next_ids(model: type[models.Model], count: int) -> list[int]:
    """Rising ids that no row has had, for rows that refer to each other. Insert those in the same transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
            cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
            return sorted(row[0] for row in cursor.fetchall())
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0] + 1  # nobody else can take it, as a transaction holds SQLite's one lock
        return list(range(first, first + count))


def expect_many_writes() -> None:
    """Let this connection keep SQLite's indexes in memory: 32 MB, against the 2 MB that suit a web thread."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size=-32000")


def analyse() -> None:
    """Tell PostgreSQL about many new rows now. Until its next vacuum, it would search them without its GIN indexes."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT gin_clean_pending_list(pg_class.oid) FROM pg_class JOIN pg_am ON pg_am.oid = relam"
                " WHERE amname = 'gin' AND relname LIKE 'termbank%' AND pg_table_is_visible(pg_class.oid)"
                " AND pg_has_role(relowner, 'USAGE')"
            )
            cursor.execute("ANALYZE")

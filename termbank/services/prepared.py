"""Queries that are built once and run many times.

Django takes ten times as long to build a small query as the database takes to answer it, and reviewing one pair needs
dozens. A function marked `@query` or `@statement` is written with the ORM as usual, but is called only once for each
shape of its arguments, with stand-ins for their values:

- A positional number, string, time or UUID, or a collection of one of these, is a value. Pass it only to the ORM.
- None, a boolean, an empty collection and every keyword argument are passed as they are, and decide the shape.

It must depend on nothing else, such as the clock.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import connections, models
from django.db.models import QuerySet, sql

_P = ParamSpec("_P")
_Row = TypeVar("_Row")

Statement = sql.Query

_SHAPES_KEPT = 128  # for each function
_LIST = "\0"  # marks where a collection's placeholders go
_FIELDS: dict[type, models.Field[Any, Any]] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    datetime: models.DateTimeField(),
    UUID: models.UUIDField(),
}


class _Shape(NamedTuple):
    kind: type
    many: bool


class _Slot(models.Expression):
    """Stands for the argument at `index`, first in the query and then among its parameters."""

    def __init__(self, index: int, shape: _Shape) -> None:
        super().__init__(output_field=_FIELDS[shape.kind])
        self.index, self.shape = index, shape

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return f"({_LIST})" if self.shape.many else "%s", [self]

    def get_group_by_cols(self) -> list[Any]:
        return []


class _Compiled:
    def __init__(self, built: Any) -> None:
        self.built = built
        self.compiler = getattr(built, "query", built).get_compiler("default")
        self.text, self.parameters = "", ()
        self._converters: Any = None
        with suppress(EmptyResultSet):
            self.text, self.parameters = self.compiler.as_sql()

    def converters_for(self, columns: Sequence[Any]) -> Any:
        if self._converters is None:
            self._converters = self.compiler.get_converters(columns)
        return self._converters

    def filled(self, arguments: Sequence[Any]) -> tuple[str, list[Any]]:
        link, text, values = connections["default"], self.text, []
        parameter: Any
        for parameter in self.parameters:
            if not isinstance(parameter, _Slot):
                values.append(parameter)
                continue
            given = arguments[parameter.index] if parameter.shape.many else [arguments[parameter.index]]
            if parameter.shape.kind is int:  # one that is too large for the database equals no row's
                values += (max(-(2**63), min(value, 2**63 - 1)) for value in given)
            elif parameter.shape.kind is str:
                values += given
            else:
                values += (parameter.output_field.get_db_prep_value(value, link) for value in given)
            if parameter.shape.many:
                text = text.replace(_LIST, ", ".join(["%s"] * len(given)), 1)
        return text, values


def _shape_of(value: Any) -> object:
    if value is None or isinstance(value, bool):
        return value
    if many := isinstance(value, Collection) and not isinstance(value, str):
        if not value:
            return ()
        value = next(iter(value))
    return _Shape(next(kind for kind in _FIELDS if isinstance(value, kind)), many)


def _compiler_of(build: Callable[..., Any]) -> Callable[[Sequence[Any], dict[str, Any]], _Compiled]:
    @lru_cache(_SHAPES_KEPT)
    def compiled(*shapes: object, **options: Any) -> _Compiled:
        slots = (_Slot(at, shape) if isinstance(shape, _Shape) else shape for at, shape in enumerate(shapes))
        return _Compiled(build(*slots, **options))

    return lambda arguments, options: compiled(*map(_shape_of, arguments), **options)


def query(build: Callable[_P, QuerySet[Any, _Row]]) -> Callable[_P, list[_Row]]:
    """The function returns a queryset, and its callers get the rows."""
    compiled_for = _compiler_of(build)

    @wraps(build)
    def run(*arguments: _P.args, **options: _P.kwargs) -> list[_Row]:
        compiled = compiled_for(arguments, options)
        if not compiled.text:
            return []
        compiler, rows = copy(compiled.compiler), compiled.built.all()
        compiler.connection = connections["default"]
        compiler.get_converters = compiled.converters_for
        compiler.as_sql = lambda: compiled.filled(arguments)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    return run


def statement(build: Callable[_P, Statement]) -> Callable[_P, None]:
    """The function returns an `update` or a `delete`."""
    compiled_for = _compiler_of(build)

    @wraps(build)
    def run(*arguments: _P.args, **options: _P.kwargs) -> None:
        if (compiled := compiled_for(arguments, options)).text:
            with connections["default"].cursor() as cursor:
                cursor.execute(*compiled.filled(arguments))

    return run


def update(rows: QuerySet[Any], **values: Any) -> Statement:
    """For rows that are chosen without a join."""
    changing: Any = rows.query.chain(sql.UpdateQuery)
    changing.add_update_values(values)
    return changing  # type: ignore[no-any-return]


def delete(rows: QuerySet[Any]) -> Statement:
    """For rows that nothing refers to: it does not cascade."""
    return rows.query.chain(sql.DeleteQuery)

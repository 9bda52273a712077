"""The API reference, drawn from the OpenAPI schema. It needs no script and no network."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator


@dataclass(frozen=True)
class Field:
    """`shape` names the entry under "Shapes" that describes its value, if there is one."""

    name: str
    kind: str
    shape: str
    required: bool
    description: str


@dataclass(frozen=True)
class Operation:
    group: str
    method: str
    path: str
    description: str
    takes: list[Field]
    returns: list[Field]


def page(request: HttpRequest) -> HttpResponse:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    operations = [
        _operation(path, method, operation)
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = {name: _properties(name, shape) for name, shape in schema["components"]["schemas"].items()}
    context = {"operations": sorted(operations, key=lambda operation: operation.group), "shapes": shapes}
    return render(request, "api/reference.html", context)


def _operation(path: str, method: str, operation: dict[str, Any]) -> Operation:
    takes = [_field(p["name"], {**p["schema"], **p}, p.get("required", False)) for p in operation.get("parameters", [])]
    takes += [_field(*content, True) for content in _contents(operation.get("requestBody", {}))[:1]]
    returns = [
        _field(status, shape)
        for status, response in operation["responses"].items()
        for _media, shape in _contents(response)[:1] or [("", {"type": "empty"})]
    ]
    return Operation(operation["tags"][0], method.upper(), path, operation.get("description", ""), takes, returns)


def _contents(message: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(media, content["schema"]) for media, content in message.get("content", {}).items()]


def _properties(name: str, shape: dict[str, Any]) -> list[Field]:
    required = shape.get("required", [])
    fields = [_field(key, value, key in required) for key, value in shape.get("properties", {}).items()]
    return fields or [_field(name, shape)]


def _field(name: str, schema: dict[str, Any], required: bool = False) -> Field:
    inner = schema.get("items", schema)
    inner = next(iter(inner.get("allOf") or inner.get("oneOf") or [inner]))
    shape = inner.get("$ref", "").rpartition("/")[2]
    kind = " | ".join(map(str, inner.get("enum", []))) or shape or inner.get("type", "JSON")
    kind += "[]" * ("items" in schema) + " | null" * schema.get("nullable", False)
    return Field(name, kind, shape, required, schema.get("description", ""))

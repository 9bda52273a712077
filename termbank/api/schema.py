"""The error responses in the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "details"],
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}, "details": {"nullable": True}},
        }
    },
}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = {"schema": {"$ref": "#/components/schemas/Error"}}
            operation["responses"]["4XX"] = {"description": "Refused", "content": {"application/json": error}}
        return operation


def add_error_shape(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = ERROR
    return result

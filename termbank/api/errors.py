"""The one shape of an API error: {"error": {"code", "message", "details"}}."""

from typing import Any

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from mcgnn.core.errors import UserError
from termbank.site.errors import reason_for


class Refusal(exceptions.APIException):
    """An error with its own status, code and details."""

    def __init__(self, status: int, code: str, message: str, details: Any = None) -> None:
        super().__init__(message, code)
        self.status_code = status
        self.details = details


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError | SuspiciousOperation):
        error = Refusal(400, "invalid", reason_for(error))
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError(_("the JSON is nested too deeply or holds an enormous number"))
    elif isinstance(error, exceptions.ValidationError):
        error = Refusal(400, "invalid", str(error.default_detail), error.detail)
    elif isinstance(error, Http404):
        error = exceptions.NotFound()
    elif isinstance(error, PermissionDenied):
        error = exceptions.PermissionDenied(str(error) or None)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        details = error.details if isinstance(error, Refusal) else None
        response.data = {"error": {"code": error.get_codes(), "message": str(error.detail), "details": details}}
    return response


class UnknownRoute(APIView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise exceptions.NotFound

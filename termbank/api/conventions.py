"""What all routes share: pagination, filtering by id and checking input."""

from functools import cache
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django_filters import Filter
from rest_framework.exceptions import NotFound
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

Shape = Serializer[Any]


class Pagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


class OpenEndedPagination(Pagination):
    """For a list so long that counting it would take longer than the page: `count` is null until the end is near.

    The view's queryset chooses the ids, and its `rows` fetches those of the page.
    """

    SHORT = 50  # a list no longer than this is always counted
    LAST_PAGE = 10**9

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        size = self.get_page_size(request) or self.page_size
        try:
            number = forms.IntegerField(min_value=1, max_value=self.LAST_PAGE).clean(
                request.query_params.get("page") or 1
            )
        except forms.ValidationError:
            raise NotFound(self.invalid_page_message) from None
        start, window = (number - 1) * size, max(size, self.SHORT) + 1
        ids = list(queryset.values_list("pk", flat=True)[start : start + window])
        if start and not ids:
            raise NotFound(self.invalid_page_message)
        self.request, self.counted = request, len(ids) < window
        self.page = Paginator(range(start + len(ids)), size).page(number)
        rows = {row.pk: row for row in view.rows(ids[:size])}
        return [rows[pk] for pk in ids[:size] if pk in rows]

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        if not self.counted:
            response.data["count"] = None
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        paged["properties"]["count"]["nullable"] = True
        return paged


class IdFilter(Filter):
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None, **options: Any) -> None:
        super().__init__(field_name, min_value=1, max_value=2**63 - 1, **options)


def valid(shape: type[Shape], data: Any) -> dict[str, Any]:
    """The checked values, or the answer is 400."""
    return dict(_made(shape).run_validation(data))


def shown(shape: type[Shape], value: Any) -> dict[str, Any]:
    return _made(shape).to_representation(value)


@cache
def _made(shape: type[Shape]) -> Shape:
    """Making a serializer takes longer than using it. These two keep no state in it."""
    return shape()

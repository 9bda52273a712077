"""What all routes share: pagination, filtering by id and checking input."""

from typing import Any

from django import forms
from django_filters import Filter
from rest_framework.pagination import PageNumberPagination
from rest_framework.serializers import Serializer

Shape = Serializer[Any]


class Pagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


class IdFilter(Filter):
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None, **options: Any) -> None:
        super().__init__(field_name, min_value=1, max_value=2**63 - 1, **options)


def valid(shape: type[Shape], data: Any) -> dict[str, Any]:
    """The checked values, or the answer is 400."""
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)

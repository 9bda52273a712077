"""The taxonomy in the Django admin."""

from django.contrib import admin
from django.http import HttpRequest

from termbank.models import Category

admin.site.site_header = admin.site.site_title = "Termbank"


@admin.register(Category)
class CategoryAdmin(admin.ModelAdmin[Category]):
    list_display = ["code", "name_zh", "name_en", "parent", "retired"]

    def get_readonly_fields(self, request: HttpRequest, obj: Category | None = None) -> list[str]:
        return ["code"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Category | None = None) -> bool:
        return False

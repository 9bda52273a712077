"""What a new database starts with."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps


@cache
def nine_categories() -> list[dict[str, Any]]:
    return list(json.loads((Path(__file__).parents[1] / "data" / "taxonomy.json").read_text(encoding="utf-8")))


def seed(apps: Apps = installed, **kwargs: Any) -> None:
    """Runs after each migration. Categories are never deleted, so a table with none is a new one."""
    category = apps.get_model("termbank", "Category")
    if not category.objects.exists():
        category.objects.bulk_create(
            category(position=position, **row) for position, row in enumerate(nine_categories(), 1)
        )

"""Who may use each route, by method. A new route needs a line in its subject's file under routes/."""

from importlib import import_module
from pathlib import Path

ROUTES = {
    name: rule
    for file in sorted((Path(__file__).parent / "routes").glob("*.py"))
    for name, rule in import_module(f"tests.access.routes.{file.stem}").ROUTES.items()
}

# Django's admin refuses some of its own routes to everyone. These, at least, a superuser must reach.
ADMIN_PAGES = {"admin:index", "admin:termbank_category_changelist", "admin:termbank_category_change"}

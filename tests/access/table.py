"""Who may use each route, by method. A new route needs a line in its subject's file under routes/."""

from importlib import import_module
from pathlib import Path

SUBJECTS = [
    import_module(f"tests.access.routes.{file.stem}")
    for file in sorted((Path(__file__).parent / "routes").glob("*.py"))
]
ROUTES = {name: rule for subject in SUBJECTS for name, rule in subject.ROUTES.items()}


def things_for(corpus, curator):
    """What the subjects' own route parameters name. A subject's file makes them in `things(corpus, curator)`."""
    makers = (subject.things for subject in SUBJECTS if hasattr(subject, "things"))
    return {name: value for make in makers for name, value in make(corpus, curator).items()}


# Django's admin refuses some of its own routes to everyone. These, at least, a superuser must reach.
ADMIN_PAGES = {"admin:index", "admin:termbank_category_changelist", "admin:termbank_category_change"}

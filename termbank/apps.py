from django.apps import AppConfig
from django.db.models.signals import post_migrate

from termbank.services.seeding import seed


class TermbankConfig(AppConfig):
    name = "termbank"

    def ready(self) -> None:
        post_migrate.connect(seed, sender=self)

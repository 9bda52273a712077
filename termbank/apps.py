from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string

from termbank import signals


class TermbankConfig(AppConfig):
    name = "termbank"

    def ready(self) -> None:
        post_migrate.connect(import_string("termbank.taxonomy.seeding.seed"), sender=self)
        post_migrate.connect(import_string("termbank.db.search.install"), sender=self)
        signals.tick.connect(import_string("termbank.jobs.follow_ups.request_finishing"))
        signals.tick.connect(import_string("termbank.files.uploads.sweep"))
        signals.tick.connect(import_string("termbank.corpus.importing.leftovers.request_clearing"))

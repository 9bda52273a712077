from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string

from termbank import signals
from termbank.services.seeding import seed


class TermbankConfig(AppConfig):
    name = "termbank"

    def ready(self) -> None:
        post_migrate.connect(seed, sender=self)
        post_migrate.connect(import_string("termbank.services.search.install"), sender=self)
        signals.revisions_agreed.connect(import_string("termbank.services.termbase.proposing.on_revisions_agreed"))
        signals.pairs_added.connect(import_string("termbank.services.termbase.proposing.on_pairs_added"))
        signals.pairs_removed.connect(import_string("termbank.services.termbase.proposing.on_pairs_removed"))
        signals.tick.connect(import_string("termbank.services.uploads.sweep"))

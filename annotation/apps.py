from django.apps import AppConfig
from django.utils.module_loading import import_string

from termbank import signals


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        signals.pairs_added.connect(import_string("annotation.suggesters.termbase.on_pairs_added"))
        signals.pairs_added.connect(import_string("annotation.suggesters.preannotation.suggest_for_new_pairs"))
        signals.tick.connect(import_string("annotation.training.retraining.start_if_due"))

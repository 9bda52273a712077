from django.apps import AppConfig
from django.utils.module_loading import import_string

from termbank import signals


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        for waiting in (signals.pairs_added, signals.pairs_reopened):
            waiting.connect(import_string("annotation.suggesters.termbase.on_pairs_added"))
            waiting.connect(import_string("annotation.suggesters.preannotation.suggest_for_new_pairs"))
        signals.corpus_changed.connect(import_string("annotation.suggesters.preannotation.request_ranking"))
        signals.import_confirmed.connect(import_string("annotation.terms.preparing.begin"))
        for news in (signals.job_ended, signals.tick):
            news.connect(import_string("annotation.terms.preparing.advance"))
        signals.tick.connect(import_string("annotation.training.retraining.start_if_due"))

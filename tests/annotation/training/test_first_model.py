"""An import in the browser that goes on to a real training, with the tiny encoder."""

from django.urls import reverse

from annotation.models.preparation import Preparation
from annotation.terms import ranking
from termbank import starter
from termbank.models import Job
from tests.support.corpora import run_jobs
from tests.support.files import upload


def test_one_consent_leads_to_a_list_that_the_first_model_has_improved(
    transactional_db, tiny, client, administrator, monkeypatch
):
    few = starter.pairs()[:16]
    monkeypatch.setattr(starter, "training_pairs", lambda: few)
    table = upload({"book.tsv": "".join(f"{pair.zh}\t{pair.en}\n" for pair in few)}, administrator)
    client.force_login(administrator)
    client.post(reverse("import-preview", args=[table.pk]), {"start": "", "corpus": "book", "improve": "train"})
    run_jobs()
    steps = ["import", "rank-terms", "retrain", "preannotate", "rank-terms"]
    assert list(Job.objects.order_by("pk").values_list("kind", "status")) == [(kind, "succeeded") for kind in steps]
    own = Preparation.objects.get(finished=True)
    assert ranking.rows(own.corpus).exclude(probability=None).exists()

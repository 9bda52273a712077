import uuid
from importlib import import_module

import pytest
from django.apps import apps

from annotation.models import Batch
from annotation.terms import batches, decisions
from termbank.concepts import glossary
from termbank.models import Candidate
from termbank.models.decisions import Decision
from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, plain_corpus, still_suggested, stored

VOWEL, STRESS, TONE = ("元音", "vowel", "Pho"), ("重音", "stress", "Pho"), ("声调", "tone", "Pho")
PAIR = ("元音带重音和声调。", "The vowel bears stress and tone.", VOWEL, STRESS, TONE)


@pytest.mark.django_db
def test_the_batches_of_a_released_database_become_decisions_on_their_term_pairs():
    rui = Person("rui", plain_corpus(*[PAIR] * 3))

    def batch(action, term, chosen):
        zh, en, category = term
        places = {
            each["pair"]: [[(span["side"], span["start"], span["end"]) for span in each["spans"]]]
            for each in rui.occurrences(zh, en)[chosen]
        }
        made = Batch(uuid.uuid4(), corpus=rui.corpus, author=rui.user, action=action, zh=zh, en=en, category=category)
        return batches.apply(made, places)

    accepted = batch("accept", VOWEL, slice(2))
    batch("reject", VOWEL, slice(2, 3))
    batch("reject", STRESS, slice(1))
    undone = batch("reject", TONE, slice(3))
    rui.save("p3", state="partly_reviewed")
    batches.undo(rui.user, undone)
    Batch.objects.update(left=0)

    import_module("annotation.migrations.0005_decisions_from_batches").record(apps, None)

    assert list(Decision.objects.order_by("pk").values_list("action", "zh")) == [("accept", "元音"), ("reject", "重音")]
    assert (Batch.objects.get(undone=True).left, glossary.of(rui.corpus.pk).count()) == (1, 1)
    make_corpus([labelled(*PAIR, id="later")], "other")
    assert still_suggested("later") == [VOWEL, TONE]
    assert not Candidate.objects.filter(zh_key="重音").exists()
    decisions.take_back(rui.user, rui.corpus.pk, accepted.id)
    assert (stored("p1"), glossary.of(rui.corpus.pk).count()) == ([], 0)

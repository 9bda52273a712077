import uuid

from django.db import migrations

from termbank.keys import term_key


def record(apps, schema_editor):
    def rows(name):
        return apps.get_model(name)._base_manager

    batches = rows("annotation.Batch").order_by("created")
    for batch in batches.filter(undone=True):
        restored = rows("termbank.Revision").filter(change_set=uuid.uuid5(batch.id, "undo")).count()
        batches.filter(pk=batch.pk).update(left=max(0, batch.pairs - restored))

    seen = set()
    for batch in batches.filter(undone=False, pairs__gt=0):
        zh, en = term_key("zh", batch.zh), term_key("en", batch.en)
        holders = rows("termbank.Concept").filter(merged_into=None).order_by("automatic", "pk")
        terms = [[side, key] for side, key in (("zh", zh), ("en", en)) if key]
        for side, key in terms:
            holders = holders.filter(terms__language=side, terms__key=key)
        concept, accepts = holders.first(), batch.action == "accept"
        corpus_id = batch.corpus_id if accepts else None
        # With a concept, a rejection was only of the occurrences left over. Without one, nothing accepted is left.
        if accepts != bool(concept) or (zh, en, corpus_id) in seen:
            continue
        seen.add((zh, en, corpus_id))
        if accepts:
            act = rows("termbank.Acceptance").create(concept=concept, corpus_id=corpus_id, terms=terms).act
        else:
            act = None
            rows("termbank.Candidate").filter(zh_key=zh, en_key=en).delete()
        kept = {name: getattr(batch, name) for name in ("corpus_id", "author_id", "action", "category", "created")}
        decision = rows("termbank.Decision").create(
            change_set=batch.id, zh=batch.zh.strip(), en=batch.en.strip(), act=act, **kept
        )
        kind = "accepted" if accepts else "rejected"
        rows("termbank.Verdict").create(decision=decision, corpus_id=corpus_id, kind=kind, zh_key=zh, en_key=en)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_batch_outcome"), ("termbank", "0012_no_refusals")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]

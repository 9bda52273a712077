from django.db import migrations

from termbank.db.bulk import chunks


def mark(apps, schema_editor):
    concepts = apps.get_model("termbank", "Concept").stored
    changes = apps.get_model("termbank", "ConceptChange").objects.order_by("pk")
    marked = set(concepts.filter(automatic=True).values_list("pk", flat=True))
    marked.update(concepts.filter(state="proposed", changes=None).values_list("pk", flat=True))
    seen, sources, split_off = set(), [], None
    for pk, action, state in changes.values_list("concept", "action", "record__state").iterator():
        if pk not in seen and state == "proposed":
            marked.add(pk)
        # A split records the new concept first, and then the one that it came from.
        if action == "split" and pk not in seen:
            split_off = pk
        elif action == "split" and split_off:
            sources.append((pk, split_off))
            split_off = None
        seen.add(pk)
    sources += concepts.exclude(merged_into=None).values_list("pk", "merged_into")
    while heirs := {heir for source, heir in sources if source in marked} - marked:
        marked |= heirs
    for chunk in chunks(marked):
        concepts.filter(pk__in=chunk).update(from_review=True)


class Migration(migrations.Migration):
    dependencies = [("termbank", "0005_acceptance")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]

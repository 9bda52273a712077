"""Which imports supplied a pair was not recorded. It can be told from their labels, and for a file imported twice."""

from collections import defaultdict

from django.db import migrations
from django.db.models import F


def record(apps, schema_editor):
    def rows(name):
        return apps.get_model("termbank", name)._base_manager.order_by("pk")

    imports = {each.pk: each for each in rows("Import").filter(complete=True) if "undone" not in each.report}
    by_change_set = {each.change_set: pk for pk, each in imports.items()}
    revisions = rows("Revision").filter(kind="import")
    suggestions = rows("Suggestion").filter(suggester="imported", pair__predecessors=None)

    later = defaultdict(set)  # for each pair, its imports after the first
    for pair, change_set in revisions.exclude(change_set=F("pair__origin__change_set")).values_list(
        "pair", "change_set"
    ):
        if change_set in by_change_set:
            later[pair].add(by_change_set[change_set])
    for pair, origin, version in suggestions.values_list("pair", "pair__origin", "version").iterator():
        if version.isdecimal() and int(version) != origin and int(version) in imports:
            later[pair].add(int(version))
    repeats, firsts = set(), {}
    for pk, each in imports.items():
        size = each.report.get("added", 0) + each.report.get("duplicates", 0)
        if each.report.get("added"):
            firsts[each.corpus_id, each.source, size] = pk
        elif first := firsts.get((each.corpus_id, each.source, size)):
            repeats.add(pk)
            for pair in rows("Pair").filter(origin=first, predecessors=None).values_list("pk", flat=True):
                later[pair].add(pk)

    pair_ids = sorted(later)
    for at in range(0, len(pair_ids), 500):
        some = pair_ids[at : at + 500]
        labels = defaultdict(lambda: {"state": "unreviewed", "decided": [], "proposed": []})
        for each in revisions.filter(pair__in=some):
            labels[each.pair_id, by_change_set.get(each.change_set)].update(state=each.state, decided=each.terms)
        for each in suggestions.filter(pair__in=some):
            labels[each.pair_id, each.version.isdecimal() and int(each.version)]["proposed"] = each.terms
        supplies = [
            apps.get_model("termbank", "PairSupply")(
                pair=pair,
                origin_id=origin,
                document=pair.document.name,
                position=pair.position,
                extra=pair.extra,
                labels=labels.get((pair.pk, origin))
                or (labels.get((pair.pk, pair.origin_id)) if origin in repeats else None),
            )
            for pair in rows("Pair").filter(pk__in=some).select_related("document")
            for origin in sorted({pair.origin_id, *later[pair.pk]} & imports.keys())
        ]
        rows("PairSupply").bulk_create(supplies)


class Migration(migrations.Migration):
    dependencies = [("termbank", "0013_pair_supplies")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]

"""The time that a pair took moves to its revision. Efforts name no pair, but were written in the revisions' order."""

from django.db import migrations


def move(apps, schema_editor):
    effort, revision = apps.get_model("annotation", "Effort"), apps.get_model("termbank", "Revision")
    for corpus, user in set(effort.objects.values_list("corpus", "user")):
        times = effort.objects.filter(corpus=corpus, user=user).order_by("pk").values_list("seconds", flat=True)
        finishing = (
            revision.objects.filter(
                pair__corpus=corpus, author=user, state="reviewed", kind__in=["review", "settlement"]
            )
            .exclude(standing="conflict")
            .exclude(base__state="reviewed")
        )
        ids = finishing.order_by("pk").values_list("pk", flat=True)
        timed = [revision(pk=pk, seconds=seconds) for pk, seconds in zip(ids, times, strict=False)]
        revision.objects.bulk_update(timed, ["seconds"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_claims_and_tallies"), ("termbank", "0015_revision_seconds")]

    operations = [migrations.RunPython(move, migrations.RunPython.noop)]

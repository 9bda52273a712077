"""Claims belong to a tab, and tallies to a pair. Claims last ten minutes, so the present ones are simply dropped."""

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_decisions_from_batches")]

    operations = [
        migrations.DeleteModel("Claim"),
        migrations.CreateModel(
            "Claim",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pair", models.ForeignKey("termbank.pair", models.CASCADE, related_name="claims", db_index=False)),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)),
                (
                    "tab",
                    models.CharField(
                        max_length=36, blank=True, help_text="Each of a person's pages has its own claims."
                    ),
                ),
                ("shared", models.BooleanField(default=False, help_text="The pair is labelled twice.")),
                ("expires", models.DateTimeField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("pair", "user", "tab"), name="one_claim_per_tab")]},
        ),
        migrations.AddField(
            "tally", "pair", models.ForeignKey("termbank.pair", models.CASCADE, null=True, related_name="+")
        ),
        migrations.AddField(
            "tally",
            "terms",
            models.JSONField(default=list, help_text="The suggested spans, to count them again after the next save."),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("termbank", "0001_initial"), ("annotation", "0001_initial")]

    operations = [
        migrations.RenameModel("Batch", "Import"),
        migrations.RenameField("document", "batch", "origin"),
        migrations.RenameField("pair", "batch", "origin"),
        migrations.AlterField("import", "corpus", models.ForeignKey("termbank.corpus", models.CASCADE, related_name="imports")),
        migrations.RenameField("job", "handler", "kind"),
        migrations.AlterField("job", "kind", models.CharField(max_length=200, help_text="The name of its `Kind`.")),
        migrations.AlterField("term", "lead", models.CharField(max_length=255, help_text="How its key begins.")),
        migrations.AddField(
            "pair",
            "aside",
            models.BooleanField(
                default=False, db_default=False, help_text="Not prose: a glossed example, a formula, code or a reference."
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial"), ("termbank", "0002_names")]

    operations = [
        migrations.RenameModel("Decision", "Batch"),
        migrations.RenameField("tally", "decision", "batch"),
        migrations.AlterField("modelversion", "evaluation", models.JSONField(default=dict, help_text="The gate's `Evaluation`.")),
    ]

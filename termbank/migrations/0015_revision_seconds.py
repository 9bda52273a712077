from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("termbank", "0014_known_supplies")]

    operations = [
        migrations.AddField(
            "revision",
            "seconds",
            models.FloatField(null=True, help_text="How long its author had the pair open, if they finished it."),
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0009_preparations"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelversion",
            name="last_decision",
            field=models.BigIntegerField(db_default=0, default=0, help_text="And the newest decision on a term."),
        ),
        migrations.AlterField(
            model_name="schedule",
            name="minimum",
            field=models.PositiveIntegerField(
                default=100, verbose_name="Only after this many new reviews and decisions"
            ),
        ),
    ]

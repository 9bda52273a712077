from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_rankings"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="left",
            field=models.PositiveIntegerField(
                default=0, help_text="In how many pairs it still stands, once it is undone."
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="unticked",
            field=models.JSONField(default=list, help_text="[pair, side, start, end] of each place that was left out."),
        ),
    ]

from django.db import migrations, models


def step():
    return models.ForeignKey("termbank.job", models.SET_NULL, null=True, related_name="+")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_no_efforts"), ("termbank", "0017_check")]

    operations = [
        migrations.CreateModel(
            name="Preparation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corpus",
                    models.ForeignKey(
                        "termbank.corpus", models.CASCADE, null=True, related_name="+", help_text="None until it exists."
                    ),
                ),
                (
                    "way",
                    models.CharField(
                        blank=True,
                        choices=[("train", "Train"), ("words", "Words")],
                        help_text="What the person agreed to.",
                        max_length=8,
                    ),
                ),
                ("importing", models.OneToOneField("termbank.job", models.CASCADE, related_name="+")),
                ("listing", step()),
                ("training", step()),
                ("reading", step()),
                ("relisting", step()),
                ("cancelled", models.BooleanField(default=False)),
                ("finished", models.BooleanField(default=False)),
            ],
        ),
    ]

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_seconds_to_revisions")]

    operations = [migrations.DeleteModel("Effort")]

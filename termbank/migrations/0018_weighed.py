from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('termbank', '0017_check'),
    ]

    operations = [
        migrations.AddField(
            model_name='suggestion',
            name='weighed',
            field=models.JSONField(default=list, help_text='The side, start and end of each known term that it judged.'),
        ),
    ]

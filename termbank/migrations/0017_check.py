import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('termbank', '0016_readings'),
    ]

    operations = [
        migrations.CreateModel(
            name='Check',
            fields=[
                ('corpus', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='termbank.corpus')),
                ('stated', models.CharField(blank=True, choices=[('en', 'English into Chinese'), ('zh', 'Chinese into English'), ('both', 'Both ways')], help_text='Empty until someone says.', max_length=4)),
                ('original', models.CharField(blank=True, choices=[('en', 'English into Chinese'), ('zh', 'Chinese into English'), ('both', 'Both ways')], help_text='What the last run went by.', max_length=4)),
                ('basis', models.BigIntegerField(help_text='A sum over the pairs and terms that the renderings are of.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Rendering',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(choices=[('zh', 'Chinese'), ('en', 'English')], help_text="The translation's.", max_length=2)),
                ('term', models.TextField(help_text='In the original.')),
                ('text', models.TextField(blank=True, help_text='Empty for the places where no rendering was found.')),
                ('key', models.CharField(blank=True, max_length=255)),
                ('places', models.JSONField(help_text="Each is a pair's id, and the start and end of the term and of the rendering.")),
                ('count', models.PositiveIntegerField()),
                ('worth', models.FloatField(help_text='Below 0 it is doubtful. Null if the glossary allows it.', null=True)),
                ('concept', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.concept')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(blank=True, choices=[('replace', 'Replace'), ('adopt', 'Adopt'), ('allow', 'Allow'), ('dismiss', 'Dismiss')], max_length=8)),
                ('comment', models.TextField(blank=True)),
                ('changes', models.JSONField(default=list, help_text='The text, old status and new status of each term it changed.')),
                ('changed', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('displaced', models.ForeignKey(help_text='The one that it was adopted instead of.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='termbank.rendering')),
                ('rendering', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='ruling', to='termbank.rendering')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddIndex(
            model_name='rendering',
            index=models.Index(fields=['corpus', '-worth'], name='termbank_re_corpus__41f104_idx'),
        ),
    ]

import datetime
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('termbank', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='BlindPolicy',
            fields=[
                ('corpus', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='termbank.corpus')),
                ('scope', models.CharField(choices=[('none', 'No pairs'), ('evaluation', 'Evaluation pairs (dev and test, a fifth of the corpus)'), ('all', 'All pairs')], default='none', max_length=16, verbose_name='Review without suggestions')),
                ('double_share', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='Percentage of pairs that two people label independently')),
            ],
        ),
        migrations.CreateModel(
            name='Schedule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('frequency', models.CharField(choices=[('never', 'Never'), ('hourly', 'Every hour'), ('daily', 'Every day'), ('weekly', 'Every week')], default='never', max_length=8, verbose_name='Retrain')),
                ('weekday', models.PositiveSmallIntegerField(default=5, verbose_name='Day, if weekly')),
                ('at', models.TimeField(default=datetime.time(2, 0), verbose_name='Time')),
                ('minimum', models.PositiveIntegerField(default=100, verbose_name='Only after this many newly reviewed pairs')),
                ('next_run', models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Claim',
            fields=[
                ('pair', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='claim', serialize=False, to='termbank.pair')),
                ('expires', models.DateTimeField()),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('action', models.CharField(choices=[('accept', 'accepted'), ('reject', 'rejected')], max_length=8)),
                ('zh', models.TextField(blank=True)),
                ('en', models.TextField(blank=True)),
                ('category', models.CharField(blank=True, max_length=32)),
                ('pairs', models.PositiveIntegerField(default=0, help_text='How many pairs it changed.')),
                ('undone', models.BooleanField(default=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Effort',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField(default=django.utils.timezone.localdate)),
                ('seconds', models.FloatField(null=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Flag',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('comment', models.TextField(blank=True)),
                ('resolved', models.BooleanField(default=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='termbank.pair')),
            ],
        ),
        migrations.CreateModel(
            name='SuggestionChunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pair_ids', models.JSONField()),
                ('claimed_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.job')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=32)),
                ('version', models.CharField(blank=True, max_length=64)),
                ('accepted', models.PositiveIntegerField(default=0)),
                ('changed', models.PositiveIntegerField(default=0)),
                ('rejected', models.PositiveIntegerField(default=0)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('decision', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.decision')),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.UUIDField(default=uuid.uuid4, help_text='Names its folder in the storage.', unique=True)),
                ('files', models.JSONField(default=dict, help_text='Size by relative path; empty once pruned.')),
                ('live', models.BooleanField(default=False)),
                ('has_been_live', models.BooleanField(default=False)),
                ('uploaded', models.BooleanField(default=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('fingerprint', models.CharField(blank=True, help_text='Of its data and configuration.', max_length=64)),
                ('last_revision', models.BigIntegerField(default=0, help_text='The newest revision when its data was taken.')),
                ('data', models.JSONField(default=dict, help_text='How many pairs and glossary entries it had.')),
                ('config', models.JSONField(default=dict)),
                ('training', models.JSONField(default=dict, help_text='The training report: device and learning curve.')),
                ('verdict', models.CharField(choices=[('first', 'First'), ('better', 'Better'), ('not_worse', 'Not Worse'), ('untested', 'Untested'), ('not_better', 'Not Better'), ('worse', 'Worse'), ('collapse', 'Collapse')], max_length=16)),
                ('evaluation', models.JSONField(default=dict, help_text='`annotation.services.gate.Evaluation`.')),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='termbank.job')),
                ('rival', models.ForeignKey(help_text='Then live.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotation.modelversion')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('live', True)), fields=('live',), name='one_live_model')],
            },
        ),
        migrations.CreateModel(
            name='Opinion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('complete', models.BooleanField(default=False, help_text='The pair has a second opinion.')),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pair', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='opinions', to='termbank.pair')),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.revision')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('pair', 'author'), name='one_opinion_per_author')],
            },
        ),
    ]

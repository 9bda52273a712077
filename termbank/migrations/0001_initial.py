import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import termbank.models.termbase
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='ChangedTerm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(choices=[('zh', 'Chinese'), ('en', 'English')], max_length=2)),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255, unique=True)),
                ('is_demo', models.BooleanField(default=False, help_text='Made from the model-written starter pairs.')),
                ('ready', models.BooleanField(default=True, help_text='False until the import that made it is complete.')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'ordering': ['name'],
            },
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Termbase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('use_starter', models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name='Tick',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('last', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, unique=True)),
                ('queues', models.JSONField(default=list)),
                ('seen', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=64)),
                ('subject', models.TextField()),
                ('details', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Category',
            fields=[
                ('code', models.CharField(max_length=32, primary_key=True, serialize=False, validators=[django.core.validators.RegexValidator('^[A-Za-z][A-Za-z0-9_]*\\Z', 'Use a letter, then letters, digits or _.')], verbose_name='code')),
                ('name_zh', models.CharField(max_length=100, verbose_name='Chinese name')),
                ('name_en', models.CharField(max_length=100, verbose_name='English name')),
                ('definition_zh', models.TextField(blank=True, verbose_name='Chinese definition')),
                ('definition_en', models.TextField(blank=True, verbose_name='English definition')),
                ('examples_zh', models.CharField(blank=True, max_length=300, verbose_name='Chinese examples')),
                ('examples_en', models.CharField(blank=True, max_length=300, verbose_name='English examples')),
                ('colour', models.CharField(default='#7a869a', max_length=7, validators=[django.core.validators.RegexValidator('^#[0-9a-fA-F]{6}\\Z', 'Write a colour as #rrggbb.')], verbose_name='colour')),
                ('position', models.PositiveIntegerField(default=100, verbose_name='position')),
                ('retired', models.BooleanField(default=False, verbose_name='retired')),
                ('merged_into', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='termbank.category')),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='children', to='termbank.category', verbose_name='parent')),
            ],
            options={
                'verbose_name': 'category',
                'verbose_name_plural': 'categories',
                'ordering': ['position', 'code'],
            },
        ),
        migrations.CreateModel(
            name='Classification',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('category', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='termbank.category')),
            ],
        ),
        migrations.CreateModel(
            name='Concept',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=termbank.models.termbase.new_uid, help_text='The id in files.', max_length=255, unique=True)),
                ('state', models.CharField(choices=[('proposed', 'proposed'), ('approved', 'approved'), ('obsolete', 'obsolete')], default='proposed', max_length=16)),
                ('automatic', models.BooleanField(default=False, help_text='Proposed by a link and untouched by editors, so it follows its evidence.')),
                ('definitions', models.JSONField(default=list, help_text='Each has a language, a text and a source.')),
                ('contexts', models.JSONField(default=list, help_text='Sentences that came in a file, shaped as definitions are.')),
                ('cited', models.JSONField(default=list, help_text='[corpus id, pair key] of each occurrence cited as context.')),
                ('note', models.TextField(blank=True)),
                ('source', models.TextField(blank=True)),
                ('everyday', models.BooleanField(default=False, help_text='Its terms also have an ordinary sense.')),
                ('sort_key', models.CharField(help_text='From the pinyin of its first Chinese term.', max_length=255)),
                ('search_text', models.TextField(default='')),
                ('version', models.PositiveIntegerField(default=1, help_text='Counts edits, so that a stale form is noticed.')),
                ('categories', models.ManyToManyField(related_name='+', through='termbank.Classification', to='termbank.category')),
                ('merged_into', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='termbank.concept')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name='classification',
            name='concept',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='classifications', to='termbank.concept'),
        ),
        migrations.CreateModel(
            name='ConceptChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('origin', 'first version'), ('create', 'created'), ('edit', 'edited'), ('state', 'state changed'), ('cite', 'contexts changed'), ('import', 'import'), ('merge', 'merge'), ('split', 'split'), ('restore', 'restored')], max_length=16)),
                ('record', models.JSONField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('concept', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='termbank.concept')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ConceptComment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('concept', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='termbank.concept')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.TextField(help_text='The names of the files.')),
                ('change_set', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('complete', models.BooleanField(default=False)),
                ('report', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='termbank.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('batch', models.ForeignKey(help_text='The import that made it.', on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='termbank.batch')),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
            ],
            options={
                'ordering': ['id'],
            },
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(help_text="Of the link's secret, which is not stored.", max_length=64, unique=True)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'viewer'), (2, 'reviewer'), (3, 'curator'), (4, 'administrator')])),
                ('note', models.CharField(blank=True, help_text='Who it is meant for.', max_length=100)),
                ('expires', models.DateTimeField()),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('inviter', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('handler', models.CharField(help_text='Dotted path of the function that does the work.', max_length=200)),
                ('title', models.CharField(help_text='In English; translated when shown.', max_length=100)),
                ('queue', models.CharField(max_length=16)),
                ('arguments', models.JSONField(default=dict)),
                ('lock', models.CharField(blank=True, help_text='Jobs with the same lock never run together.', max_length=300)),
                ('language', models.CharField(default='en', help_text='Its messages are written in this one.', max_length=16)),
                ('status', models.CharField(choices=[('queued', 'waiting'), ('running', 'running'), ('succeeded', 'finished'), ('failed', 'failed'), ('cancelled', 'cancelled')], db_index=True, default='queued', max_length=16)),
                ('lease', models.UUIDField(help_text='Names the run that may write this row.', null=True)),
                ('lease_until', models.DateTimeField(null=True)),
                ('crashes', models.PositiveSmallIntegerField(default=0)),
                ('cancel_requested', models.BooleanField(default=False)),
                ('stage', models.CharField(blank=True, max_length=200)),
                ('done', models.BigIntegerField(default=0)),
                ('total', models.BigIntegerField(default=0)),
                ('seconds_left', models.FloatField(null=True)),
                ('log', models.TextField(blank=True)),
                ('message', models.TextField(blank=True, help_text='The outcome, or the reason for failure.')),
                ('result', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('started', models.DateTimeField(null=True)),
                ('finished', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='termbank.corpus')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'viewer'), (2, 'reviewer'), (3, 'curator'), (4, 'administrator')])),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='termbank.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='The id that files know it by.', max_length=255)),
                ('position', models.BigIntegerField(help_text='Order in the corpus, with gaps for successors.')),
                ('zh', models.TextField()),
                ('en', models.TextField()),
                ('digest', models.CharField(help_text='Of both texts, to find duplicates.', max_length=32)),
                ('search_text', models.TextField()),
                ('extra', models.JSONField(default=dict, help_text='Other keys of the imported record, for the export.')),
                ('split', models.CharField(choices=[('train', 'train'), ('dev', 'dev'), ('test', 'test')], max_length=5)),
                ('superseded', models.BooleanField(default=False)),
                ('alignment_score', models.FloatField(help_text='From 0 to 1, if the aligner made it and nobody checked.', null=True)),
                ('state', models.CharField(choices=[('unreviewed', 'unreviewed'), ('partly_reviewed', 'partly reviewed'), ('reviewed', 'reviewed')], default='unreviewed', max_length=16)),
                ('certainty', models.FloatField(help_text='The lowest confidence among the open suggestions.', null=True)),
                ('novelty', models.PositiveIntegerField(db_default=0, default=0, help_text='At most this many suggested term pairs are confirmed nowhere yet.')),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='termbank.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='termbank.document')),
                ('predecessors', models.ManyToManyField(related_name='successors', to='termbank.pair')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('align_id', models.PositiveIntegerField()),
                ('zh_text', models.TextField()),
                ('en_text', models.TextField()),
                ('zh_key', models.CharField(max_length=255)),
                ('en_key', models.CharField(max_length=255)),
                ('category', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='termbank.category')),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='links', to='termbank.pair')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('zh_text', models.TextField()),
                ('en_text', models.TextField()),
                ('zh_key', models.CharField(max_length=255)),
                ('en_key', models.CharField(max_length=255)),
                ('category', models.CharField(blank=True, max_length=32)),
                ('source', models.CharField(max_length=32)),
                ('confidence', models.FloatField(null=True)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='termbank.pair')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Refusal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('side', models.CharField(choices=[('zh', 'Chinese'), ('en', 'English')], max_length=2)),
                ('key', models.CharField(max_length=255)),
                ('lead', models.CharField(max_length=255)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.pair')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Relation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('broader', models.BooleanField()),
                ('concept', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.concept')),
                ('target', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.concept')),
            ],
        ),
        migrations.CreateModel(
            name='Repair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=16)),
                ('before', models.JSONField(help_text='Ids of pairs.')),
                ('after', models.JSONField(help_text='Ids of pairs.')),
                ('undone', models.BooleanField(default=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='termbank.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('review', 'review'), ('import', 'import'), ('bulk', 'bulk decision'), ('undo', 'undo'), ('repair', 'text repair'), ('settlement', 'settlement')], max_length=16)),
                ('standing', models.CharField(choices=[('agreed', 'agreed'), ('opinion', 'independent opinion'), ('conflict', 'conflict')], max_length=16)),
                ('blind', models.BooleanField(default=False, help_text='Made without sight of suggestions.')),
                ('state', models.CharField(choices=[('unreviewed', 'unreviewed'), ('partly_reviewed', 'partly reviewed'), ('reviewed', 'reviewed')], max_length=16)),
                ('terms', models.JSONField(default=list, help_text='Spans, as in jsonl.')),
                ('rejected', models.JSONField(default=list, help_text='[side, start, end] of each suggestion turned down.')),
                ('change_set', models.UUIDField(help_text='Shared by the revisions of one action.')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to=settings.AUTH_USER_MODEL)),
                ('base', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='termbank.revision')),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='termbank.pair')),
            ],
        ),
        migrations.AddField(
            model_name='pair',
            name='revision',
            field=models.ForeignKey(help_text='The agreed annotation.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='termbank.revision'),
        ),
        migrations.CreateModel(
            name='Span',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('side', models.CharField(choices=[('zh', 'zh'), ('en', 'en')], max_length=2)),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('key', models.CharField(max_length=255)),
                ('align_id', models.PositiveIntegerField(null=True)),
                ('no_equivalent', models.BooleanField(default=False)),
                ('category', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='termbank.category')),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='spans', to='termbank.pair')),
            ],
            managers=[
                ('stored', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('suggester', models.CharField(max_length=32)),
                ('version', models.CharField(blank=True, help_text='Of the model or glossary that made it.', max_length=64)),
                ('terms', models.JSONField(default=list, help_text='Spans, as in jsonl.')),
                ('alignment', models.JSONField(default=list, help_text='Rows of `mcgnn.core.alignment.Alignment`.')),
                ('pair', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='termbank.pair')),
            ],
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(choices=[('zh', 'Chinese'), ('en', 'English')], max_length=2)),
                ('text', models.TextField()),
                ('status', models.CharField(choices=[('preferred', 'preferred'), ('admitted', 'admitted'), ('deprecated', 'deprecated')], max_length=16)),
                ('part_of_speech', models.CharField(blank=True, max_length=255)),
                ('pinyin', models.TextField(blank=True)),
                ('traditional', models.TextField(blank=True)),
                ('source', models.TextField(blank=True)),
                ('note', models.TextField(blank=True)),
                ('uid', models.CharField(blank=True, help_text='The id that a file gave it.', max_length=255)),
                ('key', models.CharField(db_index=True, max_length=255)),
                ('lead', models.CharField(help_text='See `termbank.folding.lead_of`.', max_length=255)),
                ('concept', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='terms', to='termbank.concept')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('used', models.DateField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('files', models.JSONField(default=list, help_text='The name and the storage path of each.')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddIndex(
            model_name='concept',
            index=models.Index(fields=['sort_key'], name='termbank_co_sort_ke_1ca015_idx'),
        ),
        migrations.AddIndex(
            model_name='concept',
            index=models.Index(fields=['state', 'sort_key'], name='termbank_co_state_7c8554_idx'),
        ),
        migrations.AddConstraint(
            model_name='classification',
            constraint=models.UniqueConstraint(fields=('concept', 'category'), name='one_row_per_category'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('corpus', 'name'), name='one_document_per_name'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'running'), models.Q(('lock', ''), _negated=True)), fields=('lock',), name='one_job_per_lock'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('user', 'corpus'), name='one_role_per_corpus'),
        ),
        migrations.AddIndex(
            model_name='link',
            index=models.Index(fields=['zh_key', 'en_key'], name='termbank_li_zh_key_a380cd_idx'),
        ),
        migrations.AddIndex(
            model_name='link',
            index=models.Index(fields=['en_key'], name='termbank_li_en_key_8848e7_idx'),
        ),
        migrations.AddIndex(
            model_name='candidate',
            index=models.Index(fields=['zh_key', 'en_key'], name='termbank_ca_zh_key_36abce_idx'),
        ),
        migrations.AddIndex(
            model_name='refusal',
            index=models.Index(fields=['lead'], name='termbank_re_lead_a7fc2a_idx'),
        ),
        migrations.AddConstraint(
            model_name='relation',
            constraint=models.UniqueConstraint(fields=('concept', 'target'), name='one_relation_per_couple'),
        ),
        migrations.AddConstraint(
            model_name='relation',
            constraint=models.CheckConstraint(condition=models.Q(('concept', models.F('target')), _negated=True), name='relation_joins_two_concepts'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('change_set', 'pair'), name='one_revision_per_change'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(fields=['corpus', 'position'], name='termbank_pa_corpus__eeacc1_idx'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(fields=['corpus', 'state', 'position'], name='termbank_pa_corpus__d07468_idx'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(condition=models.Q(('state', 'reviewed'), _negated=True), fields=['corpus', 'position'], name='queue_in_order'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(condition=models.Q(('state', 'reviewed'), _negated=True), fields=['corpus', 'certainty', 'position'], name='queue_by_certainty'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(condition=models.Q(('state', 'reviewed'), _negated=True), fields=['corpus', '-novelty', 'position'], name='queue_by_novelty'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(fields=['key'], name='termbank_pa_key_2a91b0_idx'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(fields=['digest'], name='termbank_pa_digest_956837_idx'),
        ),
        migrations.AddConstraint(
            model_name='pair',
            constraint=models.UniqueConstraint(condition=models.Q(('superseded', False)), fields=('corpus', 'key'), name='one_pair_per_key'),
        ),
        migrations.AddIndex(
            model_name='span',
            index=models.Index(fields=['key'], name='termbank_sp_key_45c2b4_idx'),
        ),
        migrations.AddConstraint(
            model_name='span',
            constraint=models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='span_is_not_empty'),
        ),
        migrations.AddConstraint(
            model_name='suggestion',
            constraint=models.UniqueConstraint(fields=('pair', 'suggester'), name='one_suggestion_per_suggester'),
        ),
        migrations.AddIndex(
            model_name='term',
            index=models.Index(fields=['lead'], name='termbank_te_lead_6c0450_idx'),
        ),
        migrations.AddConstraint(
            model_name='term',
            constraint=models.UniqueConstraint(fields=('concept', 'language', 'text'), name='one_row_per_term'),
        ),
    ]

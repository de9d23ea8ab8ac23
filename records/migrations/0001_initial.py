import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import records.files
import records.languages
import records.organisations.models
from records.migrating import CreateTables


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        CreateTables(
            [
                migrations.CreateModel(
                    name="Member",
                    fields=[
                        ("password", models.CharField(max_length=128, verbose_name="password")),
                        (
                            "last_login",
                            models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                        ),
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "email",
                            models.EmailField(
                                max_length=254, unique=True, verbose_name="e-mail address"
                            ),
                        ),
                        ("name", models.CharField(max_length=120)),
                        ("job_title", models.CharField(blank=True, max_length=120)),
                        ("roles", models.JSONField(default=list)),
                        ("is_active", models.BooleanField(default=True)),
                        ("session_epoch", models.PositiveIntegerField(default=0, editable=False)),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="ConsentText",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "purpose",
                            models.CharField(
                                choices=[
                                    ("screening", "Screening"),
                                    ("calibration", "Use in calibration"),
                                    ("eye_tracking", "Eye tracking"),
                                    ("sharing", "Sharing with the school or disability office"),
                                    ("research", "Research export"),
                                ],
                                max_length=20,
                            ),
                        ),
                        (
                            "language",
                            models.CharField(
                                choices=[("en", "English"), ("es", "Spanish")],
                                default="en",
                                max_length=8,
                            ),
                        ),
                        ("version", models.PositiveIntegerField()),
                        ("text", models.TextField()),
                    ],
                ),
                migrations.CreateModel(
                    name="Erasure",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("people", models.PositiveIntegerField()),
                        ("files", models.JSONField(default=list)),
                        ("finished_at", models.DateTimeField(null=True)),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Examinee",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "setting",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("primary", "Primary school"),
                                    ("secondary", "Secondary school"),
                                    ("university", "University or college"),
                                    ("work", "Work"),
                                ],
                                help_text="It chooses the advice in reports, and never changes a score. If it is empty, advice goes by age.",
                                max_length=10,
                                verbose_name="where they study or work",
                            ),
                        ),
                        (
                            "sex",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("female", "Female"),
                                    ("male", "Male"),
                                    ("other", "Other"),
                                ],
                                help_text="Used only to check that scores are fair. It never changes a score.",
                                max_length=6,
                            ),
                        ),
                        (
                            "first_language",
                            models.CharField(
                                blank=True, choices=records.languages.language_choices, max_length=8
                            ),
                        ),
                        (
                            "schooling_years",
                            models.FloatField(
                                blank=True,
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(0),
                                    django.core.validators.MaxValueValidator(30),
                                ],
                                verbose_name="years of schooling in the test's language",
                            ),
                        ),
                        (
                            "hearing",
                            models.CharField(
                                choices=[
                                    ("unknown", "Not known"),
                                    ("fine", "No known problem"),
                                    ("corrected", "A problem, corrected"),
                                    ("uncorrected", "A problem, not corrected"),
                                ],
                                default="unknown",
                                max_length=12,
                            ),
                        ),
                        (
                            "vision",
                            models.CharField(
                                choices=[
                                    ("unknown", "Not known"),
                                    ("fine", "No known problem"),
                                    ("corrected", "A problem, corrected"),
                                    ("uncorrected", "A problem, not corrected"),
                                ],
                                default="unknown",
                                max_length=12,
                            ),
                        ),
                        (
                            "attention",
                            models.BooleanField(
                                default=False, verbose_name="known difficulties with attention"
                            ),
                        ),
                        ("given_name", models.CharField(blank=True, max_length=100)),
                        ("family_name", models.CharField(blank=True, max_length=100)),
                        ("date_of_birth", models.DateField(blank=True, null=True)),
                        (
                            "external_id",
                            models.CharField(
                                blank=True,
                                help_text="Your own id for this person. Imported responses are matched to it.",
                                max_length=100,
                                verbose_name="external id",
                            ),
                        ),
                        (
                            "email",
                            models.EmailField(
                                blank=True, max_length=254, verbose_name="e-mail address"
                            ),
                        ),
                        (
                            "concern",
                            models.BooleanField(
                                default=False,
                                verbose_name="family or teachers have a continuing concern",
                            ),
                        ),
                        (
                            "history",
                            models.TextField(
                                blank=True,
                                help_text="Development, schooling, family history and help so far. Raters see it, and it is printed in reports.",
                                max_length=4000,
                            ),
                        ),
                        (
                            "legal_basis",
                            models.CharField(blank=True, editable=False, max_length=300),
                        ),
                        ("unnamed", models.BooleanField(default=False, editable=False)),
                        ("office_only", models.BooleanField(default=False, editable=False)),
                        ("awaits_consent", models.BooleanField(default=False, editable=False)),
                        ("unscreened", models.BooleanField(default=True, editable=False)),
                        ("former_names", models.TextField(editable=False)),
                        ("search_text", models.TextField(editable=False)),
                        ("given_key", models.BigIntegerField(editable=False, null=True)),
                        ("family_key", models.BigIntegerField(editable=False, null=True)),
                        ("name_key", models.BigIntegerField(editable=False, null=True)),
                    ],
                ),
                migrations.CreateModel(
                    name="Group",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("name", models.CharField(max_length=100)),
                        ("key", models.TextField(editable=False)),
                    ],
                    options={
                        "ordering": ["key"],
                    },
                ),
                migrations.CreateModel(
                    name="Guardian",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("name", models.CharField(max_length=200)),
                        (
                            "email",
                            models.EmailField(
                                blank=True,
                                db_index=True,
                                max_length=254,
                                verbose_name="e-mail address",
                            ),
                        ),
                        ("phone", models.CharField(blank=True, max_length=40)),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Organisation",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("name", models.CharField(max_length=120, unique=True)),
                        ("is_demonstration", models.BooleanField(default=False, editable=False)),
                        (
                            "time_zone",
                            models.CharField(
                                choices=records.organisations.models.time_zone_choices,
                                default="UTC",
                                help_text="Ages and the end of a consent follow the calendar day here.",
                                max_length=64,
                            ),
                        ),
                        (
                            "age_of_consent",
                            models.PositiveSmallIntegerField(
                                default=16,
                                help_text="Below this age a guardian consents and the child assents.",
                                validators=[
                                    django.core.validators.MinValueValidator(12),
                                    django.core.validators.MaxValueValidator(21),
                                ],
                            ),
                        ),
                        (
                            "prevalence",
                            models.PositiveSmallIntegerField(
                                default=10,
                                help_text="Reports use it to say what a positive result means. It is about 10 for whole classes, and far higher for referred people.",
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(90),
                                ],
                                verbose_name="People with dyslexia among those you screen (%)",
                            ),
                        ),
                        (
                            "second_rating_share",
                            models.PositiveSmallIntegerField(
                                default=30,
                                help_text="It applies once there are two diagnosticians.",
                                validators=[django.core.validators.MaxValueValidator(100)],
                                verbose_name="Cases sent to a second rater (%)",
                            ),
                        ),
                        (
                            "monitoring_share",
                            models.PositiveSmallIntegerField(
                                default=20,
                                help_text="These ratings check the calibration and feed the next one.",
                                validators=[django.core.validators.MaxValueValidator(100)],
                                verbose_name="Cases still rated once a calibration is in clinical use (%)",
                            ),
                        ),
                        (
                            "retest_months",
                            models.PositiveSmallIntegerField(
                                default=6,
                                help_text="A new sitting sooner than this needs a reason.",
                                validators=[django.core.validators.MaxValueValidator(60)],
                                verbose_name="Retest interval (months)",
                            ),
                        ),
                        (
                            "paper",
                            models.CharField(
                                choices=[("a4", "A4"), ("letter", "US Letter")],
                                default="a4",
                                max_length=8,
                                verbose_name="Paper size",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="ConsentRound",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "way",
                            models.CharField(
                                choices=[
                                    ("in_person", "In person"),
                                    ("paper", "On paper"),
                                    ("link", "By link"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("used_at", models.DateTimeField()),
                        (
                            "texts",
                            models.ManyToManyField(related_name="+", to="records.consenttext"),
                        ),
                        (
                            "group",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="consent_rounds",
                                to="records.group",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="DataRequest",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("case", models.CharField(blank=True, max_length=12)),
                        ("in_clinic", models.BooleanField(default=True)),
                        ("in_office", models.BooleanField(default=True)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("copy", "A copy of their data"),
                                    ("erasure", "Erasure"),
                                    ("other", "A correction, a restriction or an objection"),
                                ],
                                max_length=10,
                                verbose_name="what is asked for",
                            ),
                        ),
                        (
                            "asked_by",
                            models.CharField(
                                choices=[
                                    ("person", "The person"),
                                    ("guardian", "A guardian"),
                                    ("agent", "Someone with their written authority"),
                                ],
                                max_length=10,
                                verbose_name="who asks",
                            ),
                        ),
                        ("received_on", models.DateField()),
                        ("due_on", models.DateField()),
                        ("extended", models.BooleanField(default=False)),
                        (
                            "outcome",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("met", "Done as asked"),
                                    ("nothing_held", "Told that nothing is held"),
                                    ("withdrawn", "Withdrawn, or entered by mistake"),
                                    ("must_keep", "Refused: the records must be kept"),
                                    ("no_right", "Refused: the asker has no right to it"),
                                    ("excessive", "Refused: unfounded or excessive"),
                                ],
                                max_length=14,
                            ),
                        ),
                        ("closed_on", models.DateField(null=True)),
                        (
                            "erasure",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.erasure",
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Copy",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("expires_at", models.DateTimeField()),
                        (
                            "file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("sent_to", models.EmailField(blank=True, max_length=254)),
                        ("fetched_at", models.DateTimeField(null=True)),
                        (
                            "request",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="copies",
                                to="records.datarequest",
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "copy of data",
                    },
                ),
                migrations.CreateModel(
                    name="Guardianship",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("relationship", models.CharField(blank=True, max_length=60)),
                        ("barred", models.BooleanField(default=False)),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="guardianships",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "guardian",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="guardianships",
                                to="records.guardian",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Membership",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="memberships",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "group",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="memberships",
                                to="records.group",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.AddField(
                    model_name="group",
                    name="examinees",
                    field=models.ManyToManyField(
                        related_name="groups", through="records.Membership", to="records.examinee"
                    ),
                ),
                migrations.CreateModel(
                    name="Link",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("task", models.CharField(max_length=40)),
                        ("subject_id", models.UUIDField(db_index=True)),
                        ("token_hash", models.CharField(max_length=64, unique=True)),
                        ("expires_at", models.DateTimeField()),
                        ("closed_at", models.DateTimeField(null=True)),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Job",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("kind", models.CharField(max_length=100)),
                        (
                            "queue",
                            models.CharField(
                                choices=[("quick", "Quick"), ("heavy", "Heavy")], max_length=10
                            ),
                        ),
                        ("subject_id", models.UUIDField(db_index=True)),
                        ("arguments", models.JSONField(default=dict)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("waiting", "Waiting"),
                                    ("running", "Running"),
                                    ("done", "Done"),
                                    ("failed", "Failed"),
                                ],
                                default="waiting",
                                max_length=10,
                            ),
                        ),
                        (
                            "due_at",
                            models.DateTimeField(
                                db_index=True, default=django.utils.timezone.now, null=True
                            ),
                        ),
                        ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("attempt", models.PositiveIntegerField(default=0)),
                        ("last_attempt", models.PositiveIntegerField(default=5)),
                        ("percent", models.PositiveSmallIntegerField(default=0)),
                        ("message", models.TextField(blank=True)),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Hold",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "reason",
                            models.CharField(
                                choices=[
                                    ("claim", "A complaint or a legal claim"),
                                    ("law", "The law requires longer keeping"),
                                    ("care", "They are still being helped"),
                                ],
                                max_length=10,
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "placed_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="guardian",
                    name="organisation",
                    field=models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.organisation",
                    ),
                ),
                migrations.CreateModel(
                    name="GroupLimit",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "group",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="records.group",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="group_limits",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="group",
                    name="organisation",
                    field=models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.organisation",
                    ),
                ),
                migrations.CreateModel(
                    name="FormerRecord",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "external_id",
                            models.CharField(blank=True, db_index=True, max_length=100),
                        ),
                        ("given_name", models.CharField(blank=True, max_length=100)),
                        ("family_name", models.CharField(blank=True, max_length=100)),
                        ("date_of_birth", models.DateField(null=True)),
                        ("set_aside", models.JSONField(default=list)),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="former_records",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "merged_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="examinee",
                    name="organisation",
                    field=models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.organisation",
                    ),
                ),
                migrations.AddField(
                    model_name="erasure",
                    name="organisation",
                    field=models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.organisation",
                    ),
                ),
                migrations.CreateModel(
                    name="DistinctPair",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "other",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="CopyPart",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "side",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("clinic", "The clinic's records"),
                                    ("office", "The disability office's records"),
                                    ("neither", "Other records"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("name", models.CharField(max_length=255)),
                        (
                            "file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("fetched_at", models.DateTimeField(null=True)),
                        (
                            "copy",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="parts",
                                to="records.copy",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="consenttext",
                    name="organisation",
                    field=models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.organisation",
                    ),
                ),
                migrations.CreateModel(
                    name="ConsentRequest",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("sent_to", models.EmailField(blank=True, max_length=254)),
                        ("language", models.CharField(default="en", max_length=8)),
                        (
                            "round",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="requests",
                                to="records.consentround",
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "guardianship",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="records.guardianship",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Consent",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "purpose",
                            models.CharField(
                                choices=[
                                    ("screening", "Screening"),
                                    ("calibration", "Use in calibration"),
                                    ("eye_tracking", "Eye tracking"),
                                    ("sharing", "Sharing with the school or disability office"),
                                    ("research", "Research export"),
                                ],
                                max_length=20,
                            ),
                        ),
                        (
                            "decision",
                            models.CharField(
                                choices=[
                                    ("given", "Given"),
                                    ("awaits_assent", "Child to agree"),
                                    ("refused", "Refused"),
                                    ("withdrawn", "Withdrawn"),
                                ],
                                max_length=14,
                            ),
                        ),
                        ("is_current", models.BooleanField(default=True)),
                        ("decided_by", models.CharField(max_length=270)),
                        ("child_assented", models.BooleanField(default=False)),
                        (
                            "way",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("in_person", "In person"),
                                    ("paper", "On paper"),
                                    ("link", "By link"),
                                ],
                                max_length=10,
                            ),
                        ),
                        (
                            "scan",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("decided_on", models.DateField()),
                        ("valid_through", models.DateField(null=True)),
                        (
                            "recorded_by",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "text",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.consenttext",
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="consents",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "guardian",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.guardian",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="AuditEntry",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("action", models.CharField(max_length=60)),
                        ("record_type", models.CharField(max_length=40)),
                        ("record_id", models.UUIDField()),
                        ("case", models.CharField(blank=True, db_index=True, max_length=12)),
                        (
                            "member",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="ApiToken",
                    fields=[
                        ("token_key", models.CharField(db_index=True, max_length=25)),
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("digest", models.CharField(max_length=128)),
                        ("expiry", models.DateTimeField()),
                        ("name", models.CharField(max_length=80)),
                        ("last_used_at", models.DateTimeField(null=True)),
                        ("uses", models.PositiveIntegerField(default=0)),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="auth_token_set",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "API token",
                    },
                ),
                migrations.AddField(
                    model_name="member",
                    name="organisation",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="records.organisation",
                    ),
                ),
                migrations.CreateModel(
                    name="OutsideScore",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "instrument",
                            models.CharField(
                                help_text="With the subtest, such as TOWRE-2 Sight Word Efficiency.",
                                max_length=120,
                            ),
                        ),
                        ("taken_on", models.DateField(verbose_name="date")),
                        (
                            "standard_score",
                            models.PositiveSmallIntegerField(
                                blank=True,
                                null=True,
                                validators=[django.core.validators.MaxValueValidator(200)],
                            ),
                        ),
                        (
                            "percentile",
                            models.FloatField(
                                blank=True,
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(0),
                                    django.core.validators.MaxValueValidator(100),
                                ],
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="outside_scores",
                                to="records.examinee",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "recorded_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["-taken_on", "instrument"],
                    },
                ),
                migrations.CreateModel(
                    name="Receipt",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("key_hash", models.CharField(max_length=64)),
                        ("made", models.UUIDField(null=True)),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "token",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.KNOX_TOKEN_MODEL,
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="ResearchExport",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "recipient",
                            models.CharField(
                                help_text="The study, and who is responsible for it.",
                                max_length=200,
                                verbose_name="who it is for",
                            ),
                        ),
                        ("people", models.PositiveIntegerField(null=True)),
                        (
                            "made_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="ResearchFile",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("sources", models.JSONField(default=list)),
                        ("expires_at", models.DateTimeField()),
                        (
                            "examinees",
                            models.ManyToManyField(related_name="+", to="records.examinee"),
                        ),
                        (
                            "export",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="made",
                                to="records.researchexport",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="RetentionPolicy",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "years",
                            models.PositiveSmallIntegerField(
                                help_text="Such as a sitting, a consent, a signed report or a support plan.",
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(50),
                                ],
                                verbose_name="Years after the last activity",
                            ),
                        ),
                        (
                            "until_age",
                            models.PositiveSmallIntegerField(
                                default=25,
                                help_text="Without a date of birth, only the years count.",
                                validators=[django.core.validators.MaxValueValidator(50)],
                                verbose_name="And at least until the age of",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Roster",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("name", models.CharField(max_length=255)),
                        ("of_scores", models.BooleanField(default=False)),
                        ("date_order", models.CharField(blank=True, max_length=12)),
                        ("outcome", models.JSONField(null=True)),
                        (
                            "group",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="records.group",
                            ),
                        ),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "uploaded_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddConstraint(
                    model_name="membership",
                    constraint=models.UniqueConstraint(
                        fields=("group", "examinee"), name="one_membership_a_pair"
                    ),
                ),
                migrations.AddIndex(
                    model_name="job",
                    index=models.Index(
                        condition=models.Q(("state", "failed")),
                        fields=["organisation", "-created_at"],
                        name="failed_jobs",
                    ),
                ),
                migrations.AddIndex(
                    model_name="job",
                    index=models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["kind"],
                        name="jobs_in_hand",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="guardianship",
                    constraint=models.UniqueConstraint(
                        fields=("examinee", "guardian"), name="one_guardianship_a_pair"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="group",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "key"), name="one_group_a_name"
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        fields=[
                            "unnamed",
                            "search_text",
                            "organisation",
                            "office_only",
                            "date_of_birth",
                            "id",
                        ],
                        name="examinee_order",
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(fields=["created_at"], name="examinees_by_arrival"),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        condition=models.Q(
                            ("awaits_consent", False), ("office_only", False), ("unscreened", True)
                        ),
                        fields=["organisation", "created_at"],
                        name="examinees_to_invite",
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(fields=["external_id"], name="examinee_external_id"),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        condition=models.Q(("awaits_consent", True)),
                        fields=["organisation", "created_at"],
                        name="examinees_to_ask",
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        condition=models.Q(("given_key__isnull", False)),
                        fields=["organisation", "given_key"],
                        name="alike_by_given",
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        condition=models.Q(("family_key__isnull", False)),
                        fields=["organisation", "family_key"],
                        name="alike_by_family",
                    ),
                ),
                migrations.AddIndex(
                    model_name="examinee",
                    index=models.Index(
                        condition=models.Q(("name_key__isnull", False)),
                        fields=["organisation", "name_key"],
                        name="alike_by_name",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="examinee",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("external_id", ""), _negated=True),
                        fields=("external_id", "organisation"),
                        name="one_examinee_an_external_id",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="consenttext",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "purpose", "language", "version"),
                        name="one_text_a_version",
                    ),
                ),
                migrations.AddIndex(
                    model_name="consent",
                    index=models.Index(
                        condition=models.Q(("is_current", True)),
                        fields=["purpose", "decision", "valid_through", "organisation", "examinee"],
                        name="consents_by_decision",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="consent",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("examinee", "purpose"),
                        name="one_current_consent",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="consent",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("decision", "given"), _negated=True),
                            ("text__isnull", False),
                            _connector="OR",
                        ),
                        name="consent_keeps_its_text",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="consent",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            ("child_assented", False),
                            ("decision", "given"),
                            ("guardian__isnull", False),
                            _negated=True,
                        ),
                        name="child_assents",
                    ),
                ),
                migrations.AddIndex(
                    model_name="auditentry",
                    index=models.Index(fields=["organisation", "at", "id"], name="audit_by_time"),
                ),
                migrations.AddIndex(
                    model_name="auditentry",
                    index=models.Index(
                        fields=["member", "organisation", "at", "id", "action"],
                        name="audit_by_member",
                    ),
                ),
                migrations.AddIndex(
                    model_name="auditentry",
                    index=models.Index(
                        fields=["organisation", "action", "at", "id", "member"],
                        name="audit_by_action",
                    ),
                ),
                migrations.AddIndex(
                    model_name="auditentry",
                    index=models.Index(
                        condition=models.Q(("record_type", "member")),
                        fields=["organisation", "record_id", "at", "id"],
                        name="audit_by_account",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="receipt",
                    constraint=models.UniqueConstraint(
                        fields=("token", "key_hash"), name="one_request_a_key"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="retentionpolicy",
                    constraint=models.UniqueConstraint(
                        fields=("organisation",), name="one_retention"
                    ),
                ),
            ]
        )
    ]

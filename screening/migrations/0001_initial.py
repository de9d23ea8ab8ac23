import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import records.files
import records.languages
from records.migrating import CreateTables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        CreateTables(
            [
                migrations.CreateModel(
                    name="Sample",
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
                            "kind",
                            models.CharField(
                                choices=[
                                    ("battery", "Battery"),
                                    ("game", "Game"),
                                    ("colour", "Colour task"),
                                    ("gaze", "Reading with an eye tracker"),
                                    ("supports", "Study questionnaire"),
                                ],
                                default="battery",
                                max_length=10,
                            ),
                        ),
                        ("test_name", models.CharField(max_length=120)),
                        (
                            "language",
                            models.CharField(
                                choices=records.languages.language_choices, max_length=8
                            ),
                        ),
                        (
                            "device",
                            models.CharField(
                                choices=[
                                    ("desktop", "Desktop or laptop"),
                                    ("tablet", "Tablet"),
                                    ("paper", "Paper, or with an examiner"),
                                    ("other", "Other, or mixed"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("legal_basis", models.CharField(max_length=300)),
                        ("real_people", models.BooleanField()),
                        ("taken_on", models.DateField(blank=True, null=True)),
                        (
                            "ratings_source",
                            models.CharField(
                                blank=True,
                                choices=[
                                    (
                                        "experts",
                                        "Experts' own judgements, made without seeing a score or each other's",
                                    ),
                                    (
                                        "informed",
                                        "Experts' judgements, made after seeing a score or each other's",
                                    ),
                                    (
                                        "derived",
                                        "Not experts' judgements: worked out from something else",
                                    ),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("ratings_note", models.CharField(blank=True, max_length=120)),
                        (
                            "responses_file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("responses_name", models.CharField(max_length=255)),
                        (
                            "ratings_file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("ratings_name", models.CharField(blank=True, max_length=255)),
                        ("preview", models.JSONField(null=True)),
                        ("faults", models.JSONField(default=list)),
                        ("confirmed_at", models.DateTimeField(null=True)),
                        ("imported_at", models.DateTimeField(null=True)),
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
                migrations.CreateModel(
                    name="TestVersion",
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
                            "kind",
                            models.CharField(
                                choices=[
                                    ("battery", "Battery"),
                                    ("game", "Game"),
                                    ("colour", "Colour task"),
                                    ("gaze", "Reading with an eye tracker"),
                                    ("supports", "Study questionnaire"),
                                ],
                                default="battery",
                                max_length=10,
                            ),
                        ),
                        ("name", models.CharField(max_length=120)),
                        (
                            "language",
                            models.CharField(
                                choices=records.languages.language_choices, max_length=8
                            ),
                        ),
                        ("items", models.JSONField(default=list)),
                        (
                            "content_file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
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
                        "ordering": ["kind", "language", "name"],
                    },
                ),
                migrations.CreateModel(
                    name="Sitting",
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
                        ("sample_row", models.PositiveIntegerField(null=True)),
                        ("fingerprint", models.CharField(blank=True, max_length=32)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("in_hand", "In Hand"),
                                    ("finished", "Finished"),
                                    ("void", "Void"),
                                ],
                                default="finished",
                                max_length=10,
                            ),
                        ),
                        ("void_reason", models.CharField(blank=True, max_length=300)),
                        ("form", models.CharField(blank=True, max_length=20)),
                        ("age", models.FloatField(null=True)),
                        ("taken_on", models.DateField(null=True)),
                        (
                            "device",
                            models.CharField(
                                choices=[
                                    ("desktop", "Desktop or laptop"),
                                    ("tablet", "Tablet"),
                                    ("paper", "Paper, or with an examiner"),
                                    ("other", "Other, or mixed"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("unratable_reason", models.CharField(blank=True, max_length=300)),
                        ("release_reason", models.CharField(blank=True, max_length=300)),
                        (
                            "examinee",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="sittings",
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
                            "released_by",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "sample",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="sittings",
                                to="screening.sample",
                            ),
                        ),
                        (
                            "test",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="ItemFlag",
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
                        ("item", models.CharField(max_length=100)),
                        ("note", models.CharField(max_length=500)),
                        (
                            "cleared_by",
                            models.ForeignKey(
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
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "raised_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "test",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="flags",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="ItemApproval",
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
                        ("items", models.JSONField()),
                        (
                            "approved_by",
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
                        (
                            "test",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="approvals",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["created_at"],
                    },
                ),
                migrations.CreateModel(
                    name="Invitation",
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
                        ("form", models.CharField(blank=True, max_length=20)),
                        ("sent_to", models.EmailField(blank=True, max_length=254)),
                        ("retest_reason", models.CharField(blank=True, max_length=300)),
                        ("expires_at", models.DateTimeField()),
                        ("is_open", models.BooleanField(default=True)),
                        ("card_printed_at", models.DateTimeField(null=True)),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invitations",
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
                            "invited_by",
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
                        (
                            "sitting",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invitation",
                                to="screening.sitting",
                            ),
                        ),
                        (
                            "test",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="GroupInvitation",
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
                        ("form", models.CharField(blank=True, max_length=20)),
                        ("expires_at", models.DateTimeField()),
                        (
                            "group",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="invitations",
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
                            "test",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Diagnosis",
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
                            "outcome",
                            models.CharField(
                                choices=[
                                    ("confirmed", "Dyslexia confirmed"),
                                    ("excluded", "Dyslexia excluded"),
                                    ("retracted", "No diagnosis: an earlier entry was a mistake"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("assessed_on", models.DateField()),
                        ("source", models.CharField(max_length=200)),
                        ("is_current", models.BooleanField(default=True)),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="diagnoses",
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
                        "verbose_name": "assessment",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("is_current", True)),
                                fields=("examinee",),
                                name="one_current_diagnosis",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RatingRequest",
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
                            "kind",
                            models.CharField(
                                choices=[
                                    ("first", "First rating"),
                                    ("second", "Second rating"),
                                    ("adjudication", "Adjudication"),
                                ],
                                default="first",
                                max_length=12,
                            ),
                        ),
                        ("urgency", models.PositiveSmallIntegerField()),
                        ("claimed_at", models.DateTimeField(null=True)),
                        (
                            "claimed_by",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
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
                        (
                            "passed_by",
                            models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL),
                        ),
                        (
                            "sitting",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["urgency", "created_at"], name="rating_queue")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Rating",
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
                        ("rater", models.CharField(max_length=200)),
                        ("overall", models.FloatField()),
                        ("subscales", models.JSONField(default=dict)),
                        ("blind", models.BooleanField()),
                        ("adjudicates", models.BooleanField(default=False)),
                        ("is_current", models.BooleanField(default=True)),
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
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "sample",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="screening.sample",
                            ),
                        ),
                        (
                            "sitting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="ratings",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["created_at"],
                        "indexes": [models.Index(fields=["created_at"], name="newest_ratings")],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("overall__range", (0, 10))),
                                name="rating_is_0_to_10",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("adjudicates", True), ("blind", True), _negated=True
                                ),
                                name="adjudication_is_not_blind",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("is_current", True)),
                                fields=("sitting", "rater"),
                                name="one_current_rating_a_rater",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Exposure",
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
                            "member",
                            models.ForeignKey(
                                db_index=False,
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
                        (
                            "sitting",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("sitting", "member"), name="one_exposure"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="SubtestAnswers",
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
                        ("subtest", models.CharField(max_length=200)),
                        ("rows", models.JSONField()),
                        ("counts", models.JSONField(null=True)),
                        ("mean_score", models.FloatField(null=True)),
                        ("median_seconds", models.FloatField(null=True)),
                        (
                            "organisation",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.organisation",
                            ),
                        ),
                        (
                            "sitting",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="subtests",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("sitting", "subtest"), name="one_row_a_subtest"
                            )
                        ],
                    },
                ),
                migrations.AddConstraint(
                    model_name="testversion",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "name", "language"),
                        name="one_test_a_name_and_language",
                    ),
                ),
                migrations.AddIndex(
                    model_name="sitting",
                    index=models.Index(
                        fields=["test", "age", "state", "organisation", "id"], name="sitting_peers"
                    ),
                ),
                migrations.AddIndex(
                    model_name="sitting",
                    index=models.Index(
                        fields=["examinee", "test", "created_at"], name="sittings_of_examinee"
                    ),
                ),
                migrations.AddIndex(
                    model_name="sitting",
                    index=models.Index(fields=["test", "id"], name="sitting_batches"),
                ),
                migrations.AddIndex(
                    model_name="sitting",
                    index=models.Index(
                        condition=models.Q(
                            ("released_by__isnull", True),
                            models.Q(
                                ("hearing", "uncorrected"),
                                ("vision", "uncorrected"),
                                ("schooling_years__lt", 2),
                                _connector="OR",
                            ),
                        ),
                        fields=["organisation", "created_at"],
                        name="held_back",
                    ),
                ),
                migrations.AddIndex(
                    model_name="sitting",
                    index=models.Index(
                        condition=models.Q(("unratable_reason__gt", "")),
                        fields=["organisation", "created_at"],
                        name="unratable_sittings",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="sitting",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("fingerprint", ""), _negated=True),
                        fields=("examinee", "test", "fingerprint"),
                        name="one_sitting_an_imported_row",
                    ),
                ),
                migrations.AddIndex(
                    model_name="invitation",
                    index=models.Index(
                        condition=models.Q(("is_open", True)),
                        fields=["created_at"],
                        name="open_invitations",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="invitation",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("is_open", True)),
                        fields=("examinee", "test"),
                        name="one_open_invitation",
                    ),
                ),
            ]
        )
    ]

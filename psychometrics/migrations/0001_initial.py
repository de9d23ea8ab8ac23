import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import records.files
from records.migrating import CreateTables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0001_initial"),
        ("screening", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        CreateTables(
            [
                migrations.CreateModel(
                    name="Calibration",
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
                        ("method", models.CharField(max_length=20)),
                        (
                            "device",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("desktop", "Desktop or laptop"),
                                    ("tablet", "Tablet"),
                                    ("paper", "Paper, or with an examiner"),
                                    ("other", "Other, or mixed"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("number", models.PositiveIntegerField()),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("calibrated", "Calibrated here"),
                                    ("equated", "New items equated here"),
                                    ("imported", "Imported from a model file"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("stored_provenance", models.JSONField()),
                        ("summary", models.JSONField()),
                        ("file_bytes", models.BinaryField()),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("candidate", "Candidate"),
                                    ("approved", "In use"),
                                    ("retired", "Retired"),
                                ],
                                default="candidate",
                                max_length=10,
                            ),
                        ),
                        ("approved_as_clinical", models.BooleanField(default=False)),
                        (
                            "base",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="psychometrics.calibration",
                            ),
                        ),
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
                        (
                            "test",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="calibrations",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="CalibrationEvent",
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
                            "action",
                            models.CharField(
                                choices=[
                                    ("clinical", "Approved for clinical use"),
                                    ("trial", "Approved for trial use only"),
                                    ("retired", "Retired"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("note", models.CharField(blank=True, max_length=500)),
                        (
                            "calibration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="events",
                                to="psychometrics.calibration",
                            ),
                        ),
                        (
                            "member",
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
                        "ordering": ["created_at"],
                    },
                ),
                migrations.CreateModel(
                    name="Comparison",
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
                        ("counts", models.JSONField()),
                        (
                            "against",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="psychometrics.calibration",
                            ),
                        ),
                        (
                            "calibration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="comparisons",
                                to="psychometrics.calibration",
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
                    name="EvidenceFile",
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
                        ("digest", models.CharField(max_length=64)),
                        (
                            "pdf",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        (
                            "calibration",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="psychometrics.calibration",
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
                    name="MisfitResolution",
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
                                    ("sit_again", "Sit the test again"),
                                    ("rate", "Rate it by hand"),
                                    ("refer", "Refer for a full assessment"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("note", models.CharField(blank=True, max_length=500)),
                        (
                            "member",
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
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="resolutions",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "review",
                        "ordering": ["created_at"],
                    },
                ),
                migrations.CreateModel(
                    name="SampleMember",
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
                        ("value", models.FloatField(null=True)),
                        ("range", models.CharField(blank=True, max_length=12)),
                        ("set_aside", models.TextField(blank=True)),
                        (
                            "calibration",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="sample",
                                to="psychometrics.calibration",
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
                        (
                            "sitting",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Score",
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
                        ("value", models.FloatField(null=True)),
                        ("error", models.FloatField(null=True)),
                        ("low", models.FloatField(null=True)),
                        ("high", models.FloatField(null=True)),
                        ("range", models.CharField(blank=True, max_length=12)),
                        ("misfit_reason", models.TextField(blank=True)),
                        ("note", models.TextField(blank=True)),
                        ("details", models.JSONField(default=dict)),
                        (
                            "calibration",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="scores",
                                to="psychometrics.calibration",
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
                                related_name="scores",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                ),
                migrations.AddConstraint(
                    model_name="calibration",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "number"), name="calibration_number"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="calibration",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("state", "approved")),
                        fields=("test", "device"),
                        name="one_calibration_in_use",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="samplemember",
                    constraint=models.UniqueConstraint(
                        fields=("calibration", "sitting"), name="once_in_a_sample"
                    ),
                ),
                migrations.AddIndex(
                    model_name="score",
                    index=models.Index(
                        fields=["calibration", "created_at", "organisation"],
                        name="scores_of_calibration",
                    ),
                ),
                migrations.AddIndex(
                    model_name="score",
                    index=models.Index(
                        condition=models.Q(("value", None)),
                        fields=["calibration", "organisation", "created_at"],
                        name="scores_without_value",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="score",
                    constraint=models.UniqueConstraint(
                        fields=("sitting", "calibration"), name="one_score_a_calibration"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="score",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            ("misfit_reason", ""),
                            models.Q(("range", ""), ("value", None)),
                            _connector="OR",
                        ),
                        name="misfit_has_no_range",
                    ),
                ),
            ]
        )
    ]

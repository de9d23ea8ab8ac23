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
                    name="Recording",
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
                        ("for_colour", models.BooleanField(default=False)),
                        ("alignment", models.JSONField(null=True)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("live", "Live"),
                                    ("reading", "Being read"),
                                    ("columns", "Columns to choose"),
                                    ("refused", "Could not be read"),
                                    ("preview", "To check"),
                                    ("accepted", "Accepted"),
                                    ("colour", "With the colour task"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("taken_on", models.DateField()),
                        (
                            "upload",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("upload_name", models.CharField(blank=True, max_length=255)),
                        ("headings", models.JSONField(default=list)),
                        ("people", models.JSONField(default=list)),
                        ("columns", models.JSONField(null=True)),
                        ("fault", models.TextField(blank=True)),
                        (
                            "samples_file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("format", models.CharField(blank=True, max_length=40)),
                        ("results", models.JSONField(default=dict)),
                        ("measured", models.BooleanField(default=False)),
                        ("revision", models.PositiveIntegerField(default=0)),
                        (
                            "colour_sitting",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="colour_recordings",
                                to="screening.sitting",
                            ),
                        ),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="recordings",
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
                        (
                            "sitting",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="recording",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="LiveFeed",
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
                        ("source", models.JSONField(null=True)),
                        ("batch_count", models.PositiveIntegerField(default=0)),
                        ("sample_count", models.PositiveIntegerField(default=0)),
                        ("trial_count", models.PositiveIntegerField(default=0)),
                        ("trial_label", models.PositiveIntegerField(null=True)),
                        ("last_second", models.FloatField(null=True)),
                        ("heard_at", models.DateTimeField(null=True)),
                        ("running", models.JSONField(null=True)),
                        ("layout", models.JSONField(null=True)),
                        ("shown_at", models.DateTimeField(null=True)),
                        ("hidden_at", models.DateTimeField(null=True)),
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
                            "recording",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="feed",
                                to="eyetracking.recording",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Setup",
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
                            "text_name",
                            models.CharField(max_length=60, verbose_name="name of the text"),
                        ),
                        ("tracker", models.CharField(max_length=40)),
                        ("format", models.CharField(max_length=40)),
                        ("rate_hz", models.PositiveSmallIntegerField(verbose_name="rate (Hz)")),
                        ("text", models.TextField(blank=True)),
                        ("layout", models.JSONField(null=True)),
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
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="gaze_setup",
                                to="screening.testversion",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "eye-tracking set-up",
                        "ordering": ["text_name", "tracker", "rate_hz"],
                    },
                ),
                migrations.AddField(
                    model_name="recording",
                    name="setup",
                    field=models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="eyetracking.setup",
                    ),
                ),
                migrations.CreateModel(
                    name="LiveBatch",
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
                        ("number", models.PositiveIntegerField()),
                        ("trial", models.PositiveIntegerField()),
                        ("last_second", models.FloatField()),
                        ("samples", models.BinaryField()),
                        ("increments", models.BinaryField()),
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
                            "feed",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="batches",
                                to="eyetracking.livefeed",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("feed", "number"), name="one_batch_a_number"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RecordedTrial",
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
                        ("number", models.PositiveIntegerField()),
                        ("name", models.CharField(blank=True, max_length=200)),
                        ("seconds", models.FloatField(default=0)),
                        ("kept", models.BooleanField(default=True)),
                        ("start", models.FloatField(null=True)),
                        ("end", models.FloatField(null=True)),
                        ("layout", models.JSONField(null=True)),
                        ("clock_offset", models.FloatField(null=True)),
                        ("messages", models.JSONField(default=list)),
                        ("trace", models.JSONField(default=dict)),
                        ("quality", models.JSONField(default=dict)),
                        ("results", models.JSONField(null=True)),
                        ("replay", models.JSONField(null=True)),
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
                            "recording",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="trials",
                                to="eyetracking.recording",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["number"],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("recording", "number"), name="one_row_a_trial"
                            )
                        ],
                    },
                ),
                migrations.AddIndex(
                    model_name="recording",
                    index=models.Index(
                        fields=["created_at", "organisation"], name="newest_recordings"
                    ),
                ),
            ]
        )
    ]

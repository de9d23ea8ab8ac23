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
                    name="Bundle",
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
                        ("audience", models.CharField(max_length=12)),
                        ("outside", models.BooleanField(default=False)),
                        ("digest", models.CharField(max_length=64)),
                        ("expires_at", models.DateTimeField()),
                        ("discarded", models.BooleanField(default=False)),
                        (
                            "archive",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        (
                            "collated",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        (
                            "group",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="bundles",
                                to="records.group",
                            ),
                        ),
                        (
                            "made_by",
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
                    ],
                    options={
                        "verbose_name": "group download",
                    },
                ),
                migrations.CreateModel(
                    name="LeftOut",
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
                        ("why", models.CharField(max_length=100)),
                        (
                            "bundle",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="left_out",
                                to="reports.bundle",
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
                        "verbose_name": "omission from a group download",
                    },
                ),
                migrations.CreateModel(
                    name="Report",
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
                        ("version", models.PositiveSmallIntegerField(default=1)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("draft", "Draft"),
                                    ("signed", "Signed"),
                                    ("superseded", "Superseded"),
                                    ("withdrawn", "Withdrawn"),
                                ],
                                default="draft",
                                max_length=10,
                            ),
                        ),
                        ("listed", models.BooleanField(default=True)),
                        (
                            "professional_language",
                            models.CharField(
                                choices=[("en", "English"), ("es", "Spanish")],
                                default="en",
                                max_length=2,
                            ),
                        ),
                        (
                            "family_language",
                            models.CharField(
                                blank=True,
                                choices=[("en", "English"), ("es", "Spanish")],
                                max_length=2,
                            ),
                        ),
                        (
                            "paper",
                            models.CharField(
                                blank=True,
                                choices=[("a4", "A4"), ("letter", "US Letter")],
                                max_length=8,
                            ),
                        ),
                        ("comment", models.TextField(blank=True)),
                        ("family_comment", models.TextField(blank=True)),
                        (
                            "override_range",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("very_low", "Very low"),
                                    ("low", "Low"),
                                    ("moderate", "Moderate"),
                                    ("high", "High"),
                                    ("very_high", "Very high"),
                                ],
                                max_length=10,
                            ),
                        ),
                        (
                            "overridden_range",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("very_low", "Very low"),
                                    ("low", "Low"),
                                    ("moderate", "Moderate"),
                                    ("high", "High"),
                                    ("very_high", "Very high"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("override_reason", models.TextField(blank=True)),
                        ("advice_edits", models.JSONField(default=list)),
                        ("correction_reason", models.TextField(blank=True)),
                        ("content", models.JSONField(default=dict)),
                        ("signed_at", models.DateTimeField(null=True)),
                        ("shared_at", models.DateTimeField(null=True)),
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
                            "signed_by",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "sitting",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="reports",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Errand",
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
                                choices=[("send", "Send"), ("review", "Review")], max_length=6
                            ),
                        ),
                        ("outcome", models.CharField(blank=True, max_length=12)),
                        ("done", models.BooleanField(default=False)),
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
                            "report",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="errands",
                                to="reports.report",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Edition",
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
                            "audience",
                            models.CharField(
                                choices=[
                                    ("professional", "Professional version"),
                                    ("family", "Family version"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("html", models.TextField(blank=True)),
                        (
                            "pdf",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        ("pdf_digest", models.CharField(blank=True, max_length=64)),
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
                            "report",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="editions",
                                to="reports.report",
                            ),
                        ),
                    ],
                ),
                migrations.AddField(
                    model_name="bundle",
                    name="reports",
                    field=models.ManyToManyField(related_name="bundles", to="reports.report"),
                ),
                migrations.CreateModel(
                    name="ReportLink",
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
                        ("audience", models.CharField(max_length=12)),
                        (
                            "recipient",
                            models.CharField(
                                choices=[
                                    ("examinee", "Examinee"),
                                    ("guardian", "Guardian"),
                                    ("professional", "Professional"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("professional", models.CharField(blank=True, max_length=200)),
                        ("sent_to", models.EmailField(blank=True, max_length=254)),
                        ("expires_at", models.DateTimeField()),
                        ("code_hash", models.CharField(max_length=64)),
                        ("wrong_codes", models.PositiveSmallIntegerField(default=0)),
                        ("next_try_at", models.DateTimeField(null=True)),
                        (
                            "closed_because",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("revoked", "Closed by staff"),
                                    ("replaced", "Replaced by a new link"),
                                    ("locked", "Locked after too many wrong codes"),
                                    ("expired", "Expired"),
                                    ("consent", "Consent has ended"),
                                    ("barred", "The guardian is barred"),
                                    ("of_age", "The examinee has come of age"),
                                    ("under_age", "The examinee is under the age of consent"),
                                    ("readdressed", "The e-mail address has changed"),
                                    ("superseded", "The report was corrected"),
                                    ("withdrawn", "The report was withdrawn"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("opened_at", models.DateTimeField(null=True)),
                        ("downloaded_at", models.DateTimeField(null=True)),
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
                        (
                            "report",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="links",
                                to="reports.report",
                            ),
                        ),
                        (
                            "shared_by",
                            models.ForeignKey(
                                db_index=False,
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
                    name="FollowUp",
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
                            "step",
                            models.CharField(
                                choices=[
                                    ("letter", "Letter printed"),
                                    ("referral", "Referred to the battery"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("rank", models.FloatField(null=True)),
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
                            "referred_to",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="records.group",
                            ),
                        ),
                        (
                            "sitting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="follow_ups",
                                to="screening.sitting",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "next step",
                        "ordering": ["created_at"],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("sitting", "step"), name="one_follow_up_a_step"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Letterhead",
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
                        ("address", models.TextField(blank=True, max_length=300)),
                        ("contact", models.TextField(blank=True, max_length=300)),
                        ("logo", models.TextField(blank=True, editable=False)),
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
                        "constraints": [
                            models.UniqueConstraint(fields=("organisation",), name="one_letterhead")
                        ],
                    },
                ),
                migrations.AddIndex(
                    model_name="report",
                    index=models.Index(
                        condition=models.Q(("signed_at__isnull", False)),
                        fields=["organisation", "state", "-signed_at"],
                        name="reports_by_state",
                    ),
                ),
                migrations.AddIndex(
                    model_name="report",
                    index=models.Index(
                        condition=models.Q(("listed", True), ("signed_at__isnull", True)),
                        fields=["organisation", "created_at"],
                        name="listed_drafts",
                    ),
                ),
                migrations.AddIndex(
                    model_name="report",
                    index=models.Index(
                        condition=models.Q(("signed_at__isnull", False)),
                        fields=["organisation", "-signed_at"],
                        name="signed_reports",
                    ),
                ),
                migrations.AddIndex(
                    model_name="report",
                    index=models.Index(
                        condition=models.Q(("shared_at__isnull", False)),
                        fields=["organisation", "-shared_at"],
                        name="shared_reports",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="report",
                    constraint=models.UniqueConstraint(
                        fields=("sitting", "version"), name="one_report_a_version"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="report",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("state__in", ["draft", "signed"])),
                        fields=("sitting", "state"),
                        name="one_draft_and_one_signed",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="report",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("shared_at", None), ("signed_by", None), ("state", "draft")),
                            models.Q(
                                models.Q(("state", "draft"), _negated=True),
                                models.Q(("paper", ""), _negated=True),
                                models.Q(("signed_by", None), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="signed_report_is_frozen",
                    ),
                ),
                migrations.AddIndex(
                    model_name="errand",
                    index=models.Index(
                        condition=models.Q(("done", False)),
                        fields=["kind", "organisation", "created_at"],
                        name="open_errands",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="errand",
                    constraint=models.UniqueConstraint(
                        fields=("report", "kind"), name="one_errand_a_kind"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="edition",
                    constraint=models.UniqueConstraint(
                        fields=("report", "audience"), name="one_edition_an_audience"
                    ),
                ),
            ]
        )
    ]

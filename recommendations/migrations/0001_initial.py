import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import recommendations.office.discretion
import records.files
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
                    name="Accommodation",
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
                        ("code", models.CharField(editable=False, max_length=40)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("exam", "In exams"),
                                    ("course", "In teaching and coursework"),
                                    ("study", "For study, never told to instructors"),
                                ],
                                max_length=6,
                                verbose_name="where it applies",
                            ),
                        ),
                        (
                            "name_en",
                            models.CharField(
                                help_text="For advisers and the student.",
                                max_length=160,
                                verbose_name="name",
                            ),
                        ),
                        (
                            "name_es",
                            models.CharField(
                                blank=True, max_length=160, verbose_name="name in Spanish"
                            ),
                        ),
                        (
                            "wording_en",
                            models.CharField(
                                blank=True,
                                help_text="Say what to do, never why. Write {amount} where the amount goes.",
                                max_length=300,
                                validators=[recommendations.office.discretion.check_wording],
                                verbose_name="wording in letters",
                            ),
                        ),
                        (
                            "wording_es",
                            models.CharField(
                                blank=True,
                                max_length=300,
                                validators=[recommendations.office.discretion.check_wording],
                                verbose_name="wording in Spanish letters",
                            ),
                        ),
                        (
                            "unit",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("extra_time", "% extra time"),
                                    ("rest", "minutes of rest an hour"),
                                    ("days", "days"),
                                    ("points", "point type"),
                                ],
                                help_text="Extra time and rest change the end of an exam.",
                                max_length=10,
                            ),
                        ),
                        ("usual_amount", models.PositiveSmallIntegerField(blank=True, null=True)),
                        (
                            "support",
                            models.CharField(
                                blank=True, max_length=3, verbose_name="support in the ranking"
                            ),
                        ),
                        (
                            "is_offered",
                            models.BooleanField(default=True, verbose_name="offered in new plans"),
                        ),
                        (
                            "position",
                            models.PositiveSmallIntegerField(default=1000, editable=False),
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
                        "ordering": ["position", "name_en"],
                    },
                ),
                migrations.CreateModel(
                    name="Course",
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
                        ("code", models.CharField(max_length=40, verbose_name="course code")),
                        ("section", models.CharField(blank=True, max_length=40)),
                        ("title", models.CharField(blank=True, max_length=200)),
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
                        "ordering": ["code", "section"],
                    },
                ),
                migrations.CreateModel(
                    name="Enrolment",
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
                        ("is_dropped", models.BooleanField(default=False)),
                        ("tell", models.BooleanField(null=True)),
                        (
                            "course",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="enrolments",
                                to="recommendations.course",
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
                    name="Exam",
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
                        ("code", models.CharField(max_length=40, verbose_name="course code")),
                        (
                            "section",
                            models.CharField(
                                blank=True,
                                help_text="Leave it empty if every section sits it.",
                                max_length=40,
                            ),
                        ),
                        (
                            "paper",
                            models.CharField(
                                blank=True, help_text="Such as Midterm or Paper 2.", max_length=120
                            ),
                        ),
                        ("day", models.DateField(verbose_name="date")),
                        ("start", models.TimeField()),
                        (
                            "minutes",
                            models.PositiveSmallIntegerField(
                                validators=[
                                    django.core.validators.MinValueValidator(10),
                                    django.core.validators.MaxValueValidator(720),
                                ],
                                verbose_name="length in minutes",
                            ),
                        ),
                        (
                            "room",
                            models.CharField(
                                blank=True,
                                max_length=120,
                                validators=[recommendations.office.discretion.check_name],
                                verbose_name="room for these arrangements",
                            ),
                        ),
                        (
                            "is_cancelled",
                            models.BooleanField(default=False, verbose_name="cancelled"),
                        ),
                        ("is_imported", models.BooleanField(default=False, editable=False)),
                        ("exported_at", models.DateTimeField(editable=False, null=True)),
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
                        "ordering": ["day", "start", "code", "section", "paper"],
                    },
                ),
                migrations.CreateModel(
                    name="Instructor",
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
                            "email",
                            models.EmailField(
                                blank=True, max_length=254, verbose_name="e-mail address"
                            ),
                        ),
                        ("has_news", models.BooleanField(default=False, editable=False)),
                        ("told_at", models.DateTimeField(editable=False, null=True)),
                        (
                            "mail_fault",
                            models.CharField(blank=True, editable=False, max_length=200),
                        ),
                        ("mailings", models.PositiveIntegerField(default=0, editable=False)),
                        ("name", models.CharField(blank=True, max_length=200)),
                        ("former_addresses", models.JSONField(default=list, editable=False)),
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
                    model_name="course",
                    name="instructors",
                    field=models.ManyToManyField(
                        related_name="courses", to="recommendations.instructor"
                    ),
                ),
                migrations.CreateModel(
                    name="Letter",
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
                        ("lines", models.JSONField()),
                        ("last_day", models.DateField()),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("current", "Current"),
                                    ("superseded", "Superseded"),
                                    ("withdrawn", "Withdrawn"),
                                ],
                                default="current",
                                max_length=10,
                            ),
                        ),
                        ("replaces_one", models.BooleanField(default=False)),
                        ("is_known", models.BooleanField(default=False)),
                        ("is_news", models.BooleanField(default=True)),
                        ("sent_at", models.DateTimeField(null=True)),
                        ("acknowledged_at", models.DateTimeField(null=True)),
                        (
                            "enrolment",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="letters",
                                to="recommendations.enrolment",
                            ),
                        ),
                        (
                            "instructor",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="letters",
                                to="recommendations.instructor",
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
                    name="Office",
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
                            "name",
                            models.CharField(
                                default="Student Support Office",
                                max_length=120,
                                validators=[recommendations.office.discretion.check_name],
                                verbose_name="name on letters and e-mails",
                            ),
                        ),
                        (
                            "contact",
                            models.EmailField(
                                blank=True,
                                help_text="Letters show it.",
                                max_length=254,
                                validators=[recommendations.office.discretion.check_name],
                                verbose_name="address for replies",
                            ),
                        ),
                        (
                            "language",
                            models.CharField(
                                choices=[("en", "English"), ("es", "Spanish")],
                                default="en",
                                max_length=2,
                                verbose_name="language of letters",
                            ),
                        ),
                        (
                            "year_starts",
                            models.PositiveSmallIntegerField(
                                choices=[
                                    (1, "January"),
                                    (2, "February"),
                                    (3, "March"),
                                    (4, "April"),
                                    (5, "May"),
                                    (6, "June"),
                                    (7, "July"),
                                    (8, "August"),
                                    (9, "September"),
                                    (10, "October"),
                                    (11, "November"),
                                    (12, "December"),
                                ],
                                default=8,
                                verbose_name="month in which the academic year starts",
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
                    name="Plan",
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
                            "status",
                            models.CharField(
                                choices=[
                                    ("approved", "Approved"),
                                    ("provisional", "Provisional"),
                                    ("declined", "Declined"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("until", models.DateField(null=True)),
                        (
                            "ground",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("no_evidence", "The evidence that was asked for has not come"),
                                    (
                                        "no_need",
                                        "The evidence does not show a need for what was asked",
                                    ),
                                    ("essential", "It would change what the course must assess"),
                                    ("not_enrolled", "The student is not enrolled this term"),
                                    ("not_wanted", "The student no longer wants a plan"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("message", models.TextField(blank=True)),
                        ("is_current", models.BooleanField(default=True)),
                        (
                            "decided_by",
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
                ),
                migrations.CreateModel(
                    name="Grant",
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
                        ("amount", models.PositiveSmallIntegerField(null=True)),
                        ("only_in", models.JSONField(default=list)),
                        (
                            "accommodation",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="recommendations.accommodation",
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
                            "plan",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="grants",
                                to="recommendations.plan",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["accommodation__position", "accommodation__name_en"],
                    },
                ),
                migrations.CreateModel(
                    name="Questionnaire",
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
                            "language",
                            models.CharField(
                                choices=[("en", "English"), ("es", "Español")],
                                default="en",
                                max_length=2,
                            ),
                        ),
                        ("agreed_at", models.DateTimeField(null=True)),
                        ("agreed_to", models.TextField(blank=True)),
                        ("withdrawn_at", models.DateTimeField(null=True)),
                        ("answers", models.JSONField(default=dict)),
                        ("history", models.JSONField(default=dict)),
                        ("comments", models.TextField(blank=True, max_length=4000)),
                        ("answered_at", models.DateTimeField(null=True)),
                        ("finished_at", models.DateTimeField(null=True)),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="questionnaires",
                                to="records.examinee",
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
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="RuleChange",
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
                        ("rule", models.CharField(max_length=60)),
                        (
                            "action",
                            models.CharField(
                                choices=[
                                    ("added", "Added"),
                                    ("edited", "Edited"),
                                    ("switched_off", "Switched off"),
                                    ("switched_on", "Switched on"),
                                    ("restored", "Restored"),
                                    ("removed", "Removed"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("differences", models.JSONField(default=dict)),
                        ("is_on", models.BooleanField(default=True)),
                        ("is_latest", models.BooleanField(default=True)),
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
                ),
                migrations.CreateModel(
                    name="Student",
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
                            "email",
                            models.EmailField(
                                blank=True, max_length=254, verbose_name="e-mail address"
                            ),
                        ),
                        ("has_news", models.BooleanField(default=False, editable=False)),
                        ("told_at", models.DateTimeField(editable=False, null=True)),
                        (
                            "mail_fault",
                            models.CharField(blank=True, editable=False, max_length=200),
                        ),
                        ("mailings", models.PositiveIntegerField(default=0, editable=False)),
                        (
                            "name",
                            models.CharField(
                                max_length=201,
                                validators=[recommendations.office.discretion.check_name],
                                verbose_name="name on letters",
                            ),
                        ),
                        (
                            "number",
                            models.CharField(
                                help_text="As the enrolment files give it.",
                                max_length=100,
                                validators=[recommendations.office.discretion.check_name],
                                verbose_name="student number",
                            ),
                        ),
                        (
                            "language",
                            models.CharField(
                                choices=[("en", "English"), ("es", "Spanish")],
                                default="en",
                                max_length=2,
                                verbose_name="language of their page",
                            ),
                        ),
                        (
                            "need",
                            models.CharField(
                                choices=[
                                    ("reading", "Dyslexia or reading difficulties"),
                                    ("learning", "Another learning difficulty"),
                                    ("attention", "Attention"),
                                    ("autism", "Autism"),
                                    ("hearing", "Hearing"),
                                    ("vision", "Vision"),
                                    ("mobility", "Mobility or dexterity"),
                                    ("mental_health", "Mental health"),
                                    ("illness", "Long-term illness"),
                                    ("other", "Another need"),
                                ],
                                default="reading",
                                help_text="Only advisers see it. Supports are ranked only for reading difficulties.",
                                max_length=14,
                                verbose_name="main need",
                            ),
                        ),
                        (
                            "has_left",
                            models.BooleanField(
                                default=False, verbose_name="has left, or no longer uses the office"
                            ),
                        ),
                        ("taken_on", models.BooleanField(default=False, editable=False)),
                        ("search_text", models.TextField(editable=False)),
                        (
                            "examinee",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="student",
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
                ),
                migrations.CreateModel(
                    name="Referral",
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
                        ("source", models.UUIDField(unique=True)),
                        ("accommodations", models.JSONField(default=list)),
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
                            "student",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="referrals",
                                to="recommendations.student",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="plan",
                    name="student",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plans",
                        to="recommendations.student",
                    ),
                ),
                migrations.CreateModel(
                    name="Note",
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
                        ("text", models.TextField(max_length=4000)),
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
                            "written_by",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "student",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="notes",
                                to="recommendations.student",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="ExportedSeat",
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
                        ("details", models.TextField()),
                        (
                            "exam",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="exported_seats",
                                to="recommendations.exam",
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
                            "student",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="exported_seats",
                                to="recommendations.student",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.AddField(
                    model_name="enrolment",
                    name="student",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="recommendations.student",
                    ),
                ),
                migrations.CreateModel(
                    name="Document",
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
                                    ("assessment", "A full assessment"),
                                    ("medical", "A letter from a health professional"),
                                    ("earlier_plan", "A formal plan from a school or college"),
                                    ("screening", "A screening"),
                                    ("other", "Something else"),
                                ],
                                max_length=12,
                                verbose_name="what it is",
                            ),
                        ),
                        ("issuer", models.CharField(max_length=200, verbose_name="who wrote it")),
                        ("dated", models.DateField(verbose_name="its date")),
                        (
                            "file",
                            models.FileField(
                                blank=True, max_length=200, upload_to=records.files.private_path
                            ),
                        ),
                        (
                            "added_by",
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
                            "student",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="documents",
                                to="recommendations.student",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="SupportRating",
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
                        ("support", models.CharField(max_length=3)),
                        ("rating", models.PositiveSmallIntegerField()),
                        (
                            "examinee",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="support_ratings",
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
                ),
                migrations.CreateModel(
                    name="Term",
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
                            "name",
                            models.CharField(
                                max_length=60,
                                validators=[recommendations.office.discretion.check_name],
                            ),
                        ),
                        ("starts_on", models.DateField(verbose_name="first day")),
                        (
                            "ends_on",
                            models.DateField(
                                help_text="Include the exams: letters end on this day.",
                                verbose_name="last day",
                            ),
                        ),
                        ("feedback_asked", models.BooleanField(default=False, editable=False)),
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
                        "ordering": ["-starts_on"],
                    },
                ),
                migrations.AddField(
                    model_name="plan",
                    name="term",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="plans",
                        to="recommendations.term",
                    ),
                ),
                migrations.CreateModel(
                    name="Feedback",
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
                        ("rating", models.PositiveSmallIntegerField(null=True)),
                        (
                            "accommodation",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="recommendations.accommodation",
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
                            "student",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="feedback",
                                to="recommendations.student",
                            ),
                        ),
                        (
                            "term",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="feedback",
                                to="recommendations.term",
                            ),
                        ),
                    ],
                ),
                migrations.AddField(
                    model_name="exam",
                    name="term",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exams",
                        to="recommendations.term",
                    ),
                ),
                migrations.AddField(
                    model_name="course",
                    name="term",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="courses",
                        to="recommendations.term",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="accommodation",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "code"), name="one_entry_a_code"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="instructor",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "email"), name="one_instructor_an_address"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="letter",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("state", "current")),
                        fields=("enrolment", "instructor"),
                        name="one_current_letter",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="office",
                    constraint=models.UniqueConstraint(fields=("organisation",), name="one_office"),
                ),
                migrations.AddConstraint(
                    model_name="grant",
                    constraint=models.UniqueConstraint(
                        fields=("plan", "accommodation"), name="granted_once"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="rulechange",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("is_latest", True)),
                        fields=("organisation", "rule"),
                        name="one_latest_change_a_rule",
                    ),
                ),
                migrations.AddIndex(
                    model_name="student",
                    index=models.Index(
                        fields=["organisation", "search_text"], name="student_order"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="student",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("number", ""), _negated=True),
                        fields=("number", "organisation"),
                        name="one_student_a_number",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="enrolment",
                    constraint=models.UniqueConstraint(
                        fields=("student", "course"), name="one_enrolment_a_course"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="supportrating",
                    constraint=models.CheckConstraint(
                        condition=models.Q(("rating__lte", 5)), name="support_rating_to_5"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="term",
                    constraint=models.UniqueConstraint(
                        fields=("organisation", "name"), name="one_term_a_name"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="term",
                    constraint=models.CheckConstraint(
                        condition=models.Q(("ends_on__gte", models.F("starts_on"))),
                        name="term_runs_forward",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="plan",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("student", "term"),
                        name="one_current_plan",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="plan",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("ground", ""), ("status", "approved"), ("until", None)),
                            models.Q(
                                ("ground", ""), ("status", "provisional"), ("until__isnull", False)
                            ),
                            models.Q(
                                ("status", "declined"),
                                ("until", None),
                                models.Q(("ground", ""), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="plan_has_its_date_or_ground",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="feedback",
                    constraint=models.CheckConstraint(
                        condition=models.Q(("rating__lte", 5)), name="feedback_in_range"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="course",
                    constraint=models.UniqueConstraint(
                        fields=("term", "code", "section"), name="one_course_a_code"
                    ),
                ),
            ]
        )
    ]

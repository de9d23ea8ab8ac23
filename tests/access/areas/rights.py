"""Requests, copies, retention, the research export, and the office's corrections."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from recommendations.models import Student
from records.links import services as links
from records.rights.models import Copy, Hold, ResearchExport
from tests.access.rows import ADMINISTRATOR, ADVISER, ANYONE, CLINICAL, LEAD, button, form, page
from tests.records.rights.asking import asked

TABLE = {
    "data_requests": page(ADMINISTRATOR),
    "data_request_add": form(ADMINISTRATOR),
    "data_request": page(ADMINISTRATOR, "copy_request"),
    "data_request_extend": form(ADMINISTRATOR, "copy_request"),
    "data_request_close": form(ADMINISTRATOR, "copy_request", outcome="withdrawn"),
    "data_request_copy": button(ADMINISTRATOR, "copy_request"),
    "data_request_send": form(ADMINISTRATOR, "copy_request"),
    "data_request_erase": form(ADMINISTRATOR, "erasure_request"),
    "data_copies": page(CLINICAL | ADVISER),
    "data_copy": page(CLINICAL, "copy_part"),
    "data_copy_link": form(ANYONE, "copy_token"),
    "retention": page(ADMINISTRATOR),
    "retention_periods": form(ADMINISTRATOR, years=6, until_age=25),
    "retention_confirm": form(ADMINISTRATOR),
    "hold_add": form(ADMINISTRATOR),
    "hold_case": form(ADMINISTRATOR, "asker", reason="law"),
    "hold_lift": button(ADMINISTRATOR, "hold"),
    "research_export": form(LEAD),
    "research_download": page(LEAD, "research_export"),
    "office_student_withdraw": form(ADVISER, "asking_student", purposes=["calibration"]),
    "office_student_merge": form(ADVISER, "asking_student"),
}


def records(clinic, known):
    asker, own = (
        clinic.register(purposes=(), email="o@home.example"),
        {"organisation": clinic.organisation},
    )
    request, day = asked(clinic, asker, "copy"), timedelta(days=1)
    file = ContentFile(b"PK", "copy.zip")
    copy = Copy.objects.create(
        **own,
        examinee=asker,
        request=request,
        expires_at=timezone.now() + day,
        file=file,
        sent_to=asker.email,
    )
    return {
        "asker": asker,
        "copy_request": request,
        "erasure_request": asked(clinic, asker, "erasure"),
        "copy_part": copy.parts.create(**own, side="clinic", name=asker.name, file=copy.file.name),
        "copy_token": links.mint("data_copy_link", copy, lifetime=day).split("/")[-2],
        "hold": Hold.objects.create(
            **own, examinee=asker, reason="claim", placed_by=clinic.administrator
        ),
        "research_export": ResearchExport.objects.create(**own, made_by=clinic.lead),
        "asking_student": Student.objects.create(
            **own, examinee=asker, name="Ola Asker", taken_on=True
        ),
    }

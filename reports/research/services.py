"""Making, sending and withdrawing a research export."""

import tempfile
import zipfile
from datetime import timedelta
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.core.files.base import File
from django.db import transaction
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone

from recommendations.engine.supports.items import ITEMS
from recommendations.questionnaire.answering import answers_deleted
from recommendations.questionnaire.words import item_name
from records import files
from records.audit import log as audit
from records.consent.checks import lock_cases
from records.consent.models import Purpose
from records.consent.services import consent_decided
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run, StartAgain
from records.jobs.sweeps import HOUR, sweep
from records.members.roles import require
from records.models import Consent, Examinee, Member, Organisation
from records.rights.models import ResearchExport, ResearchFile
from reports.research import choosing

LASTS = timedelta(days=7)
# Withdrawing from sharing also ends the use of a questionnaire.
RESTS_ON = (Purpose.RESEARCH, Purpose.SCREENING, Purpose.EYE_TRACKING, Purpose.SHARING)


@transaction.atomic
def ask_for_export(recipient: str, *, by: Member) -> ResearchExport:
    require(by, "research.export")
    export = ResearchExport.objects.create(
        organisation=by.organisation, recipient=recipient, made_by=by
    )
    audit.record(by, "research.requested", export)
    jobs.enqueue(make_research_export, export)
    return export


@jobs.job("Making the research export", permission="research.export", queue=Queue.HEAVY)
def make_research_export(run: Run) -> None:
    export = ResearchExport.objects.get(pk=run.job.subject_id)
    with files.scratch() as file:
        people, sources = _write_zip(file, export.organisation, run)
        with run.finishing():
            lock_cases(people)
            if not choosing.are_allowed(sources, export.organisation):
                raise StartAgain  # without whoever withdrew, or was erased, while this ran
            made = ResearchFile.objects.create(
                organisation=export.organisation,
                export=export,
                file=File(file, "research.zip"),
                sources=sorted(sources),
                expires_at=timezone.now() + LASTS,
            )
            listing = ResearchFile.examinees.through
            rows = (listing(researchfile=made, examinee_id=each) for each in people)
            listing.objects.bulk_create(rows, batch_size=1000)
            ResearchExport.objects.filter(pk=export.pk).update(people=len(people))
            audit.record(None, "research.made", export)


def _write_zip(file: IO[bytes], organisation: Organisation, run: Run) -> tuple[set[UUID], set[str]]:
    """Returns who is in it, and the ids of what was read."""
    from reports.research.tables import Tables  # it brings in the mathematics

    sets, sheets = choosing.sets(), choosing.allowed_sheets(organisation)
    if not sets and not sheets:
        raise Refused("Nobody with results has consented to research.")
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        root = Path(folder)
        tables, parts = Tables(root), []
        for done, each in enumerate(sets):
            run.progress(0.9 * done / len(sets), f"Writing table {done + 1} of {len(sets)}")
            parts.append(tables.write(each))
        if sheets:
            parts.append(tables.write_sheets(sheets))
        context = {
            "parts": parts,
            "kinds": {each["kind"] for each in parts},
            "simulated": organisation.is_demonstration,
            "items": [(code, item_name(code)) for code in ITEMS],
        }
        codebook = render_to_string("reports/research/codebook.txt", context)
        (root / "codebook.txt").write_text(codebook, "utf-8")
        with zipfile.ZipFile(file, "w") as archive:
            for path in sorted(root.rglob("*.*")):
                undated = zipfile.ZipInfo(path.relative_to(root).as_posix())
                undated.external_attr = 0o600 << 16
                archive.writestr(undated, path.read_bytes(), zipfile.ZIP_DEFLATED)
    sittings = [sitting for each in sets for sitting in each.sittings]
    people = {each.examinee_id for each in sittings} | set(sheets)
    return people, {*(str(each.pk) for each in sittings), *map(str, sheets)}


def fetch_export(export: ResearchExport, *, by: Member) -> ResearchFile:
    """Consent can run out with nobody there to announce it, so each download asks."""
    require(by, "research.export", export)
    made = ResearchFile.objects.filter(export=export, expires_at__gt=timezone.now()).first()
    if made and choosing.are_allowed(made.sources, by.organisation):
        with transaction.atomic():
            people = made.examinees.only("organisation")
            audit.record_thousands(by, "research.downloaded", [export, *people])
        return made
    _discard(export=export)
    raise Refused(
        "This export has expired, or holds someone who may no longer be in it. Make a new one."
    )


@receiver(consent_decided)
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    if consent.purpose in RESTS_ON and consent.decision != Consent.Decision.GIVEN:
        _discard(examinees=consent.examinee)


@receiver(answers_deleted)
def follow_deletion(examinee: Examinee, **kwargs: Any) -> None:
    _discard(examinees=examinee)


@sweep(every=HOUR)
def expired_research_files(organisation: Organisation) -> None:
    _discard(expires_at__lte=timezone.now())


def _discard(**which: Any) -> None:
    for made in ResearchFile.objects.filter(**which).defer("sources"):
        with transaction.atomic():
            files.drop(made.file)
            made.delete()

import re
from datetime import date, timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.utils import timezone

from records.errors import Refused
from records.examinees.services import add_guardian
from records.jobs.running import due, run_job
from records.models import AuditEntry, Examinee, Job
from reports.delivery.bundles import services
from reports.delivery.bundles.packing import file_name
from reports.editions.pdf import pdf_of
from reports.models import Bundle, Edition
from reports.services import start_correction
from tests.classes import HARD_NAMES
from tests.reports.delivery.sending import group_of, signed, tagged_pages
from tests.visiting import Visitor, outside_any_organisation, pages_of, run_jobs, url


def made(clinic, group, **options):
    services.request_bundle(group, audience="family", **options, by=clinic.staff)
    run_jobs()
    return Bundle.objects.get()


def test_the_zip_has_the_signed_bytes_and_each_envelope_starts_a_sheet(clinic):
    reports = [
        signed(clinic, given_name="Ann"),
        signed(clinic, given_name="Bo", first_language="es"),
    ]
    ann = reports[0].examinee
    barred = add_guardian(ann, name="Lee Barred", by=clinic.staff)
    ann.guardianships.filter(pk=barred.pk).update(barred=True)
    kept = pdf_of(reports[0], "family")
    group, staff = group_of(clinic, *(each.examinee for each in reports)), Visitor(clinic.staff)
    staff.send("group_reports", group, audience="family")
    run_jobs()
    assert "2 reports are ready" in staff.read("group_reports", group)

    archive = ZipFile(BytesIO(staff.download("bundle_archive", Bundle.objects.get())))
    pdfs = [archive.read(name) for name in archive.namelist()]
    assert pdfs == [kept, pdf_of(reports[1], "family")]
    collated = staff.download("bundle_collated", Bundle.objects.get())
    pages, first, second = pages_of(collated), *map(pages_of, pdfs)
    start = 2 + len(first) + len(first) % 2
    assert "To the family of Ann Quarrington Peregrine Quarrington 4B" in pages[0]
    assert "A la familia de Bo Quarrington" in pages[start]
    assert pages[1:start] == ["", *first, *[""] * (len(first) % 2)]
    assert pages[start + 1 :] == ["", *second, *[""] * (len(second) % 2)]
    assert not re.search("d[iy]slexia|Lee", pages[0] + pages[start])
    assert tagged_pages(collated) == [number for number, text in enumerate(pages) if text]
    assert AuditEntry.objects.filter(action="report.downloaded", case=ann.reference).count() == 2


def test_file_names_are_safe_and_distinct():
    names = [*HARD_NAMES, "../../etc", "CON", "a\u202efdp.exe", "𠀀" * 100, "", "Ann", "ANN"]
    made = [file_name(n, Examinee(given_name=name)) for n, name in enumerate(names)]
    assert len({name.casefold() for name in made}) == len(names)
    for name in made:
        assert re.fullmatch(r"\d{3}-[^\s/\\.<>=:'\u202e]+\.pdf", name)
        assert len(name.encode()) < 255
    assert all(name in "".join(made) for name in ("Zoë-O-Neil-Nuñez", "李明", "محمد", "अनु"))


@pytest.mark.usefixtures("no_collating")
def test_the_page_says_who_was_left_out_and_why(clinic):
    names = "Ann", "Bo", "Cy", "Di", "Ed", "Gus"
    ann, bo, cy, di, ed, gus = (signed(clinic, given_name=name, family_name="") for name in names)
    clinic.sit(gus.examinee, taken_on=date(2021, 5, 6))
    clinic.withdraw(ann.examinee, "sharing")
    clinic.withdraw(bo.examinee, "screening")
    start_correction(cy, reason="A slip", by=clinic.diagnostician)
    clinic.rate(clinic.sit(di.examinee), 3)
    ed.examinee.guardianships.update(barred=True)
    flo = clinic.register(given_name="Flo", family_name="")
    group = group_of(clinic, flo, *(each.examinee for each in (ann, bo, cy, di, ed, gus)))

    assert list(made(clinic, group).reports.all()) == [ann]
    assert (
        "Bo No consent to screening Cy A correction is not signed yet Di The latest report is not "
        "signed yet Ed Every guardian is barred Flo No report yet Gus The latest sitting has no"
    ) in Visitor(clinic.staff).read("group_reports", group)
    assert list(made(clinic, group, outside=True).reports.all()) == [ed]
    assert "Ann No consent to sharing" in Visitor(clinic.staff).read("group_reports", group)


@pytest.mark.usefixtures("no_collating")
def test_a_stored_download_goes_when_anyone_in_it_changes(clinic, commits, set_clock):
    ann, bo = signed(clinic, given_name="Ann"), signed(clinic, given_name="Bo")
    group = group_of(clinic, ann.examinee, bo.examinee)
    bundle = made(clinic, group)
    files = [Path(bundle.archive.path), Path(bundle.collated.path)]
    assert Visitor(clinic.diagnostician).get(url("bundle_archive", bundle)).status_code == 302

    def correct():
        start_correction(bo, reason="A slip", by=clinic.diagnostician)
        clinic.sign(bo.sitting)

    for change in (
        correct,
        lambda: bo.examinee.guardianships.update(barred=True),
        lambda: bo.examinee.memberships.all().delete(),
        lambda: bo.examinee.consents.update(valid_through="2020-01-01"),
    ):
        with transaction.atomic():
            change()
            with pytest.raises(Refused, match="changed"):
                services.hand_over(bundle, collated=False, by=clinic.staff)
            transaction.set_rollback(True)

    clinic.withdraw(bo.examinee, "sharing")
    assert Visitor(clinic.staff).download("bundle_archive", bundle)
    with commits():
        clinic.withdraw(bo.examinee, "screening")
    assert not any(file.exists() for file in files)
    assert "so it is deleted" in Visitor(clinic.staff).read("group_reports", group)

    bundle = made(clinic, group)
    set_clock(timezone.now() + timedelta(hours=25))
    with pytest.raises(Refused, match="expired"):
        services.hand_over(bundle, collated=True, by=clinic.staff)
    with commits():
        services.delete_expired_bundles(clinic.organisation)
    assert not Path(bundle.archive.path).exists()


@pytest.mark.usefixtures("no_collating")
def test_a_second_worker_starts_at_the_far_end_and_a_withdrawal_stops_the_job(clinic, monkeypatch):
    ann, bo = signed(clinic, given_name="Ann"), signed(clinic, given_name="Bo")
    group = group_of(clinic, ann.examinee, bo.examinee)
    services.request_bundle(group, audience="family", by=clinic.staff)
    outside_any_organisation(run_job, due(["quick"]).get().pk)
    assert [each.report for each in Edition.objects.exclude(pdf="")] == [bo]
    assert due(["quick"]).count() == 1

    monkeypatch.setattr(
        services.packing, "collate", lambda *_, into: clinic.withdraw(ann.examinee, "screening")
    )
    run_jobs()
    assert not Bundle.objects.get().archive
    assert not Job.objects.exclude(state="done").exists()

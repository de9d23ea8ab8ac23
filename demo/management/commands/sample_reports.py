from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command

from demo import seeding
from demo.cases import CASES
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.management.failing import plain_errors
from records.organisations.workplace import working_in
from reports.editions.pdf import pdf_of
from reports.models import Audience, Report

SUFFIXES = {Audience.PROFESSIONAL: "", Audience.FAMILY: "-family"}


class Command(BaseCommand):
    help = "Write the demonstration's reports, of simulated people, as PDFs in both versions."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            options["folder"].mkdir(parents=True, exist_ok=True)
        self.stderr.write("Simulating, calibrating and scoring...", style_func=str)
        call_command("migrate", verbosity=0)
        organisation = seeding.seed(password=None)
        seeding.finish_here(organisation)
        with working_in(organisation):
            reports = Report.objects.filter(
                consenting(Purpose.SCREENING, "sitting__examinee"),
                sitting__examinee__external_id__in=CASES,
            ).order_by("sitting__examinee__external_id", "sitting__taken_on", "version")
            latest = {report.examinee.external_id: report for report in reports}
            for key, report in latest.items():
                for audience, suffix in SUFFIXES.items():
                    pdf, path = pdf_of(report, audience), options["folder"] / f"{key}{suffix}.pdf"
                    with plain_errors():
                        path.write_bytes(pdf)
                    self.stdout.write(str(path))

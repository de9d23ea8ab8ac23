from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from records.roster.matching import match
from records.roster.reading import read_roster
from records.tables import AmbiguousDates, DateOrder, Faults, TableError, write_csv

HEADER = ("external_id", "given_name", "family_name", "date_of_birth", "group", "guardian_email")


class Command(BaseCommand):
    help = "Read a roster as if everyone in it were new, and print it as CSV as it was understood."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a CSV file or an Excel workbook")
        parser.add_argument(
            "--dates",
            type=DateOrder,
            choices=list(DateOrder),
            help="the order of day and month, if the file does not settle it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path, faults = options["file"], Faults(options["file"].name)
        try:
            file = read_roster(path, today=timezone.localdate(), order=options["dates"])
            found = match(file.lines, [])
            for fault in file.wrong + found.wrong:
                faults.add(fault.cause, fault.row, fault.column)
            faults.check()
        except AmbiguousDates as doubt:
            raise CommandError(f"{doubt} Add --dates day-first or --dates month-first.") from None
        except TableError as error:
            raise CommandError(str(error)) from None
        notes = [f"Row {fault.row} is left out: {fault.cause}" for fault in found.duplicate]
        notes += [f"Not used: {', '.join(file.unused)}."] if file.unused else []
        for note in notes:
            self.stderr.write(note, style_func=str)
        lines = (line for person in found.people for line in person.lines)
        rows = (
            (
                line.external_id,
                *line.who,
                "; ".join(line.groups),
                "; ".join(contact.email for contact in line.guardians if contact.email),
            )
            for line in sorted(lines, key=lambda line: line.row)
        )
        write_csv(self.stdout, HEADER, rows)

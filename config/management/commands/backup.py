from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from config.backup import archive, ledger, making, sealing
from records.management.failing import plain_errors


class Command(BaseCommand):
    help = "Write the database, the files and the secret key to one encrypted file."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        keys = parser.add_mutually_exclusive_group()
        keys.add_argument(
            "--new-key", type=Path, metavar="KEY_FILE", help="make a key for this and later backups"
        )
        keys.add_argument(
            "--to", action="append", metavar="PUBLIC_KEY", help="an age key, in place of those kept"
        )
        keys.add_argument(
            "--verify", type=Path, metavar="KEY_FILE", help="check the file, and write nothing"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with plain_errors():
            if options["verify"]:
                manifest, totals = archive.verify(file, sealing.identities(options["verify"]))
                made = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC by Lexiscope {manifest.version}"
                self.stdout.write(f"{file} is whole: {totals}, backed up at {made}.")
            else:
                totals = self.back_up(file, options["new_key"], options["to"] or [])
        if lost := totals.missing_files:
            raise CommandError(
                f"The backup can be restored, but lacks files that were already missing from the "
                f"data folder: {len(lost)}, such as {lost[0]}."
            )

    def back_up(self, file: Path, new_key: Path | None, to: list[str]) -> archive.Totals:
        if not file.resolve().parent.is_dir():
            raise CommandError(f"{file}: its folder does not exist.")
        if file.resolve().is_relative_to(settings.MEDIA_ROOT):
            raise CommandError(f"Put the backup outside {settings.MEDIA_ROOT}.")
        if (new_key and new_key.resolve() == file.resolve()) or not sealing.may_replace(file):
            raise CommandError(f"{file} is not a backup, so it is not replaced. Give another name.")
        making.check_possible()  # before a key is made for it
        if new_key:
            sealing.make_key(new_key)
            self.stdout.write(
                f"Only {new_key} opens these backups. Move it off this computer, and keep a copy."
            )
        totals = making.back_up(file, sealing.recipients(to))
        self.stdout.write(f"Backed up {totals} to {file}.")
        if ledger.path().stat().st_dev == settings.DATA_FOLDER.stat().st_dev:
            self.stdout.write(
                f"A restore also needs the current ledger, {ledger.path()}, which is on the same "
                "disk as the data. Set LEXISCOPE_LEDGER to a file on another."
            )
        return totals

from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from config.backup import restoring, sealing
from records.management.failing import plain_errors


class Command(BaseCommand):
    help = "Restore a backup, then repeat the erasures and withdrawals made since."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--key", type=Path, required=True, metavar="KEY_FILE")
        parser.add_argument("--replace", action="store_true", help="destroy the data that is here")
        parser.add_argument(
            "--moving",
            action="store_true",
            help="nothing has run since the backup, so keep links, tokens and waiting e-mails",
        )
        parser.add_argument(
            "--without-ledger",
            action="store_true",
            help="go on although erased people and withdrawn consents may come back",
        )
        parser.add_argument(
            "--unsettled", choices=["erase", "keep"], help="for erasures with no known outcome"
        )
        parser.add_argument(
            "--administrator",
            action="append",
            default=[],
            metavar="EMAIL",
            help="make this member an administrator, and print their password link",
        )

    def handle(self, *args: Any, file: Path, key: Path, **options: Any) -> None:
        choices = restoring.Choices(**{f.name: options[f.name] for f in fields(restoring.Choices)})
        settings.PUBLIC_URL = settings.PUBLIC_URL or settings.USUAL_URL
        with plain_errors():
            self.stdout.write("\n".join(restoring.restore(file, sealing.identities(key), choices)))

from django.conf import settings
from django.core.management import CommandError

from config import data_folder
from config.management.commands import serve
from demo import accounts, seeding
from records.models import Organisation


class Command(serve.Command):
    help = "Run a demonstration clinic, with simulated people, in a data folder of its own."

    def prepare(self) -> None:
        if Organisation.objects.filter(is_demonstration=False).exists():
            raise CommandError(
                "This database holds a real organisation, so it cannot hold the demonstration. "
                "Set LEXISCOPE_DATA to another folder, and unset DATABASE_URL."
            )
        self.password = data_folder.kept_secret(settings.DATA_FOLDER / "demo-password", size=12)
        if not Organisation.objects.exists():
            self.stderr.write("Setting up the demonstration...", style_func=str)
            seeding.seed(password=self.password)

    def greeting(self, address: str) -> list[str]:
        return [
            f"The Lexiscope demonstration is running at {address}",
            "",
            f"Sign in with the password  {self.password}  as any of:",
            *(f"  {account.email:<30}{account.description}" for account in accounts.ACCOUNTS),
            "",
            "Everyone in it is simulated. Scores and reports appear within a minute.",
        ]

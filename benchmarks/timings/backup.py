"""Backing up and restoring a small clinic and a large one, beside a plain copy or pg_dump."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import django

from benchmarks.timings.measuring import CannotMeasure, run_python, seconds_taken
from benchmarks.validation.tables import Table

SIZES = (1_000, 100_000)
HEAD = "head@school.example"
SUBTESTS, ANSWERS, FILE_BYTES, PEOPLE_A_FILE = 9, 49, 50_000, 10


def table(sizes: Sequence[int] = SIZES) -> Table:
    server = os.environ.get("DATABASE_URL", "")
    peer = "pg_dump and a copy of the files" if server else "a copy of the stopped data folder"
    result = Table(
        "Backup and restore",
        f"On {'PostgreSQL' if server else 'SQLite'}, whole commands. Each simulated examinee has "
        f"a sitting of {SUBTESTS * ANSWERS} answers, and one in {PEOPLE_A_FILE} a file of "
        f"{FILE_BYTES // 1000} kB. The baseline, {peer}, encrypts nothing.",
        ["examinees", "step", "seconds", "peak memory, MB", "backup, MB"],
    )
    private = import_module("tests.installation.services").private_database
    for people in sizes:
        database = private() if server else nullcontext("")
        with tempfile.TemporaryDirectory() as scratch, database as url:
            data, file, key = (Path(scratch, name) for name in ("data", "backup", "key"))
            own = {"LEXISCOPE_DATA": str(data), "DATABASE_URL": url}
            choices = ["--replace", "--administrator", HEAD]
            with patch.dict(os.environ, own, LEXISCOPE_LEDGER="", REDIS_URL="", SECRET_KEY=""):
                run_python("-m", __name__, str(people))
                runs = {
                    "backup": run_python("manage.py", "backup", file, "--new-key", key),
                    "verify": run_python("manage.py", "backup", file, "--verify", key),
                    "restore": run_python("manage.py", "restore", file, "--key", key, *choices),
                }
            size = f"{file.stat().st_size / 1e6:.0f}"
            for step, run in runs.items():
                figures = [f"{run.seconds:.1f}", f"{1000 * run.gigabytes:.0f}", size]
                result.rows.append([f"{people:,}", step, *figures])
            result.rows.append([f"{people:,}", "baseline", f"{_baseline(data, url):.2f}", "", ""])
    return result


def _baseline(data: Path, url: str) -> float:
    if url and not shutil.which("pg_dump"):
        raise CannotMeasure("pg_dump is not installed.")

    def copy() -> None:
        copied = shutil.copytree(data, data.with_name("copy"))
        if url:
            subprocess.run(["pg_dump", "-Fc", "-f", copied / "dump", url], check=True)  # noqa: S603, S607

    return seconds_taken(copy)


def _fill(people: int) -> None:
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.db import transaction

    from records.models import Consent, Examinee
    from records.organisations.services import found_organisation
    from records.organisations.workplace import working_in
    from screening.models import Sitting, SubtestAnswers
    from screening.sittings.models import Answer
    from screening.versions.services import test_with_items

    call_command("migrate", verbosity=0)
    head = found_organisation("School", member_name="A", email=HEAD, roles=["administrator"])
    school, chance = head.organisation, random.Random(0)  # noqa: S311
    with working_in(school), transaction.atomic():
        test = test_with_items(school, "Battery", "en", ["s0.0"])
        for number in range(people):
            child = Examinee.objects.create(organisation=school, given_name=f"Child {number}")
            sitting = Sitting.objects.create(organisation=school, examinee=child, test=test, age=9)
            answers = [
                Answer(str(item), chance.randrange(2), chance.randrange(9000) / 1000)
                for item in range(SUBTESTS * ANSWERS)
            ]
            SubtestAnswers.objects.bulk_create(
                SubtestAnswers.of(sitting, f"s{n}", answers[n::SUBTESTS]) for n in range(SUBTESTS)
            )
            if number % PEOPLE_A_FILE == 0:
                Consent.objects.create(
                    organisation=school,
                    examinee=child,
                    purpose="research",
                    decision="refused",
                    decided_on=school.today(),
                    scan=ContentFile(chance.randbytes(FILE_BYTES), "scan.pdf"),
                )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    _fill(int(sys.argv[1]))

"""A roster of 10,000 previewed and imported through the pages, and duplicates found in 100,000."""

import json
import random
import re
from collections.abc import Iterator
from datetime import date, timedelta

from benchmarks.timings.measuring import CannotMeasure, run_python, seconds_taken
from benchmarks.timings.starting import django_started
from benchmarks.validation.tables import Table, Target

ROWS, CLINIC, BASELINE_ROWS = 10_000, 100_000, 200
BOTH = Target("preview and import, s", ".2f", high=10)
PAGE = Target("page, s", ".2f", high=0.2)
HEADER = "Student ID;First name;Surname;DOB;Class;Parent;Parent e-mail"


def table() -> Table:
    result = Table(
        "Rosters",
        f"{ROWS:,} simulated children, each with a class and a guardian, on SQLite, in seconds: "
        "upload, preview page, confirmation and the import's job. The baseline registers "
        f"{BASELINE_ROWS} of them one by one through the ordinary services, and is scaled up.",
        ["case", "seconds", "target"],
    )
    for name, seconds in json.loads(run_python("-m", __name__).output).items():
        if name.startswith("baseline"):
            result.rows.append([name, BOTH.show(seconds), ""])
        else:
            target = PAGE if name.startswith("page") else BOTH
            result.rows.append([name, result.judge(target, seconds, name), str(target)])
    return result


def _children(first: int, count: int) -> Iterator[tuple[str, str, str, date]]:
    """Names repeat as real ones do: a few are very common."""
    chance = random.Random(first)  # noqa: S311
    syllables = [one + two for one in "bcdfghjklmnprstvz" for two in "aeioué"]
    words = ["".join(chance.choices(syllables, k=3)).title() for _ in range(5000)]
    weights = [1 / (rank + 10) for rank in range(len(words))]
    given, family = (chance.choices(words[:n], weights[:n], k=count) for n in (500, 5000))
    for number in range(count):
        born = date(2009, 1, 1) + timedelta(days=chance.randrange(3650))
        yield f"{first + number:06}", given[number], family[number], born


def roster_of(first: int, count: int = ROWS, *, corrected: bool = False) -> bytes:
    lines = (
        f"{id_};{given};{family}{'s' * (corrected and n % 10 == 0)};{born:%d/%m/%Y};"
        f"Class {(first + n) // 30};Pat {family};p{id_}@home.example"
        for n, (id_, given, family, born) in enumerate(_children(first, count))
    )
    return "\r\n".join([HEADER, *lines]).encode("cp1252")


def _measure() -> dict[str, float]:
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.core.management import call_command
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    from records import bulk
    from records.examinees.services import add_guardian, save_examinee
    from records.groups.services import add_to_group, create_group
    from records.jobs.running import run_all_due
    from records.models import Examinee
    from records.organisations.services import found_organisation
    from records.organisations.workplace import working_in

    call_command("migrate", verbosity=0)
    staff = found_organisation("School", member_name="A", email="a@s.example", roles=["staff"])
    client = Client(headers={"host": "localhost"})
    client.force_login(staff)

    def through_pages(content: bytes, expected: str) -> float:
        def visit() -> None:
            file = SimpleUploadedFile("roster.csv", content)
            address = client.post(reverse("roster_upload"), {"file": file})["Location"]
            page = client.get(address).content.decode()
            if seen := re.search(r'name="seen" value="(\w+)"', page):
                client.post(f"{address}import/", {"seen": seen[1]})
                run_all_due()
                page = client.get(address).content.decode()
            if expected not in page:
                raise CannotMeasure(f"The roster's page does not say {expected!r}.")

        return seconds_taken(visit)

    def one_by_one() -> None:
        group = create_group("Baseline", by=staff)
        for id_, given, family, born in _children(900_000, BASELINE_ROWS):
            child = Examinee(
                external_id=id_, given_name=given, family_name=family, date_of_birth=born
            )
            save_examinee(child, by=staff)
            add_guardian(child, name=f"Pat {family}", email=f"p{id_}@home.example", by=staff)
            add_to_group(group, [child], by=staff)

    times = {
        "all new": through_pages(roster_of(0), f"{ROWS:,} new"),
        "the same file again": through_pages(roster_of(0), "nothing to import"),
        "a tenth corrected": through_pages(roster_of(0, corrected=True), f"{ROWS // 10:,} changed"),
    }
    with working_in(staff.organisation), transaction.atomic():
        times["baseline, all new"] = seconds_taken(one_by_one) * ROWS / BASELINE_ROWS
        others = [
            Examinee(
                organisation=staff.organisation,
                external_id=id_,
                given_name=given,
                family_name=family,
                date_of_birth=born,
            )
            for id_, given, family, born in _children(100_000, CLINIC - ROWS - BASELINE_ROWS)
        ]
        for examinee in others:
            examinee.index()
        bulk.insert(others)
    del others
    times[f"all new, beside {CLINIC:,} others"] = through_pages(roster_of(ROWS), " new, 0 changed")
    views = (seconds_taken(lambda: client.get(reverse("duplicates"))) for _ in range(3))
    return times | {f"page of duplicates among {CLINIC + ROWS:,}": min(views)}


if __name__ == "__main__":
    with django_started():
        print(json.dumps(_measure()))

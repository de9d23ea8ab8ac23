"""Seeding the demonstration through the ordinary services.

The people and accounts are there at once. The rest is a chain of jobs, each stage of which waits
for the imports, calibration and scores that the one before set off.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from importlib import import_module

from django.db import transaction
from django.db.models import QuerySet

from demo import accounts, cases
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.making import start_calibration
from psychometrics.models import Calibration
from psychometrics.samples.services import confirm_sample, expire_sample
from recommendations.office.rounds import morning_round
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run, run_all_due
from records.models import Examinee, Job, Organisation
from records.organisations.workplace import working_in
from screening.models import Sample
from screening.versions.services import approve_items

PAUSE = timedelta(seconds=0.2)


@transaction.atomic
def seed(*, password: str | None) -> Organisation:
    guide = accounts.found_demonstration(password)
    with working_in(guide.organisation):
        for key, case in cases.CASES.items():
            cases.register(key, case)
        jobs.enqueue(advance, guide, stage=0)
    return guide.organisation


def finish_here(organisation: Organisation) -> None:
    """Do the workers' part in this process."""
    with working_in(organisation):
        while _unfinished().exists():
            run_all_due()
            time.sleep(PAUSE.total_seconds() / 4)


@jobs.job(
    "Preparing the demonstration's scores and reports", permission="home.read", queue=Queue.HEAVY
)
def advance(run: Run) -> None:
    stage, guide = run.job.arguments["stage"], accounts.member("all")
    # These are slow to import, so it is done before the write lock is taken.
    for slow in ("sittings", "school", "gaze", "colour", "office"):
        import_module(f"demo.{slow}")
    with run.finishing():
        if _unfinished().exists():
            jobs.enqueue(advance, guide, stage=stage, wait=PAUSE)
            return
        STAGES[stage]()
        if stage + 1 < len(STAGES):
            jobs.enqueue(advance, guide, stage=stage + 1)


def _unfinished() -> QuerySet[Job]:
    """Leaves out what is put off for hours, such as clearing an upload or the morning's mail."""
    routine = (expire_sample.name, morning_round.name)
    return Job.objects.filter(due_at__isnull=False).exclude(kind__in=routine)


def _sit(*, first_day: bool) -> None:
    for key, case in cases.CASES.items():
        if case.profile and case.first_day == first_day:
            import_module("demo.sittings").sit(accounts.english_test("battery"), key, case)


def _play_out(*, first_day: bool) -> None:
    for key, case in cases.CASES.items():
        if case.profile and case.first_day == first_day:
            cases.play_out(key, case)


def _open_the_clinic() -> None:
    battery = accounts.english_test("battery")
    approve_items(battery, seen=len(battery.items), by=accounts.member("diagnostician"))
    _sit(first_day=True)
    _play_out(first_day=True)
    import_module("demo.sittings").upload_archive(battery)


def _confirm() -> None:
    confirm_sample(Sample.objects.earliest("created_at"), by=accounts.member("lead"))


def _calibrate() -> None:
    start_calibration(accounts.english_test("battery"), {}, by=accounts.member("lead"))


def _approve_and_screen() -> None:
    made_here = Calibration.objects.filter(
        test=accounts.english_test("battery"), origin=Calibration.Origin.CALIBRATED
    )
    approve(made_here.earliest("created_at"), clinical=False, by=accounts.member("lead"))
    _sit(first_day=False)


def _play_and_read() -> None:
    import_module("demo.school").seed_class()
    readers = [
        (Examinee.objects.get(external_id=key), case.reads_with_difficulty)
        for key, case in cases.CASES.items()
        if case.reads_with_difficulty is not None
    ]
    import_module("demo.gaze").seed_recordings(readers, by=accounts.member("staff"))
    helped = Examinee.objects.get(external_id="high-risk")
    import_module("demo.colour").sit_colour(helped, by=accounts.member("staff"))


def _run_a_term() -> None:
    import_module("demo.office").seed_office(accounts.member("adviser"))


STAGES: tuple[Callable[[], None], ...] = (
    _open_the_clinic,
    _confirm,
    _calibrate,
    _approve_and_screen,
    _play_and_read,
    partial(_play_out, first_day=False),
    _run_a_term,
)

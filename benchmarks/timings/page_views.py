"""Every list, search and case page of a grown demonstration, and its everyday changes."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.timings.large_clinic import TEACHER, undone
from benchmarks.timings.measuring import CannotMeasure, seconds_taken
from demo import accounts, cases, sittings
from demo.delivery import share_a_report
from psychometrics.calibrations.approval import retire
from psychometrics.models import Calibration
from psychometrics.scores.scoring import score_batch
from recommendations.models import Instructor, Student
from records.consent.models import Purpose
from records.consent.rounds.asking import prepare_forms
from records.consent.services import withdraw_consent
from records.jobs import queueing as jobs
from records.jobs.running import run_all_due, run_job
from records.links.services import mint
from records.models import Examinee, Group, Member, Organisation
from records.organisations.workplace import acting_as, working_in
from reports.editions.document import document_of
from reports.editions.pdf import pdf_bytes
from reports.models import Report
from reports.work.filters import ExamineeFilters, SignedFilters
from reports.work.queues import QUEUES
from screening.models import Sitting

# Lists that need no record, with the permission for each.
LISTS = {
    "cases.read": ["home", "examinees", "groups", "signed_reports", "recordings"],
    "cases.register": ["duplicates", "examinee_register"],
    "office.read": ["shared_reports", "office", "office_students"],
    "calibrations.read": ["calibrations", "agreement"],
    "organisation.manage": ["members", "audit"],
}


class Visit(NamedTuple):
    name: str
    address: str
    posted: dict[str, Any] | None = None
    status: int = 200  # a change answers 302, and is undone


def measure_pages(views: int) -> dict[str, dict[str, float]]:
    """For each page, the 95th percentile in ms, this process's median CPU time, and the queries."""
    found = {}
    for member, prefix in (
        (accounts.member("all"), ""),
        (Member.objects.get(email=TEACHER), "limited: "),
    ):
        client = Client(headers={"host": "localhost"})
        client.force_login(member)
        with acting_as(member):
            visits = list(visits_of(member))
            if not prefix:
                visits += [*_changes(), *_by_link(client, member)]
        for visit in visits:
            _view(client, visit)  # the first view loads templates
            taken, used, queries = zip(*(_view(client, visit) for _ in range(views)), strict=True)
            found[prefix + visit.name] = {
                "p95": 1000 * sorted(taken)[math.ceil(0.95 * views) - 1],
                "cpu": 1000 * sorted(used)[views // 2],
                "queries": min(queries),  # now and then a view also renews its session
            }
    return found


def _view(client: Client, visit: Visit) -> tuple[float, float, int]:
    queries: list[None] = []

    def count(execute: Any, *arguments: Any) -> Any:
        queries.append(None)
        return execute(*arguments)

    start, used = time.perf_counter(), time.process_time()
    with undone() if visit.status == 302 else nullcontext(), connection.execute_wrapper(count):
        response = (
            client.post(visit.address, visit.posted) if visit.posted else client.get(visit.address)
        )
    if response.status_code != visit.status:
        raise CannotMeasure(f"{visit.address} answered {response.status_code}.")
    return time.perf_counter() - start, time.process_time() - used, len(queries)


def visits_of(member: Member) -> Iterator[Visit]:
    for permission, names in LISTS.items():
        if member.may(permission):
            yield from (Visit(name.replace("_", " "), reverse(name)) for name in names)
    for queue in QUEUES:
        if member.may(queue.permission):
            yield Visit(queue.title.lower(), reverse(queue.name))
    group, examinees, signed = (
        Group.objects.get(name="Class 1"),
        reverse("examinees"),
        reverse("signed_reports"),
    )
    searches: dict[str, dict[str, Any]] = {
        "a name": {"words": "lena family19"},
        "an id": {"words": "copy31"},
        "nobody": {"words": "quux"},
        "a group": {"group": group.pk},
        "an age that nobody has": {"youngest": 90},
        "every filter": {"words": "e", "oldest": 9, "consent": "given", "stage": "draft"},
    }
    for name in ("consent", "stage"):
        choices = ExamineeFilters.base_filters[name].extra["choices"]
        searches |= {label.lower(): {name: key} for key, label in choices}
    yield from (Visit(f"search for {name}", examinees, asked) for name, asked in searches.items())
    yield Visit("examinees, page 100", f"{examinees}?page=100")
    for key, label in SignedFilters.base_filters["state"].extra["choices"]:
        yield Visit(f"signed reports, {label.lower()}", f"{signed}?state={key}")
    yield Visit("signed reports of a group", f"{signed}?group={group.pk}&since=2001-01-01")
    yield Visit("case", reverse("case", args=[Examinee.objects.get(external_id="copy2").pk]))
    for name in ("group", "group_add", "group_results"):
        yield Visit(name.replace("_", " "), reverse(name, args=[group.pk]))
    if member.may("cases.judge"):
        yield from _of_the_demonstration(group)


def _of_the_demonstration(group: Group) -> Iterator[Visit]:
    sitting = Sitting.objects.get(examinee__external_id="stealth", test__kind="battery")
    records = {
        "case with every method": ("case", Examinee.objects.get(external_id="high-risk")),
        "rating": ("rate", sitting),
        "draft report": ("report", sitting.reports.get()),
        "calibration review": ("calibration", Calibration.in_use_for(sitting.test)),
        "live view": ("group_live", Group.objects.exclude(invitations=None).earliest("created_at")),
        "a member's groups": ("member_groups", Member.objects.get(email=TEACHER)),
    }
    for name, (page, record) in records.items():
        yield Visit(name, reverse(page, args=[record and record.pk]))
    yield Visit("reports to sign of a group", reverse("drafts", query={"group": group.pk}))


def _changes() -> Iterator[Visit]:
    draft = Report.objects.get(sitting__examinee__external_id="stealth")
    one, other = (Examinee.objects.get(external_id=key).pk for key in ("low-risk", "high-risk"))
    waiting = Sitting.objects.get(examinee__external_id="to-rate-child")
    signature = {"seen": document_of(draft).digest, "sign": "on", "confirmed": "on"}
    changes: dict[str, tuple[str, list[Any], dict[str, Any]]] = {
        "adding a guardian": ("guardian_add", [one], {"name": "An aunt", "email": TEACHER}),
        "withdrawing": ("consent_withdraw", [one], {"purposes": "screening", "asked_by": "She"}),
        "taking the next case": ("rate_next", [], {"next": "on"}),
        "saving a rating": ("rate", [waiting.pk], {"overall": 5}),
        "signing": ("report", [draft.pk], signature),
        "voiding": ("sitting_void", [draft.sitting_id], {"reason": "Another child took it"}),
        "merging": ("merge", [one, other], {"keep": one, "sure": "on"}),
    }
    for name, (page, records, posted) in changes.items():
        yield Visit(name, reverse(page, args=records), posted, 302)


def _by_link(client: Client, member: Member) -> Iterator[Visit]:
    group = Group.objects.get(name="Class 1")
    round_, _ = prepare_forms(group, [], part=slice(1), with_codes=False, by=member)
    readers = {
        "consent_link": round_.requests.earliest("created_at"),
        "own_page": Student.objects.exclude(plans=None).earliest("created_at"),
        "instructor_page": Instructor.objects.exclude(letters=None).earliest("email"),
    }
    for page, reader in readers.items():
        yield Visit(page.replace("_", " "), mint(page, reader, lifetime=timedelta(days=1)))
    report = Report.objects.get(sitting__examinee__external_id="high-risk")
    shared = share_a_report(report, by=member)
    if client.post(shared.address, {"code": shared.code}).status_code != 302:
        raise CannotMeasure("A report's link refused its code.")
    yield Visit("report link", shared.address)


def measure_jobs(organisation: Organisation) -> dict[str, float]:
    with working_in(organisation):
        report = Report.objects.get(sitting__examinee__external_id="stealth")
        key = f"timed{Examinee.objects.count()}"
        cases.register(key, cases.CASES["high-risk"])
        sittings.sit(report.sitting.test, key, cases.CASES["high-risk"])
        document = document_of(report)["professional"]
        pdf_bytes(report, document)
        return {
            "scoring one sitting": 1000 * seconds_taken(run_all_due),
            "a report's PDF": 1000 * seconds_taken(lambda: pdf_bytes(report, document)),
        } | _undone_changes(report.sitting)


def _undone_changes(sitting: Sitting) -> dict[str, float]:
    """On SQLite, each holds up every other write."""
    member, calibration = accounts.member("all"), Calibration.in_use_for(sitting.test)
    if calibration is None:
        raise CannotMeasure("The demonstration has no calibration in use.")
    changes: dict[str, Callable[[], object]] = {
        "withdrawing consent": lambda: withdraw_consent(
            sitting.examinee, Purpose.values, asked_by="A parent", by=member
        ),
        "rescoring a batch": lambda: run_job(jobs.enqueue(score_batch, calibration).pk),
        "retiring a calibration": lambda: retire(calibration, by=member),
    }
    timed = {}
    for name, change in changes.items():
        with undone():
            timed[name] = 1000 * seconds_taken(change)
    return timed

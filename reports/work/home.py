"""The home page: the head of each of the member's queues."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from recommendations.office.letters.sending import outstanding_counts
from recommendations.office.queue import piles
from records.jobs import models as jobs
from records.jobs.kinds import KINDS
from records.models import Job, Member
from records.organisations.workplace import out_of_reach, using
from records.pages.access import MemberRequest, page
from reports.work.first_day import checklist
from reports.work.queues import QUEUES, Line

SHOWN = 4
COUNTED = 50


@dataclass(frozen=True)
class Glimpse:
    """The head of a queue. Counting stops early, so that a long queue costs no more."""

    name: str
    title: str
    advice: str
    url: str
    count: int
    lines: tuple[Line, ...] = ()

    @property
    def label(self) -> str:
        return f"{COUNTED}+" if self.count > COUNTED else str(self.count)


@page("home.read")
def home(request: MemberRequest) -> HttpResponse:
    member = request.user
    glimpses = _glimpses(member)
    context = {
        "jobs": _long_jobs(member),
        "checklist": checklist(member),
        "waiting": [each for each in glimpses if each.count],
        "clear": [each for each in glimpses if not each.count],
    }
    return render(request, "reports/work/home.html", context)


def _glimpses(member: Member) -> list[Glimpse]:
    found = []
    for queue in QUEUES:
        if member.may(queue.permission):
            with using(queue.permission):
                head = _head(queue.rows(member), queue.line)
            found.append(Glimpse(queue.name, queue.title, queue.advice, reverse(queue.name), *head))
    if member.may("office.read"):
        with using("office.read"):
            found += _of_the_office()
    return found


def _of_the_office() -> list[Glimpse]:
    found = [
        Glimpse(
            key,
            pile.title,
            pile.advice,
            reverse("office_pile", query={"who": key}),
            *_head(pile.students, lambda each: Line(str(each), each.get_absolute_url())),
        )
        for key, pile in piles().items()
    ]
    counts, url = outstanding_counts(), reverse("office_letters")
    return [
        *found,
        Glimpse(
            "letters", "Letters to send", "Each follows a student's choice.", url, counts["unsent"]
        ),
        Glimpse(
            "overdue",
            "Letters not acknowledged",
            "They are over a week old.",
            url,
            counts["overdue"],
        ),
    ]


def _head(rows: QuerySet[Any], line: Callable[[Any], Line]) -> tuple[int, tuple[Line, ...]]:
    """The conditions are asked once: the rows on show are then fetched by their ids."""
    ids = list(rows.values_list("pk", flat=True)[: COUNTED + 1])
    bare = rows.model._base_manager.order_by()
    bare.query.select_related = rows.query.select_related
    bare.query.deferred_loading = rows.query.deferred_loading
    found = bare.in_bulk(ids[:SHOWN])
    return len(ids), tuple(line(found[pk]) for pk in ids[:SHOWN] if pk in found)


def _long_jobs(member: Member) -> list[Job]:
    """Those in hand, so that it is plain why results are still to come."""
    kinds = [name for name, kind in KINDS.items() if member.may(kind.permission)]
    running = Job.objects.filter(due_at__isnull=False, queue=jobs.Queue.HEAVY, kind__in=kinds)
    first = list(running.order_by("due_at")[:3])
    hidden = out_of_reach([job.subject_id for job in first])
    return [job for job in first if job.subject_id not in hidden]

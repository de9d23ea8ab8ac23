"""Each role's work queues. None tells a diagnostician of a case that they can still rate blind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.dateformat import format as formatted
from django.utils.timezone import localtime

from records.jobs.kinds import KINDS
from records.models import Job, Member
from reports.work import waiting
from reports.work.models import Errand
from reports.work.signing import ready_to_sign


class Line(NamedTuple):
    title: str
    url: str
    note: str = ""
    job: Job | None = None  # to try again


@dataclass(frozen=True)
class Queue:
    name: str  # of the URL of its full list
    title: str
    permission: str
    advice: str
    rows: Callable[[Member], QuerySet[Any]]
    line: Callable[[Any], Line]
    examinee: str = ""  # the path to one, by which the list is narrowed to a group
    errand: Errand.Kind | None = None  # if rows can be ticked off
    own_page: bool = False  # if another app has its full list


def _dated(word: str, moment: Any) -> str:
    return f"{word} {formatted(localtime(moment), 'j M Y')}"


def _examinee(examinee: Any) -> Line:
    return Line(
        str(examinee), examinee.get_absolute_url(), _dated("Registered", examinee.created_at)
    )


def _invitation(invitation: Any) -> Line:
    if invitation.expired or not invitation.addressee_may_enter:
        note = "Needs a new link"
    elif invitation.sitting:
        note = _dated("Begun", invitation.sitting.created_at)
    else:
        note = _dated("Runs out", invitation.expires_at)
    return Line(str(invitation.examinee), invitation.get_absolute_url(), note)


def _sitting(sitting: Any, page: str = "") -> Line:
    url = reverse(page, args=[sitting.pk]) if page else sitting.get_absolute_url()
    return Line(str(sitting.examinee), url, sitting.when)


def report_line(report: Any) -> Line:
    note = (
        _dated("Signed", report.signed_at)
        if report.signed_at
        else _dated("Drafted", report.created_at)
    )
    return Line(str(report.examinee), report.get_absolute_url(), note)


def _due(request: Any) -> str:
    return f"{'Overdue since' if request.overdue else 'Due'} {formatted(request.due_on, 'j M Y')}"


def _job(job: Job) -> Line:
    return Line(f"{KINDS[job.kind].title}. {job.message}", "", _dated("Begun", job.created_at), job)


QUEUES = [
    Queue(
        "to_rate",
        "Cases to rate",
        "ratings.give",
        "You see the answers, and no score or other rating.",
        waiting.to_rate,
        lambda each: _sitting(each.sitting, "rate"),
        "sitting__examinee",
    ),
    Queue(
        "to_adjudicate",
        "Ratings to adjudicate",
        "ratings.give",
        "Two ratings differ by 3 or more. Yours settles it.",
        waiting.to_adjudicate,
        lambda each: _sitting(each.sitting, "rate"),
        "sitting__examinee",
    ),
    Queue(
        "misfit_queue",
        "Misfit to resolve",
        "cases.judge",
        "Decide whether to sit again, rate by hand, or refer.",
        waiting.misfits,
        lambda each: _sitting(each.sitting, "misfit_resolve"),
        own_page=True,
    ),
    Queue(
        "held_back",
        "Ranges held back",
        "cases.judge",
        "Schooling, hearing or vision could explain the answers. Release each, or sign without it.",
        waiting.held_back,
        _sitting,
        "examinee",
    ),
    Queue(
        "drafts",
        "Reports to sign",
        "reports.sign",
        "The oldest come first.",
        ready_to_sign,
        report_line,
        "sitting__examinee",
    ),
    Queue(
        "outdated",
        "Signed reports to review",
        "reports.sign",
        "The result has changed since signing. Correct the report, or let it stand.",
        waiting.outdated,
        lambda each: report_line(each.report)._replace(url=each.examinee.get_absolute_url()),
        "report__sitting__examinee",
        Errand.Kind.REVIEW,
    ),
    Queue(
        "to_ask",
        "Waiting for consent",
        "consent.take",
        "Record consent on the case page, or ask a whole group from its page.",
        waiting.to_ask,
        _examinee,
        "pk",
    ),
    Queue(
        "to_invite",
        "Ready to invite",
        "sittings.run",
        "They have consent, and no sitting or invitation.",
        waiting.to_invite,
        _examinee,
        "pk",
    ),
    Queue(
        "stuck",
        "Invitations stuck or running out",
        "sittings.run",
        "Remind them, give a new link, or end the invitation.",
        waiting.stuck,
        _invitation,
        "examinee",
    ),
    Queue(
        "to_sit_again",
        "To sit again",
        "sittings.run",
        "A diagnostician could not use the last sitting. Invite them again, or void it.",
        waiting.to_sit_again,
        _sitting,
        "examinee",
    ),
    Queue(
        "unsent",
        "Signed reports to send",
        "sittings.run",
        "Send the examinee or family a link from the report, or tick it off once they have it.",
        waiting.unsent,
        lambda each: report_line(each.report),
        "report__sitting__examinee",
        Errand.Kind.SEND,
    ),
    Queue(
        "recordings_to_check",
        "Recordings to check",
        "gaze.record",
        "Accept or discard each.",
        waiting.recordings,
        lambda each: Line(str(each.examinee), each.get_absolute_url(), each.get_state_display()),
        "examinee",
    ),
    Queue(
        "samples_to_confirm",
        "Samples to confirm",
        "calibrations.manage",
        "Read the preview, then import or discard it.",
        waiting.samples,
        lambda each: Line(str(each), each.get_absolute_url(), _dated("Uploaded", each.created_at)),
    ),
    Queue(
        "candidates",
        "Calibrations to review",
        "calibrations.manage",
        "Read the evidence, then approve or retire each.",
        waiting.candidates,
        lambda each: Line(f"{each}: {each.test}", each.get_absolute_url()),
    ),
    Queue(
        "data_copies",
        "Copies to hand over",
        "reports.read",
        "These people have asked for their data.",
        waiting.copies_to_hand_over,
        lambda each: Line(each.name, reverse("data_copies"), _due(each.copy.request)),
        own_page=True,
    ),
    Queue(
        "data_requests",
        "Data requests to answer",
        "rights.handle",
        "The one that is due soonest comes first.",
        waiting.data_requests,
        lambda each: Line(
            f"{each}: {each.get_kind_display()}", each.get_absolute_url(), _due(each)
        ),
        own_page=True,
    ),
    Queue(
        "retention",
        "Records due for erasure",
        "rights.handle",
        "Their retention period is over. Nothing is erased until you confirm it.",
        waiting.due_for_erasure,
        lambda each: Line(f"Case {each.reference}", reverse("retention")),
        own_page=True,
    ),
    Queue(
        "invited_members",
        "Members who have not signed in",
        "organisation.manage",
        "Their page gives them a new link.",
        waiting.invited_members,
        lambda each: Line(each.name, reverse("member", args=[each.pk])),
    ),
    Queue(
        "failed_jobs",
        "Work that did not finish",
        "home.read",
        "From the last 30 days. Trying again is safe.",
        waiting.failed_jobs,
        _job,
    ),
]

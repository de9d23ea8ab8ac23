"""The office's work queue."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from recommendations.office.exams.seating import arrangements_in
from recommendations.office.letters import sending
from recommendations.office.plans.finding import has_full_evidence
from recommendations.office.plans.models import Grant, Plan
from recommendations.office.rounds import WARNING
from recommendations.office.students.models import Student
from recommendations.office.students.news import unreached
from recommendations.office.students.referrals import referrals_in_force
from recommendations.office.students.services import students
from recommendations.office.terms.models import Course, Enrolment, Instructor, Term

SHOWN = 6
EXAMS_AHEAD = timedelta(days=28)


@dataclass(frozen=True)
class Pile:
    """Students who wait for the same thing."""

    title: str
    advice: str
    students: QuerySet[Student]


def piles() -> dict[str, Pile]:
    # Whoever has a plan or a link is taken on, so only the first pile has to ask about consent.
    today, present = timezone.localdate(), Student.objects.filter(has_left=False, taken_on=True)
    present = present.order_by("search_text")
    theirs = {"student": OuterRef("pk")}
    plans = Plan.objects.filter(**theirs, is_current=True, term__ends_on__gte=today)
    holding = plans.exclude(status=Plan.Status.DECLINED).exclude(until__lt=today)
    since = Plan.objects.filter(student=OuterRef("student"), created_at__gt=OuterRef("created_at"))
    undecided = ~Exists(Plan.objects.filter(**theirs)) | Exists(
        referrals_in_force().filter(~Exists(since), **theirs)
    )
    lapsing = plans.filter(until__lte=today + WARNING, until__lt=F("term__ends_on"))
    enrolments = Enrolment.objects.filter(is_dropped=False)
    same = {"student": OuterRef("student"), "course__term": OuterRef("term")}
    decided = Plan.objects.filter(
        student=OuterRef("student"), term=OuterRef("course__term"), is_current=True
    )
    unplanned = enrolments.filter(~Exists(decided), course__term__ends_on__gte=today)
    tellable = Exists(
        Grant.objects.filter(plan=OuterRef("pk")).exclude(accommodation__kind="study")
    )
    unchosen = enrolments.filter(tell=None)
    return {
        "undecided": Pile(
            "Waiting for a plan",
            "Newly registered or referred.",
            students().filter(undecided, has_left=False),
        ),
        "unrenewed": Pile(
            "Enrolled with no plan",
            "They have a plan for another term. Renew it, or decide afresh.",
            present.filter(
                Exists(Plan.objects.filter(**theirs)), pk__in=unplanned.values("student")
            ),
        ),
        "lapsing": Pile(
            "Provisional plans running out",
            "They have lapsed, or will within two weeks. Extend, approve or decline each.",
            present.filter(Exists(lapsing)),
        ),
        "evidenced": Pile(
            "Provisional plans that can be approved",
            "Full evidence is now on file.",
            present.filter(Exists(plans.exclude(until=None)), has_full_evidence("pk")),
        ),
        "unreached": Pile(
            "Waiting for their link",
            "Their page has news, and e-mail has not reached them.",
            present.filter(pk__in=unreached()),
        ),
        "unenrolled": Pile(
            "Plans with no courses",
            "Import the term's enrolments, or check the student's number.",
            present.filter(Exists(holding.filter(~Exists(enrolments.filter(**same)), tellable))),
        ),
        "choosing": Pile(
            "Yet to choose their courses",
            "No letter goes out until they do.",
            present.filter(
                Exists(holding.filter(Exists(unchosen.filter(**same)), tellable)),
            ),
        ),
    }


def work_queue() -> dict[str, Any]:
    today, terms = timezone.localdate(), list(Term.live())
    firsts = ((key, pile, list(pile.students[:SHOWN])) for key, pile in piles().items())
    refused = Instructor.objects.exclude(mail_fault="")
    soon = (today, today + EXAMS_AHEAD)
    examining = Term.objects.filter(exams__day__range=soon).distinct()
    return {
        "terms": terms,
        "piles": [
            {"key": key, "pile": pile, "count": pile.students.count(), "first": first}
            for key, pile, first in firsts
            if first
        ],
        **sending.outstanding_counts(),
        "refused": refused.exists() and (sending.due_a_message() & refused)[:SHOWN],
        "unstaffed": Course.objects.filter(
            term__in=terms, instructors=None, enrolments__tell=True
        ).distinct()[:SHOWN],
        "exams": [
            each
            for term in examining
            for each in arrangements_in(term)
            if soon[0] <= each.exam.day <= soon[1]
            and (each.late_changes or each.clashes or each.lapses or not each.exam.exported_at)
        ],
        "ending": [t for t in terms if not t.feedback_asked and t.ends_on <= today + WARNING],
    }

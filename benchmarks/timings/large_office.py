"""A simulated office whose students have all chosen to tell their courses, and its timings."""

import random
from datetime import date, time, timedelta
from functools import partial
from statistics import median
from typing import Any

from django.core.mail import send_mail
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.urls import reverse

from benchmarks.timings.measuring import CannotMeasure, seconds_taken
from demo.accounts import found_demonstration, member
from recommendations.models import (
    Accommodation,
    Enrolment,
    Grant,
    Instructor,
    Letter,
    Plan,
    Student,
    Term,
)
from recommendations.office import mailing
from recommendations.office.exams.reading import Slot
from recommendations.office.exams.scheduling import schedule
from recommendations.office.letters import sending
from recommendations.office.letters.issuing import reconcile
from recommendations.office.students.services import register_student
from recommendations.office.terms.enrolling import enrol
from recommendations.office.terms.reading import Listing
from recommendations.office.terms.services import save_term
from records.jobs import queueing as jobs
from records.jobs.running import Run, run_all_due
from records.models import Member
from records.organisations.workplace import working_in

COURSES, COURSES_EACH = 300, 4


def measure(students: int) -> dict[str, Any]:
    call_command("migrate", verbosity=0)
    found_demonstration(password=None)
    adviser = member("adviser")
    with working_in(adviser.organisation):
        term = _fill(students, adviser)
        run_all_due()
        sending.send_now(by=adviser)
        job = seconds_taken(run_all_due)
        if sending.unsent().exists():
            raise CannotMeasure("Some letters were not sent.")
        with transaction.atomic():
            for letter in Letter.objects.all():
                jobs.enqueue(send_one_letter, letter)
        return {
            "job": job,
            "plain": seconds_taken(run_all_due),
            "letters": Letter.objects.count(),
            "instructors": Instructor.objects.count(),
            "emails": sum(Instructor.objects.values_list("mailings", flat=True)),
            "pages": _pages(term, adviser),
        }


@jobs.job("The baseline", permission="office.manage")
def send_one_letter(run: Run) -> None:
    instructor = Instructor.objects.get(letters=run.job.subject_id)
    link = mailing.mint(sending.INSTRUCTOR_LINK, instructor)
    send_mail("A letter", link, None, [instructor.email])


def new_term(count: int, adviser: Member) -> tuple[Term, list[Listing]]:
    """With students who are registered, and a list of their courses that is yet to be imported."""
    today, chance = adviser.organisation.today(), random.Random(1)  # noqa: S311
    term = Term(name=f"Term of {count}", starts_on=today, ends_on=today + timedelta(90))
    people = [
        register_student(
            Student(name=f"Student {n}", number=f"{count}-{n}"),
            date_of_birth=date(2000, 1, 1),
            by=adviser,
        )
        for n in range(count)
    ]
    return save_term(term, by=adviser), [
        Listing(str(student.pk), f"C{n}", "", "", {f"instructor{n}@demo.example": ""})
        for student in people
        for n in chance.sample(range(COURSES), COURSES_EACH)
    ]


def issue_letters(term: Term, adviser: Member) -> None:
    people = Student.objects.filter(enrolments__course__term=term).distinct()
    usual = {"organisation": adviser.organisation, "term": term, "decided_by": adviser}
    plans = [Plan(**usual, student=each, status=Plan.Status.APPROVED) for each in people]
    entries = Accommodation.objects.filter(code__in=["extra-time", "quiet-room", "slides", "T8"])
    Grant.objects.bulk_create(
        Grant(accommodation=entry, amount=entry.usual_amount).copy_for(plan)
        for plan in Plan.objects.bulk_create(plans)
        for entry in entries
    )
    enrolments = Enrolment.objects.filter(course__term=term)
    enrolments.update(tell=True)
    reconcile(enrolments)


@transaction.atomic
def _fill(count: int, adviser: Member) -> Term:
    today, (term, listings) = adviser.organisation.today(), new_term(count, adviser)
    enrol(term, listings, complete=True, by=adviser)
    issue_letters(term, adviser)
    slots = [
        Slot(f"C{n}", "", "", today + timedelta(7 + n % 20), time(9), 120) for n in range(COURSES)
    ]
    schedule(term, slots, complete=True, by=adviser)
    return term


def _pages(term: Term, adviser: Member) -> dict[str, float]:
    client = Client(headers={"host": "localhost"})
    client.force_login(adviser)

    def view(address: str) -> None:
        if (status := client.get(address).status_code) != 200:
            raise CannotMeasure(f"{address} answered {status}.")

    addresses = {
        "work queue": reverse("office"),
        "a student": Student.objects.earliest("created_at").get_absolute_url(),
        "letters": reverse("office_letters"),
        "exam arrangements": reverse("office_exams", args=[term.pk]),
    }
    return {
        name: 1000 * median(seconds_taken(partial(view, address)) for _ in range(5))
        for name, address in addresses.items()
    }

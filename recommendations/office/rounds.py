"""What happens each morning with nobody there: plans lapse, and digests and reminders go out."""

from datetime import datetime, time, timedelta

from django.utils import timezone

from recommendations.office import mailing
from recommendations.office.letters.issuing import reconcile
from recommendations.office.letters.sending import send_letters
from recommendations.office.models import Office
from recommendations.office.students.models import Student
from recommendations.office.students.news import announce, write_to_students
from recommendations.office.terms.models import Enrolment, Instructor, Term
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.models import Job

MORNING = time(6)
WARNING = timedelta(days=14)


def keep_rounds_going(office: Office) -> None:
    if not Job.objects.filter(kind=morning_round.name, due_at__isnull=False).exists():
        tomorrow = timezone.localdate() + timedelta(days=1)
        morning = datetime.combine(tomorrow, MORNING, timezone.get_current_timezone())
        jobs.enqueue(morning_round, office, wait=morning - timezone.now())


@jobs.job("The office's morning round", permission="office.manage")
def morning_round(run: Run) -> None:
    with run.finishing():
        office, today = Office.hold(), timezone.localdate()
        reconcile(Enrolment.objects.filter(letters__state="current", letters__last_day__lt=today))
        lapsing = Student.objects.filter(
            plans__is_current=True,
            plans__until=today + WARNING,
            plans__term__ends_on__gt=today + WARNING,
        )
        announce(lapsing)
        for people in (Student.objects, Instructor.objects):
            people.filter(mail_fault=mailing.PUT_OFF).update(mail_fault="")
        mailing.start(write_to_students)
        mailing.start(send_letters)
        if Term.live().exists():
            keep_rounds_going(office)

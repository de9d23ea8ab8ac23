"""Getting letters to instructors, by e-mail, link or paper, and hearing back."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from recommendations.office import mailing
from recommendations.office.discretion import reveals
from recommendations.office.letters.models import Letter
from recommendations.office.models import Office
from recommendations.office.terms.models import Instructor
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.links import services as links
from records.members.roles import require
from records.models import Member

INSTRUCTOR_LINK = "instructor_page"
REMIND_AFTER = timedelta(days=7)


def live_letters() -> QuerySet[Letter]:
    """What instructors have to know: the letters of terms under way, and their withdrawals."""
    letters = Letter.objects.filter(enrolment__course__term__ends_on__gte=timezone.localdate())
    return letters.exclude(state=Letter.State.SUPERSEDED)


def unsent() -> QuerySet[Letter]:
    return live_letters().filter(is_news=True)


def unacknowledged() -> QuerySet[Letter]:
    return live_letters().filter(_is_unacknowledged())


def overdue() -> QuerySet[Letter]:
    return live_letters().filter(_is_overdue())


def outstanding_counts() -> dict[str, int]:
    return live_letters().aggregate(
        unsent=Count("pk", filter=Q(is_news=True)),
        unacknowledged=Count("pk", filter=_is_unacknowledged() & Q(is_news=False)),
        overdue=Count("pk", filter=_is_overdue()),
    )


def _is_unacknowledged() -> Q:
    return Q(state=Letter.State.CURRENT, last_day__gte=timezone.localdate(), acknowledged_at=None)


def _is_overdue() -> Q:
    return _is_unacknowledged() & Q(sent_at__lt=timezone.now() - REMIND_AFTER)


def due_a_message() -> QuerySet[Instructor]:
    theirs = {"instructor": OuterRef("pk")}
    quiet = Q(told_at__lt=timezone.now() - REMIND_AFTER)
    return Instructor.objects.filter(
        Q(has_news=True)
        | Q(Exists(unsent().filter(**theirs)))
        | (quiet & Q(Exists(overdue().filter(**theirs))))
    )


@transaction.atomic
def send_now(instructor: Instructor | None = None, *, by: Member) -> None:
    """Send what is due without waiting for the morning, and write to this instructor anyway."""
    require(by, "office.manage", instructor)
    office = Office.hold()
    if not settings.SENDS_EMAIL:
        raise Refused("No mail server is set up. Print the letters, or copy each link.")
    if instructor:
        Instructor.objects.filter(pk=instructor.pk).update(has_news=True, mail_fault="")
    audit.record(by, "letters.sent", instructor or office)
    mailing.start(send_letters)


@jobs.job("Sending letters", permission="office.manage")
def send_letters(run: Run) -> None:
    """One message to each instructor, however many letters they have."""
    if due_a_message().exists():
        _check_public_address()
    language = Office.objects.get().language

    def write(instructor: Instructor) -> mailing.Message[Instructor]:
        news = dict(unsent().filter(instructor=instructor).values_list("pk", "state"))
        reminds = not news and unacknowledged().filter(instructor=instructor).exists()
        topic = "reminder" if reminds else "news"
        return mailing.Message(instructor, language, topic, partial(_note_sent, news))

    mailing.send_all(run, INSTRUCTOR_LINK, due_a_message, write)


@transaction.atomic
def link_to_copy(instructor: Instructor, *, by: Member) -> str:
    """A new link, which closes the others. The adviser passes it on, so its letters are sent."""
    require(by, "office.manage", instructor)
    _check_public_address()
    hand_over(live_letters().filter(instructor=instructor), by=by)
    links.close(INSTRUCTOR_LINK, instructor.pk)
    audit.record(by, "instructor.given_link", instructor)
    return mailing.mint(INSTRUCTOR_LINK, instructor)


@transaction.atomic
def hand_over(letters: QuerySet[Letter], *, by: Member) -> list[Letter]:
    """The letters, counted as sent, for an adviser to deliver."""
    require(by, "office.manage")
    shown = show(letters, by=by)
    mailing.note_told(Instructor.objects.filter(pk__in={each.instructor_id for each in shown}))
    _note_sent({letter.pk: letter.state for letter in shown})
    return shown


@transaction.atomic
def show(letters: QuerySet[Letter], *, by: Member | None) -> list[Letter]:
    """The letters for their instructor, who may now have read them and must hear of their end."""
    Office.hold()
    letters.filter(is_known=False).update(is_known=True)
    return read(letters, by=by)


def read(letters: QuerySet[Letter], *, by: Member | None) -> list[Letter]:
    related = ("instructor", "enrolment__student__examinee", "enrolment__course__term")
    order = ("instructor__email", "enrolment__course__code", "enrolment__student__search_text")
    found = list(letters.select_related(*related).order_by(*order))
    audit.record_thousands(by, "letter.read", found)
    return found


@transaction.atomic
def acknowledge(instructor: Instructor, seen: Collection[UUID], *, by: Member | None) -> None:
    """Only the letters that were on the page. `by` is an adviser who was told in another way."""
    if by:
        require(by, "office.manage", instructor)
    Office.hold()
    letters = unacknowledged().filter(instructor=instructor, pk__in=seen)
    found = list(letters.select_related("enrolment__student__examinee"))
    _note_sent({letter.pk: letter.state for letter in found})
    letters.update(acknowledged_at=timezone.now(), is_known=True)
    audit.record(by, "letter.acknowledged", *found)


def _note_sent(states: dict[UUID, str]) -> None:
    """A letter that was withdrawn while its message was on the way is still news."""
    for state in set(states.values()):
        sent = [pk for pk in states if states[pk] == state]
        letters = Letter.objects.filter(pk__in=sent, state=state, is_news=True)
        when = {"sent_at": timezone.now()} if state == Letter.State.CURRENT else {}
        letters.update(is_news=False, **when)


def _check_public_address() -> None:
    if reveals(settings.PUBLIC_URL):
        raise Refused(
            "This installation's address (LEXISCOPE_URL) would give a diagnosis away to "
            "instructors. Give it a neutral one, or print the letters."
        )

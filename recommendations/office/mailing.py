"""Writing to many people at once. A message holds a link and nothing about anyone.

`records.mail` sends one message a job, under the product's name. These share a connection, and
go out under the office's name alone, as the organisation's could give a diagnosis away.
"""

import smtplib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from email.utils import formataddr, parseaddr
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from recommendations.office.discretion import reveals
from recommendations.office.models import Addressee, Office
from recommendations.office.words import words
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.kinds import KINDS, JobKind
from records.jobs.running import Run
from records.links import services as links
from records.models import Job

A = TypeVar("A", bound=Addressee)

LINK_LASTS = timedelta(days=120)  # a term, with its exams
BATCH = 50  # servers limit the messages of one connection
CLOSING = 421
REFUSED = "The mail server refused this address. Check its spelling."
PUT_OFF = "The mail server would not take the message just now. It is tried again each morning."


@dataclass(frozen=True)
class Message(Generic[A]):
    to: A
    language: str
    topic: str  # its key in the wording
    when_sent: Callable[[], object] = lambda: None


def start(kind: JobKind) -> None:
    """Queue the job, unless it is in hand: it looks for more to send before it ends."""
    if settings.SENDS_EMAIL:
        office = Office.hold()
        if not Job.objects.filter(kind=kind.name, due_at__isnull=False).exists():
            jobs.enqueue(kind, office)


def reachable(people: QuerySet[A]) -> QuerySet[A]:
    return people.filter(mail_fault="").exclude(email="")


def send_all(
    run: Run, task: str, due: Callable[[], QuerySet[A]], write: Callable[[A], Message[A]]
) -> None:
    """Send everyone who is due a link for the task. A refusal is noted, and stops nothing."""
    waiting = list(reachable(due()).values_list("pk", flat=True))
    for done in range(0, len(waiting), BATCH):
        run.progress(done / len(waiting), f"Sent {done} of {len(waiting)}")
        with transaction.atomic():
            office = Office.hold()
            batch = reachable(due()).filter(pk__in=waiting[done : done + BATCH])
            messages = [write(person) for person in batch]
            emails = [_email(office, task, message) for message in messages]
        _send_batch(messages, emails)
    with run.finishing():
        office = Office.hold()
        if reachable(due()).exists():
            jobs.enqueue(KINDS[run.job.kind], office)


def note_told(people: QuerySet[A]) -> int:
    return people.update(
        has_news=False, told_at=timezone.now(), mailings=F("mailings") + 1, mail_fault=""
    )


def mint(task: str, person: Addressee) -> str:
    return links.mint(task, person, lifetime=LINK_LASTS)


def _email(office: Office, task: str, message: Message[A]) -> EmailMessage:
    person, said = message.to, words(message.language)["mail"]
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    if reveals(sender):
        sender = office.public_contact
    if not sender:
        raise Refused(
            "The sender's address (EMAIL_FROM) would give a diagnosis away. "
            "Give the office an address for replies in its settings, then try again."
        )
    expiry = said["expiry"].format(days=LINK_LASTS.days)
    parts = [said["hello"], said[message.topic], mint(task, person), expiry, office.public_name]
    return EmailMessage(
        said[f"{message.topic}_subject"],
        "\n\n".join(parts),
        formataddr((office.public_name, sender)),
        to=[person.email],
        reply_to=[office.public_contact] if office.public_contact else [],
        headers={"Message-ID": f"<{person.pk}.{person.mailings}@office.invalid>"},
    )


def _send_batch(messages: Sequence[Message[A]], emails: Sequence[EmailMessage]) -> None:
    faults: list[str] = []
    try:
        with get_connection() as connection:
            for email in emails:
                faults.append(_fault_in_sending(connection, email))
    finally:
        with transaction.atomic():
            Office.hold()
            for message, fault in zip(messages, faults, strict=False):
                # Whoever has a new address or link meanwhile has still to get their message.
                to = message.to
                person = type(to).objects.filter(pk=to.pk, email=to.email, mailings=to.mailings)
                if fault:
                    person.update(mail_fault=fault)
                elif note_told(person):
                    message.when_sent()


def _fault_in_sending(connection: Any, email: EmailMessage) -> str:
    """Why this one message was refused. A failure of the server itself is raised."""
    try:
        connection.send_messages([email])
    except smtplib.SMTPRecipientsRefused as refusal:
        ((code, _),) = refusal.recipients.values()
    except smtplib.SMTPDataError as refusal:
        code = refusal.smtp_code
    except smtplib.SMTPSenderRefused as refusal:
        if refusal.smtp_code < 500:
            raise
        raise Refused(f"The mail server refuses to send from {refusal.sender}.") from None
    except ValueError:  # an address that no header can hold
        return REFUSED
    else:
        return ""
    if code == CLOSING:
        connection.close()
        connection.open()
    return REFUSED if code >= 500 else PUT_OFF

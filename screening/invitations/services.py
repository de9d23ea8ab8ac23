"""Inviting someone to a sitting, by link, e-mail and short code."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from records import mail
from records.audit import log as audit
from records.consent.checks import lock_case, may_be_invited
from records.consent.words import WORDS
from records.errors import Refused
from records.examinees.ages import months_after
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.links import codes
from records.links import services as links
from records.members.roles import require
from records.models import Examinee, Guardianship, Member, Organisation
from records.wording import speaking
from screening.models import Invitation, Sitting, TestVersion
from screening.versions.publishing import package_of

SITTING_LINK = "sitting_link"
LASTS = timedelta(days=14)
OLDEST = 120


@dataclass(frozen=True)
class WaysIn:
    """They are shown once, since only their hashes are kept."""

    invitation: Invitation
    link: str
    code: str
    emailed: bool


@transaction.atomic
def invite(
    examinee: Examinee,
    test: TestVersion,
    *,
    form: str = "",
    guardianship: Guardianship | None = None,
    retest_reason: str = "",
    send_email: bool = False,
    by: Member,
) -> WaysIn:
    require(by, "sittings.run", examinee)
    lock_case(examinee)
    age = examinee.age_on(by.organisation.today())
    if age is None:
        raise Refused("Add the date of birth first: it decides the form of the test.")
    if not takes(test, "", age):
        raise Refused(f"This test has no form for the age of {age}.", field="test")
    if form and not takes(test, form, age):
        raise Refused(f"This test has no such form for the age of {age}.", field="form")
    if examinee.invitations.filter(test=test, is_open=True).exists():
        raise Refused("There is already an open invitation to this test.", field="test")
    if recent_sitting(examinee, test.kind) and not retest_reason:
        raise Refused("Give the reason for a new sitting so soon.", field="retest_reason")
    invitation = Invitation(
        organisation=by.organisation,
        examinee=examinee,
        test=test,
        form=form,
        guardianship=guardianship,
        retest_reason=retest_reason,
        invited_by=by,
    )
    if guardianship and guardianship.examinee_id != examinee.pk:
        raise Refused("This person is not the examinee's guardian.", field="guardianship")
    if not may_be_invited(examinee) and not invitation.addressee_may_consent:
        raise Refused(
            "There is no consent yet. Address it to a guardian, or record their consent first.",
            field="guardianship",
        )
    return _issue(invitation, send_email=send_email, by=by)


@transaction.atomic
def reissue(invitation: Invitation, *, send_email: bool = False, by: Member) -> WaysIn:
    """Replace the link and the code, and start their time afresh. A sitting in hand is kept."""
    require(by, "sittings.run", invitation)
    lock_case(invitation.examinee)
    invitation.refresh_from_db()
    if not invitation.is_open:
        raise Refused("This invitation has ended.")
    links.close(SITTING_LINK, invitation.pk)
    return _issue(invitation, send_email=send_email, by=by)


@transaction.atomic
def cancel(invitation: Invitation, *, by: Member) -> None:
    require(by, "sittings.run", invitation)
    lock_case(invitation.examinee)
    invitation.refresh_from_db()
    if invitation.sitting_id:
        raise Refused("The sitting has begun. End it or void it instead.")
    close(invitation)
    audit.record(by, "invitation.cancelled", invitation)


def close(invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(is_open=False)
    links.close(SITTING_LINK, invitation.pk)


def code_page(test: TestVersion) -> str:
    """Where a code is typed. That page knows no test yet, so its address has the language."""
    query = None if test.language == "en" else {"lang": test.language}
    return settings.PUBLIC_URL + reverse("start", query=query)


def takes(test: TestVersion, form: str, age: int) -> bool:
    """Whether the named form, or any if none is named, is for this age."""
    forms = package_of(test.pk).content.forms
    return any(each.covers(age) for each in forms if form in ("", each.name))


def optional_forms(test: TestVersion) -> list[str]:
    """The forms that must be asked for, since an earlier one has their oldest age."""
    content = package_of(test.pk).content
    return [form.name for form in content.forms if content.form_for(form.to_age or OLDEST) != form]


def recent_sittings(organisation: Organisation, kind: str = "") -> QuerySet[Sitting]:
    """Sittings within the retest interval, of any playable test or of those of one kind."""
    since = months_after(organisation.today(), -organisation.retest_months)
    recent = Sitting.objects.filter(taken_on__gt=since).exclude(test__content_file="")
    return recent.filter(test__kind=kind) if kind else recent


def recent_sitting(examinee: Examinee, kind: str = "") -> Sitting | None:
    recent = recent_sittings(examinee.organisation, kind).filter(examinee=examinee)
    return recent.order_by("taken_on").last()


def _issue(invitation: Invitation, *, send_email: bool, by: Member) -> WaysIn:
    invitation.sent_to = ""
    if not invitation.addressee_may_enter:
        raise Refused("This guardian can no longer act for the examinee.", field="guardianship")
    if send_email and not (settings.SENDS_EMAIL and invitation.email):
        raise Refused(
            f"{invitation.addressee} has no e-mail address on record.", field="send_email"
        )
    if send_email and invitation.examinee.is_barred_address(invitation.email):
        raise Refused("This is also the address of a barred guardian.", field="send_email")
    invitation.expires_at, invitation.card_printed_at = timezone.now() + LASTS, None
    invitation.save()
    audit.record(by, "invitation.issued", invitation)
    if send_email:
        jobs.enqueue(send_invitation, invitation, expires_at=invitation.expires_at.timestamp())
    link = links.mint(SITTING_LINK, invitation, lifetime=LASTS)
    return WaysIn(
        invitation, link, codes.mint(SITTING_LINK, invitation, lifetime=LASTS), send_email
    )


@jobs.job("Sending the invitation", permission="sittings.run")
def send_invitation(run: Run) -> None:
    with transaction.atomic():
        invitation = Invitation.objects.get(pk=run.job.subject_id)
        lock_case(invitation.examinee)
        invitation.refresh_from_db()
        replaced = invitation.expires_at.timestamp() != run.job.arguments["expires_at"]
        barred = invitation.examinee.is_barred_address(invitation.email)
        if replaced or barred or not (invitation.is_open and invitation.addressee_may_enter):
            return
        invitation.sent_to = invitation.email
        invitation.save(update_fields=["sent_to"])
        link = links.mint(SITTING_LINK, invitation, lifetime=invitation.expires_at - timezone.now())
    context = {"invitation": invitation, "link": link, "words": WORDS}
    with speaking(invitation.examinee.first_language, invitation.test.language):
        subject = WORDS["invitation_subject"].format(organisation=invitation.organisation.name)
        mail.send(run, invitation.email, subject, "screening/invitation.txt", context)

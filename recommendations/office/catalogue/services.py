from django.db import transaction

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.letters.issuing import reconcile
from recommendations.office.models import Office
from recommendations.office.plans.models import Grant
from recommendations.office.terms.models import Enrolment
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member


@transaction.atomic
def save_accommodation(accommodation: Accommodation, *, by: Member) -> None:
    """Add an entry or change one. New wording supersedes the letters that hold the old."""
    if accommodation._state.adding:
        accommodation.organisation, accommodation.code = by.organisation, accommodation.pk.hex
    require(by, "office.manage", accommodation)
    Office.hold()
    granted = Grant.objects.filter(accommodation=accommodation)
    if granted.exclude(accommodation__unit=accommodation.unit).exists():
        raise Refused("Plans give amounts in the old unit. Add a new entry instead.", field="unit")
    accommodation.save()
    audit.record(by, "accommodation.saved", accommodation)
    reconcile(Enrolment.objects.filter(student__in=granted.values("plan__student")))


@transaction.atomic
def save_office(office: Office, *, by: Member) -> None:
    require(by, "office.manage", office)
    office.save()
    audit.record(by, "office.changed", office)
    reconcile(Enrolment.objects.all())  # the language may have changed

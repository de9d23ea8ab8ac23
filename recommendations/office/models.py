"""The office itself, and what everyone whom it writes to has in common."""

import calendar

from django.db import models

from recommendations.office.discretion import check_name, discreet
from records.models import Record
from records.wording import Language

DEFAULT_NAME = "Student Support Office"


class Office(Record):
    """How the office signs itself. Letters never use the organisation's name."""

    name = models.CharField(
        "name on letters and e-mails",
        max_length=120,
        default=DEFAULT_NAME,
        validators=[check_name],
    )
    contact = models.EmailField(
        "address for replies", blank=True, validators=[check_name], help_text="Letters show it."
    )
    language = models.CharField(
        "language of letters", max_length=2, choices=Language, default=Language.ENGLISH
    )
    year_starts = models.PositiveSmallIntegerField(
        "month in which the academic year starts",
        default=8,
        choices=list(enumerate(calendar.month_name))[1:],
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_office")]

    def __str__(self) -> str:
        return self.name

    @property
    def public_name(self) -> str:
        return discreet(self.name) or DEFAULT_NAME

    @property
    def public_contact(self) -> str:
        return discreet(self.contact)

    @classmethod
    def hold(cls) -> "Office":
        """Make the office's changes happen one after another, until the transaction ends."""
        return cls.objects.select_for_update(no_key=True).get()


class Addressee(Record):
    """A student or an instructor."""

    email = models.EmailField("e-mail address", blank=True)
    has_news = models.BooleanField(default=False, editable=False)  # they are to be sent a link
    told_at = models.DateTimeField(null=True, editable=False)  # when they last got one
    mail_fault = models.CharField(max_length=200, blank=True, editable=False)
    # Part of each Message-ID, so that a mailbox drops a message that a restarted job repeats.
    mailings = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        abstract = True

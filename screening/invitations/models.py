from django.db import models
from django.urls import reverse
from django.utils import timezone

from records.errors import Refused
from records.models import Examinee, Guardianship, Link, Member, Record
from screening.sittings.models import Sitting
from screening.versions.models import TestVersion


class Invitation(Record):
    """The offer of one sitting. Its links and short codes are `Link` rows."""

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="invitations")
    test = models.ForeignKey(
        TestVersion, on_delete=models.PROTECT, related_name="+", db_index=False
    )
    form = models.CharField(max_length=20, blank=True)  # one of the test's; empty goes by age
    # Whom it is addressed to, if not the examinee. Only they may consent through it.
    guardianship = models.ForeignKey(
        Guardianship, on_delete=models.CASCADE, null=True, related_name="+"
    )
    sent_to = models.EmailField(blank=True)  # where its present link was e-mailed
    retest_reason = models.CharField(max_length=300, blank=True)
    invited_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    sitting = models.OneToOneField(
        Sitting, on_delete=models.CASCADE, null=True, related_name="invitation"
    )
    is_open = models.BooleanField(default=True)  # until its sitting ends or it is cancelled
    card_printed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["examinee", "test"],
                condition=models.Q(is_open=True),
                name="one_open_invitation",
            )
        ]
        indexes = [
            # With the organisation first, SQLite could choose this to find one examinee's.
            models.Index(
                fields=["created_at"],
                condition=models.Q(is_open=True),
                name="open_invitations",
            )
        ]

    def __str__(self) -> str:
        return f"Invitation {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.examinee_id])

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()

    @property
    def needs_card(self) -> bool:
        return self.expired or not (self.card_printed_at or self.sitting_id)

    @property
    def addressee(self) -> str:
        return str(self.guardianship or self.examinee)

    @property
    def email(self) -> str:
        return self.guardianship.guardian.email if self.guardianship else self.examinee.email

    @property
    def addressee_may_consent(self) -> bool:
        """A guardian's say ends when they are barred, or the examinee comes of age."""
        if self.guardianship:
            return not self.guardianship.barred and not self.examinee.consents_alone
        return self.examinee.consents_alone

    @property
    def addressee_may_enter(self) -> bool:
        """A link dies when the address to which it went is corrected: a stranger may have it."""
        readdressed = self.sent_to not in ("", self.email)
        return not readdressed and (self.guardianship is None or self.addressee_may_consent)

    def settle_merge(self, other: "Invitation") -> "Invitation":
        """Of two open ones, one that has not begun gives way, and its card leads to the other."""
        if self.sitting_id and other.sitting_id:
            raise Refused("Both have a sitting in hand. End or void one of them first.")
        loser, kept = sorted(
            (self, other), key=lambda each: (bool(each.sitting_id), each.created_at)
        )
        links = Link.objects.filter(subject_id=loser.pk, closed_at=None)
        if loser.guardianship_id == kept.guardianship_id:
            links.update(subject_id=kept.pk)
        else:  # a child's card must not come to give consent
            links.update(closed_at=timezone.now())
        return loser

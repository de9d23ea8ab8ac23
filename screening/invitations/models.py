from django.db import models
from django.urls import reverse
from django.utils import timezone

from records.models import Examinee, Guardianship, Member, Record
from screening.sittings.models import Sitting
from screening.versions.models import TestVersion


class Invitation(Record):
    """The offer of one sitting. Its links and short codes are `Link` rows."""

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="invitations")
    test = models.ForeignKey(TestVersion, on_delete=models.PROTECT, related_name="+")
    form = models.CharField(max_length=20, blank=True)  # one of the test's; empty goes by age
    # Whom it is addressed to, if not the examinee. Only they may consent through it.
    guardianship = models.ForeignKey(
        Guardianship, on_delete=models.CASCADE, null=True, related_name="+"
    )
    retest_reason = models.CharField(max_length=300, blank=True)
    invited_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    sitting = models.OneToOneField(
        Sitting, on_delete=models.CASCADE, null=True, related_name="invitation"
    )
    is_open = models.BooleanField(default=True)  # until its sitting ends or it is cancelled

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["examinee", "test"],
                condition=models.Q(is_open=True),
                name="one_open_invitation",
            )
        ]
        indexes = [
            models.Index(
                fields=["organisation", "created_at"],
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
    def addressee(self) -> str:
        return str(self.guardianship or self.examinee)

    @property
    def email(self) -> str:
        return self.guardianship.guardian.email if self.guardianship else self.examinee.email

    @property
    def examinee_is_adult(self) -> bool:
        age = self.examinee.age_on(self.organisation.today()) or 0
        return age >= self.organisation.age_of_consent

    @property
    def addressee_may_consent(self) -> bool:
        """A guardian's say ends when they are barred, or the examinee comes of age."""
        if self.guardianship:
            return not self.guardianship.barred and not self.examinee_is_adult
        return self.examinee_is_adult

    @property
    def addressee_may_enter(self) -> bool:
        return self.guardianship is None or self.addressee_may_consent

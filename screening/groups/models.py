from django.db import models

from records.models import Group, Record
from screening.invitations.models import Invitation
from screening.sittings.models import Sitting
from screening.versions.models import TestVersion


class GroupInvitation(Record):
    """A group is asked to take a test. Latecomers are added to it until it expires."""

    group = models.ForeignKey(Group, on_delete=models.PROTECT, related_name="invitations")
    test = models.ForeignKey(TestVersion, on_delete=models.PROTECT, related_name="+")
    form = models.CharField(max_length=20, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Group invitation {self.reference}"

    @classmethod
    def latest_of(cls, group: Group) -> "GroupInvitation | None":
        return group.invitations.select_related("test").order_by("expires_at").last()

    def members_invitations(self) -> models.QuerySet[Invitation]:
        """Those that are open, or were taken in its time, oldest first."""
        taken = models.Q(sitting__state=Sitting.State.FINISHED, expires_at__gt=self.created_at)
        return Invitation.objects.filter(
            models.Q(is_open=True) | taken,
            examinee__in=self.group.memberships.values("examinee"),
            test=self.test_id,
        ).order_by("is_open", "created_at")

"""Gathers this app's models, for Django and for the apps above."""

from screening.diagnoses.models import Diagnosis
from screening.groups.models import GroupInvitation
from screening.invitations.models import Invitation
from screening.ratings.models import Exposure, Rating, RatingRequest
from screening.sittings.models import Sample, Sitting, SubtestAnswers
from screening.versions.models import ItemApproval, ItemFlag, TestVersion

__all__ = [
    "Diagnosis",
    "Exposure",
    "GroupInvitation",
    "Invitation",
    "ItemApproval",
    "ItemFlag",
    "Rating",
    "RatingRequest",
    "Sample",
    "Sitting",
    "SubtestAnswers",
    "TestVersion",
]

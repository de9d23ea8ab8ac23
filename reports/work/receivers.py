"""What puts work in a queue, or takes it out, where no query could tell quickly."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from psychometrics.calibrations.approval import calibration_changed
from psychometrics.models import Calibration, MisfitResolution, Score
from psychometrics.scores.scoring import scores_saved
from records.bulk import among
from records.models import Examinee
from reports.models import Report, ReportLink
from reports.work.errands import look_again
from reports.work.models import Errand
from screening.models import Rating, Sitting, TestVersion
from screening.ratings.services import rating_given
from screening.sittings.services import sitting_voided, sittings_finished


@receiver(sittings_finished)
def note_screened(sittings: Sequence[Sitting], **kwargs: Any) -> None:
    theirs = among(Examinee.objects.all(), "pk", [each.examinee_id for each in sittings])
    theirs.filter(unscreened=True).update(unscreened=False)


@receiver(sitting_voided)
def note_voided(sitting: Sitting, **kwargs: Any) -> None:
    Examinee.objects.filter(pk=sitting.examinee_id).update(unscreened=True)
    Errand.objects.filter(report__sitting=sitting, done=False).delete()


@receiver(post_save, sender=Report)
def ask_to_send(instance: Report, **kwargs: Any) -> None:
    if instance.state == Report.State.SIGNED:
        earlier = Errand.objects.filter(report__sitting=instance.sitting_id, done=False)
        earlier.exclude(report=instance).delete()
        Errand.objects.get_or_create(
            organisation_id=instance.organisation_id, report=instance, kind=Errand.Kind.SEND
        )


@receiver(post_save, sender=ReportLink)
def note_sent(instance: ReportLink, created: bool, **kwargs: Any) -> None:
    """A link for a school or a professional leaves the family still waiting."""
    if created and instance.recipient != ReportLink.Recipient.PROFESSIONAL:
        Errand.objects.filter(report=instance.report, kind=Errand.Kind.SEND).update(done=True)


@receiver(rating_given)
def follow_rating(rating: Rating, **kwargs: Any) -> None:
    look_again(Report.objects.filter(sitting=rating.sitting_id))


@receiver(post_save, sender=MisfitResolution)
def follow_resolution(instance: MisfitResolution, **kwargs: Any) -> None:
    look_again(Report.objects.filter(sitting=instance.sitting_id))


@receiver(post_save, sender=Sitting)
def follow_sitting(instance: Sitting, created: bool, update_fields: Any, **kwargs: Any) -> None:
    """Its range may have been released or held back. One that has just ended has no report."""
    if not created and instance.state == Sitting.State.FINISHED and update_fields != {"state"}:
        look_again(Report.objects.filter(sitting=instance))


@receiver(scores_saved)
def follow_scores(test: TestVersion, sittings: Sequence[Sitting], **kwargs: Any) -> None:
    """Most new scores bear a report out, and need no closer look."""
    signed = Report.objects.filter(sitting__in=sittings, state=Report.State.SIGNED)
    if not test.rated or not (then := dict(signed.values_list("sitting", "content__findings"))):
        return
    scores = Score.objects.filter(sitting__in=then, calibration=Calibration.in_use_for(test))
    moved = [
        sitting
        for sitting, name, reason in scores.values_list("sitting", "range", "misfit_reason")
        if (then[sitting]["range"] or "", then[sitting]["misfit"]) != (name, bool(reason))
    ]
    asked = Errand.objects.filter(report__in=signed, kind=Errand.Kind.REVIEW).values("report")
    look_again(signed.filter(Q(sitting__in=moved) | Q(pk__in=asked)))


@receiver(calibration_changed)
def follow_retirement(test: TestVersion, **kwargs: Any) -> None:
    """With no calibration in use no scores will come, and only ratings can outdate a report."""
    if test.rated and Calibration.in_use_for(test) is None:
        # As a join, this would be read from the test's side, through all of its sittings.
        of_test = Report.objects.filter(pk=OuterRef("report"), sitting__test=test)
        asked = Errand.objects.filter(Exists(of_test), kind=Errand.Kind.REVIEW)
        rated = Rating.objects.filter(member__isnull=False).values("sitting")
        asked.exclude(report__sitting__in=rated).delete()
        look_again(Report.objects.filter(pk__in=asked.values("report")))

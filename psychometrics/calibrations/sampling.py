"""Who may be in a sample, and what the sample's records say of its origin."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from psychometrics.calibrations.provenance import Provenance
from psychometrics.methods import Sampled
from records.consent.checks import consenting, not_declining
from records.consent.models import Purpose
from records.models import Examinee
from screening.models import Rating, Sample, Sitting, TestVersion


def usable_sittings(test: TestVersion) -> QuerySet[Sitting]:
    """The test's sittings that may enter a sample today."""
    # An archive's legal basis covers its own rows, and no later sitting.
    archived = Q(sample__isnull=False) & consenting(Purpose.CALIBRATION)
    agreed = archived | consenting(Purpose.CALIBRATION, archives=False)
    others = [consenting(each) for each in test.purposes if each != Purpose.SCREENING]
    return Sitting.objects.filter(
        agreed, *others, not_declining(Purpose.SCREENING), test=test, unratable_reason=""
    )


def of_ages(youngest: int | None, oldest: int | None) -> Q:
    """A filter for sittings within whole years of age. With no limit, an unknown age passes too."""
    since = Q() if youngest is None else Q(age__gte=youngest)
    return since if oldest is None else since & Q(age__lt=oldest + 1)


def still_usable(test: TestVersion, sample: Sequence[Sampled]) -> bool:
    """Whether everyone who was drawn may still be in a sample."""
    if sittings := {each.sitting_id for each in sample if each.sitting_id}:
        return sittings <= set(usable_sittings(test).values_list("pk", flat=True))
    allowed = Examinee.objects.filter(consenting(Purpose.CALIBRATION, ""))
    return {each.examinee_id for each in sample} <= set(allowed.values_list("pk", flat=True))


def usable_ratings(test: TestVersion) -> QuerySet[Rating]:
    """The blind ratings of usable sittings, newest first."""
    usable = Exists(usable_sittings(test).filter(pk=OuterRef("sitting")))
    return Rating.objects.filter(usable, blind=True).order_by("-created_at")


def last_of_each_rater(newest_first: Iterable[Rating]) -> list[Rating]:
    """Each rater's last blind rating of each sitting.

    One that was corrected after its author saw the score still counts as it was: leaving it out
    would drop just the ratings that disagree with the model.
    """
    oldest_first = reversed(list(newest_first))
    return list({(rating.sitting_id, rating.rater): rating for rating in oldest_first}.values())


def origin_of(
    test: TestVersion, sittings: Iterable[Sitting], ratings: Iterable[Rating] = ()
) -> Provenance:
    """A sample is only as real, and only as expertly rated, as its least part."""
    rated_in = {rating.sample_id for rating in ratings if rating.sample_id}
    samples = Sample.objects.filter(
        pk__in={each.sample_id for each in sittings if each.sample_id} | rated_in
    )
    stand_ins = {
        sample.ratings_note
        for sample in samples
        if sample.pk in rated_in and sample.ratings_source == Sample.Source.DERIVED
    }
    origin = Provenance(test=test.name, language=test.language, people="real")
    if test.rated:
        origin = origin.with_changes(ratings="experts")
    if test.organisation.is_demonstration or any(not sample.real_people for sample in samples):
        return origin.with_changes(people="simulated", ratings="simulated")
    if stand_ins:
        return origin.with_changes(
            ratings="derived", ratings_note=", ".join(sorted(stand_ins))[:300]
        )
    return origin


def groups_of(sittings: Sequence[Sitting], test: TestVersion) -> dict[str, list[str]]:
    """The groups by which errors are reported."""
    return {
        "sex": [sitting.sex for sitting in sittings],
        "language": [
            sitting.first_language
            and ("first" if sitting.first_language == test.language else "second") + " language"
            for sitting in sittings
        ],
    }

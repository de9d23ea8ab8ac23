"""A group's colour sittings, side by side."""

from collections import defaultdict
from statistics import median
from typing import Any

from django.db.models import prefetch_related_objects

from eyetracking.colour import findings
from eyetracking.colour.rounds import rounds_of
from eyetracking.engine.colour import groups
from eyetracking.engine.colour.palette import COLOURS
from records.bulk import among
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.models import Group, Member
from screening.models import Diagnosis, Sitting, TestVersion
from screening.ratings.blindness import blind_to


def cohorts_of(group: Group, member: Member) -> dict[str, list[Sitting]]:
    """Each member's latest sitting, by test and form, whose passages differ. Largest first.

    It leaves out those whom the member can still rate blind, whose diagnosis could show.
    """
    # By their ids, or PostgreSQL would first ask for the consent behind every sitting.
    members = group.memberships.values_list("examinee", flat=True)
    taken = among(Sitting.objects.all(), "examinee", members).filter(
        consenting(Purpose.SCREENING),
        ~blind_to(member, "examinee"),
        test__kind=TestVersion.Kind.COLOUR,
    )
    ordered = taken.select_related("test").defer("test__items").order_by("created_at")
    cohorts = defaultdict(list)
    for sitting in {each.examinee_id: each for each in ordered}.values():
        cohorts[f"{sitting.test}, {sitting.form} form"].append(sitting)
    return dict(sorted(cohorts.items(), key=lambda each: -len(each[1])))


def comparison_of(sittings: list[Sitting], measure: str) -> dict[str, Any]:
    prefetch_related_objects(sittings, "subtests")
    gaze = findings.gaze_of(sittings)
    readers = {
        each.examinee_id: values
        for each in sittings
        if (values := findings.by_colour(rounds_of(each), gaze[each.pk], measure))
    }
    diagnoses = Diagnosis.objects.filter(examinee__in=readers, is_current=True)
    outcomes = dict(diagnoses.values_list("examinee", "outcome"))
    confirmed, excluded = (
        [values for pk, values in readers.items() if outcomes.get(pk) == outcome]
        for outcome in (Diagnosis.Outcome.CONFIRMED, Diagnosis.Outcome.EXCLUDED)
    )
    everyone = list(readers.values())
    return {
        "readers": len(everyone),
        "confirmed": len(confirmed),
        "excluded": len(excluded),
        "fewest": groups.FEWEST,
        "medians": [
            (colour, len(own), median(own))
            for name, colour in COLOURS.items()
            if len(own := groups.in_colour(everyone, name)) >= groups.FEWEST
        ],
        "pairs": _pairs(everyone),
        "confirmed_pairs": _pairs(confirmed),
        "contrasts": _named(groups.between_readers(confirmed, excluded)),
    }


def _pairs(readers: list[dict[str, float]]) -> dict[str, Any]:
    tested = groups.between_colours(readers)
    return {"tested": len(tested), "differing": _named([each for each in tested if each.differs])}


def _named(contrasts: list[groups.Contrast]) -> list[tuple[list[Any], groups.Contrast]]:
    return [([COLOURS[name] for name in each.colours], each) for each in contrasts]

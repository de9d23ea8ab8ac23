"""Game sittings, as the player leaves them."""

from screening.models import Sitting, SubtestAnswers
from screening.versions import services as versions


def played_game(clinic, name="Our game"):
    items = [f"e{number:02}.01" for number in range(1, 33)]
    return versions.test_with_items(clinic.organisation, name, "en", items, kind="game")


def sit_game(test, examinee, population, child, *, device="tablet"):
    sitting = Sitting.objects.create(
        organisation=test.organisation,
        examinee=examinee,
        test=test,
        age=population.plays.ages[child],
        device=device,
    )
    SubtestAnswers.objects.bulk_create(
        SubtestAnswers(
            organisation=test.organisation, sitting=sitting, subtest=name, rows=[], counts=counts
        )
        for name, counts in population.counts_of(child).items()
    )
    return sitting

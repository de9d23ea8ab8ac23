from datetime import UTC, date, datetime

import pytest

from records.examinees.ages import age_on, exact_age_on
from records.models import Examinee
from tests.visiting import Visitor


@pytest.mark.parametrize(
    ("born", "day", "age"),
    [
        (date(2015, 3, 14), date(2025, 3, 13), 9),
        (date(2015, 3, 14), date(2025, 3, 14), 10),
        (date(2016, 2, 29), date(2025, 2, 28), 8),
        (date(2016, 2, 29), date(2025, 3, 1), 9),
    ],
)
def test_an_age_turns_on_the_birthday(born, day, age):
    assert age_on(day, born) == int(exact_age_on(day, born)) == age


@pytest.mark.django_db
@pytest.mark.parametrize(("zone", "age"), [("Pacific/Auckland", 10), ("America/Los_Angeles", 9)])
def test_the_age_follows_the_local_day_and_the_date_of_birth_stays(clinic, set_clock, zone, age):
    set_clock(datetime(2025, 3, 13, 20, tzinfo=UTC))
    clinic.set_policies(time_zone="Pacific/Auckland")
    typed = {
        "given_name": "Ana",
        "date_of_birth": "2015-03-14",
        "hearing": "fine",
        "vision": "fine",
    }
    Visitor(clinic.staff).send("examinee_register", **typed)
    child = Examinee.objects.get()
    clinic.set_policies(time_zone=zone)
    assert f"Aged {age}, born 14 March 2015" in Visitor(clinic.staff).read("case", child)

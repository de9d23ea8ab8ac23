"""What every operation shares: errors, paging and retries."""

from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.groups.services import add_to_group, create_group
from records.models import Examinee, FormerRecord, OutsideScore
from screening.models import Rating
from tests.records.api.calling import Caller, upload
from tests.visiting import Visitor, run_jobs, url

ANA = {"given_name": "Ana", "date_of_birth": "2015-03-14"}


def test_a_bad_value_is_a_400_that_names_its_field(clinic):
    staff = Caller(clinic.staff)
    for name, values in {
        "given_name": ["a\0b", "", None, 7, ["Ana"], {}, "a" * 101],
        "external_id": [417],
        "date_of_birth": ["14/03/2015", "2015-02-30", "0001-01-01", "9999-12-31", 20150314],
        "schooling_years": [10**400, 1e300, -1, "3", True],
        "attention": [1, "true", None],
        "hearing": ["deaf", ""],
        "email": ["nobody"],
        "group": ["4B", 4, str(clinic.staff.pk)],
        "office_only": [True],
    }.items():
        for value in values:
            response = staff.ask("POST examinees/", ANA | {name: value})
            assert (response.status_code, list(response.json()["errors"])) == (400, [name]), value
    for body in (rb'{"given_name": "\ud800"}', b'{"a": NaN}', b"[]", b"\xff", b'{"a":' * 99_999):
        assert staff.ask("POST examinees/", body).json()["code"] == "invalid"
    for query in ("limit=0", f"limit={10**30}", "after=%00", "since=0001-01-01T00:00+23:00", "x=1"):
        assert list(staff.refusal(f"GET examinees/?{query}")["errors"]) == [query.split("=")[0]]
    assert not Examinee.objects.exists()


def test_every_other_error_has_the_same_form(clinic):
    staff = Caller(clinic.staff)
    responses = {
        "not_found": staff.ask("GET examinees/7/"),
        "wrong_method": staff.ask("DELETE examinees/"),
        "wrong_type": staff.ask("POST groups/", {"name": upload("a.txt", "4B")}),
        "too_large": staff.ask("POST groups/", {"name": "a" * 2**23}),
        "forbidden": staff.ask("GET samples/"),
    }
    for code, response in responses.items():
        assert response.json() | {"detail": ""} == {
            "code": code,
            "detail": "",
            "errors": {},
            "existing": None,
        }


def test_a_change_leaves_the_other_fields_alone(clinic):
    staff = Caller(clinic.staff)
    details = {"attention": True, "hearing": "corrected", "schooling_years": 0, "family_name": "李"}
    made = staff("POST examinees/", **ANA, **details)
    assert made.items() >= details.items()
    assert staff(f"PATCH examinees/{made['id']}/", concern=True) == made | {"concern": True}
    guardian = staff(f"POST examinees/{made['id']}/guardians/", name="Sam", phone="0100")
    barred = staff(f"PATCH guardians/{guardian['id']}/", barred=True)
    assert barred == guardian | {"barred": True}
    assert staff(f"PATCH guardians/{guardian['id']}/", phone="")["barred"]


def test_a_retry_doubles_nothing(clinic):
    caller = Caller(clinic.hire("staff", "diagnostician"))
    first = caller("POST examinees/", **ANA)["id"]
    assert caller.refusal("POST examinees/", **ANA)["existing"] == first
    assert caller("POST examinees/", **ANA, namesake=True)["id"] != first

    line = f"POST sittings/{clinic.sit().pk}/ratings/"
    rating = caller(line, overall=0, word_reading=2)
    assert caller.refusal(line, overall=0, word_reading=2)["existing"] == rating["id"]
    assert caller(line, overall=0)["subscales"] == {}
    assert Rating.objects.count() == 2

    line, key = f"POST examinees/{first}/outside-scores/", {"Idempotency-Key": "one"}
    score = {"instrument": "WISC", "taken_on": "2024-01-01"}
    assert caller.ask(line, score, **key).status_code == 400  # a failure does not use the key up
    made, again = (caller.ask(line, score | {"percentile": 5}, **key).json() for _ in range(2))
    assert (again["code"], again["existing"]) == ("already_done", made["id"])
    assert OutsideScore.objects.count() == 1


def test_lists_are_paged_and_filtered_in_a_fixed_number_of_queries(clinic):
    clinic.put_to_use()
    caller, group = Caller(clinic.hire("staff", "lead")), create_group("4B", by=clinic.staff)
    people = [clinic.sit(clinic.register(external_id=f"0{n}")).examinee for n in range(5)]
    run_jobs()
    add_to_group(group, people[:3], by=clinic.staff)
    for address in ("examinees/", "sittings/", "scores/", "reports/"):
        counts, found, after = [], [], ""
        for limit in (1, 3, 1):
            with CaptureQueriesContext(connection) as queries:
                page = caller(f"GET {address}?limit={limit}{after}")
            counts.append(len(queries))
            found += [row.get("examinee") or row["id"] for row in page["results"]]
            after = f"&after={page['next']}"
        assert sorted(found) == sorted(str(each.pk) for each in people), address
        assert (len(set(counts)), page["next"]) == (1, None), address
        assert len(caller(f"GET {address}?group={group.pk}")["results"]) == 3
    (found,) = caller("POST examinees/search/", external_id="03")["results"]
    assert found["id"] == str(people[3].pk)


def test_a_merged_record_says_where_it_went(clinic):
    kept, gone, staff = clinic.register(), uuid4(), clinic.staff
    FormerRecord.objects.create(
        pk=gone, organisation=clinic.organisation, examinee=kept, merged_by=staff
    )
    assert str(kept.pk) in Caller(staff).refusal(f"GET examinees/{gone}/")["detail"]


def test_the_document_is_valid_and_has_no_warnings(db):
    from drf_spectacular.drainage import GENERATOR_STATS
    from drf_spectacular.validation import validate_schema

    schema = Visitor().get(url("api_document")).json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert schema["paths"]["/api/live-gaze/"]["post"]["security"] == [{"recording": []}]

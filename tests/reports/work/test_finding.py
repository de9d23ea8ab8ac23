"""Searching and filtering."""

from datetime import UTC, date, datetime
from functools import partial
from uuid import UUID

from records.examinees.services import find_examinees, save_examinee
from records.groups.services import add_to_group, create_group
from records.lookups import having
from records.models import Examinee
from reports.models import Report
from tests.visiting import Visitor, url

TYPED = {
    ("Zoë", "O'Neil-Nuñez"): ["zoe", "oneil nunez", "O\N{RIGHT SINGLE QUOTATION MARK}NEIL, Zoë"],
    ("明", "李"): ["李明", "明"],
    ("민준", "김"): ["김민준"],
    ("محمد", "أحمد"): ["مُحَمَّد", "احمد"],
    ("अनु", ""): ["अनु"],
    ("Søren", "Łukasz-Weiß"): ["soren lukasz weiss"],
    ("Ольга", "Παπάς"): ["ОЛЬГА παπασ"],
    ("100%", "a_b"): ["%", "_"],
}


def listed(visitor, **asked):
    return [each.given_name for each in visitor.post(url("examinees"), asked).context["page"].rows]


def test_a_name_is_found_however_it_is_typed(clinic):
    for given, family in TYPED:
        save_examinee(Examinee(given_name=given, family_name=family), by=clinic.staff)
    for (given, _), spellings in TYPED.items():
        for typed in spellings:
            assert [each.given_name for each in find_examinees(typed)] == [given], typed


def test_a_case_reference_is_found_only_whole(clinic):
    bo = Examinee(id=UUID("adabe417" * 4), given_name="Bo")
    for each in (bo, Examinee(given_name="Ada", external_id="417")):
        save_examinee(each, by=clinic.staff)
    assert [find_examinees(typed).get().given_name for typed in ("ada", "417")] == ["Ada"] * 2
    assert find_examinees("Bo ADABE417ADAB").get() == bo


def test_a_search_is_paged_and_an_ids_owner_comes_first(clinic, monkeypatch):
    monkeypatch.setattr("records.pages.paging.PAGE_SIZE", 2)
    for name, number in (("A", "x12"), ("B", "x11"), ("C", "x10"), ("D", "x1")):
        save_examinee(Examinee(given_name=name, external_id=number), by=clinic.staff)
    staff = Visitor(clinic.staff)
    assert listed(staff, words="x1") == ["D", "A", "B"]
    second = staff.post(url("examinees") + "?page=2", {"words": "x"}).context["page"]
    assert [each.given_name for each in second.rows] == ["C", "D"]


def test_examinees_are_filtered_by_group_age_consent_and_stage(clinic, set_clock, monkeypatch):
    set_clock(datetime(2028, 2, 29, 12, tzinfo=UTC))
    nine = clinic.register(given_name="Nine", date_of_birth=date(2018, 3, 1), purposes=())
    clinic.register(given_name="Ten", date_of_birth=date(2018, 2, 28))
    gone = clinic.register(given_name="Gone", date_of_birth=date(2016, 2, 29))
    clinic.sit(gone, answers={})
    clinic.withdraw(gone, "screening")
    group, staff = create_group("4B", by=clinic.staff), Visitor(clinic.staff)
    add_to_group(group, [nine, gone], by=clinic.staff)
    assert listed(staff, youngest=10, oldest=10) == ["Ten"]
    assert listed(staff, youngest="ten") == []
    for few in (0, 10):  # each way of asking
        monkeypatch.setattr("reports.work.filters.having", partial(having, few=few))
        assert (
            listed(staff, group=group.pk, oldest=11) == listed(staff, consent="unasked") == ["Nine"]
        )
        assert listed(staff, consent="given") == listed(staff, stage="ready") == ["Ten"]
        assert listed(staff, consent="declined") == ["Gone"]


def test_among_too_many_groups_for_a_menu_one_is_named(clinic, monkeypatch):
    monkeypatch.setattr("records.groups.choosing.MOST_LISTED", 1)
    group, staff = create_group("4B", by=clinic.staff), Visitor(clinic.staff)
    assert '">4B</option>' in staff.get(url("examinees")).text
    create_group("5C", by=clinic.staff)
    add_to_group(group, [clinic.register(given_name="In")], by=clinic.staff)
    clinic.register(given_name="Out")
    linked = staff.get(url("examinees"), {"group": group.pk}).text
    assert 'name="group" value="4B"' in linked
    assert "5C" not in linked
    assert listed(staff, group=" 4 b") == ["In"]
    assert "There is no such group" in staff.send("examinees", group="4\0")


def test_reports_are_filtered_by_group_date_and_state(clinic):
    old, new = clinic.signed_report(), clinic.signed_report()
    Report.objects.filter(pk=old.pk).update(signed_at=datetime(2020, 6, 30, 23, 30, tzinfo=UTC))
    old.errands.update(done=True)
    group, staff = create_group("4B", by=clinic.staff), Visitor(clinic.staff)
    add_to_group(group, [old.examinee], by=clinic.staff)

    def found(**asked):
        return staff.get(url("signed_reports"), asked).context["page"].rows

    assert found() == [new, old]
    assert found(group=group.pk) == found(since="0001-01-01", until="2020-06-30") == [old]
    assert found(state="unsent") == found(since="2020-07-01") == [new]
    assert found(state="withdrawn") == []

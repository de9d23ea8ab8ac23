"""Staff who are limited to groups. tests/access walks every URL as one."""

from datetime import date

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile

from psychometrics.calibrations.standing import standing_of
from records.examinees.services import add_guardian
from records.groups.limits import limit_to_groups
from records.groups.services import add_to_group, create_group, delete_group
from records.jobs.queueing import enqueue
from records.merging.services import merge_examinees
from records.models import Examinee, Group, Guardian, Job
from records.organisations.reach import is_limited
from records.organisations.workplace import acting_as
from records.roster import services as rosters
from records.roster.reach import FOR_A_COLLEAGUE
from reports.editions.pdf import render_report
from screening.sittings import summary
from tests.clinic import LAST_YEAR
from tests.visiting import Visitor, run_jobs, url

BORN = date(LAST_YEAR.year - 9, 3, 14)


@pytest.fixture
def school(clinic):
    """A teacher of 4B, where Ida is. Her brother Otto is in 5C."""
    clinic.teacher = clinic.hire("staff")
    clinic.own, clinic.other = (create_group(name, by=clinic.staff) for name in ("4B", "5C"))
    clinic.ida = clinic.register(given_name="Ida", external_id="1")
    clinic.otto = clinic.register(given_name="Otto", external_id="2", date_of_birth=BORN)
    for child, group in ((clinic.ida, clinic.own), (clinic.otto, clinic.other)):
        add_to_group(group, [child], by=clinic.staff)
        add_guardian(child, name="Mum", email="mum@example.org", by=clinic.staff)
    limit_to_groups(clinic.teacher, [clinic.own], by=clinic.administrator)
    return clinic


def address_of_mother(child):
    return Guardian.objects.get(guardianships__examinee=child, name="Mum").email


def test_every_model_that_leads_to_a_person_is_limited():
    limited = {Examinee, Group, Guardian}
    for _ in range(6):
        for model in apps.get_models():
            if any(field.related_model in limited for field in model._meta.fields):
                limited.add(model)
    assert len(limited) > 30
    assert [
        each for each in limited if not (is_limited(each) and hasattr(each.objects, "with_scope"))
    ] == []


def test_the_limit_is_set_on_a_page_and_outlives_the_last_group(school):
    teacher, administrator = Visitor(school.teacher), Visitor(school.administrator)
    assert "Otto" not in teacher.read("examinees")
    delete_group(school.own, by=school.staff)
    assert "Quarrington" not in teacher.read("examinees")
    administrator.send("member_groups", school.teacher, reach="groups", groups=school.other.pk)
    assert "Otto" in (listed := teacher.read("examinees"))
    assert "Ida" not in listed
    assert "take the ticks away" in administrator.send(
        "member_groups", school.teacher, reach="everyone", groups=school.other.pk
    )
    administrator.send("member_groups", school.teacher, reach="everyone")
    assert "Ida" in teacher.read("examinees")


@pytest.mark.parametrize(
    ("role", "lifted"), [("adviser", "office.read"), ("diagnostician", "cases.read")]
)
def test_another_role_does_its_own_work_and_lifts_no_more(school, role, lifted):
    school.teacher.roles.append(role)
    bound = ["cases.register", *(["reports.read", "home.read"] if role == "adviser" else [])]
    for permission in [lifted, *bound]:
        with acting_as(school.teacher, permission):
            assert Examinee.objects.count() == (2 if permission == lifted else 1), permission


def test_someone_new_lands_in_one_of_their_groups_and_nobody_is_fetched_in(school):
    teacher = Visitor(school.teacher)
    new = {"given_name": "Neve", "date_of_birth": BORN, "hearing": "fine", "vision": "fine"}
    for wrong in ({}, {"group": school.other.pk}, {"group": school.own.pk, "external_id": "2"}):
        assert "Otto" not in teacher.send("examinee_register", **new | wrong)
    assert Examinee.objects.count() == 2
    assert "In 4B" in teacher.send("examinee_register", **new, group=school.own.pk)
    assert "Reading club" in teacher.send("group_create", name="Reading club")
    teacher.send("group_add", school.own, add="", chosen=school.otto.pk)
    with acting_as(school.teacher), pytest.raises(PermissionDenied):
        add_to_group(school.own, [school.otto], by=school.teacher)
    assert list(school.otto.groups.all()) == [school.other]


def test_a_roster_neither_reveals_changes_nor_doubles_someone_outside(school):
    rows = [
        "Id,First name,Surname,DOB,Class,Parent,Parent e-mail",
        "2,Someone,Else,2014-01-01,4B,,",
        f",Otto,Quarington,{BORN},4B,,",
        "7,Neve,Lane,2015-01-01,5C,,",
        "8,Noor,Lane,2015-01-02,,,",
        "9,Nils,Lane,2015-01-03,4B,,",
        "1,Ida,Quarrington,,4B,Mum,new@example.org",
    ]
    with acting_as(school.teacher):
        roster = rosters.upload_roster(
            ContentFile("\n".join(rows).encode(), "a.csv"), by=school.teacher
        )
        plan = rosters.preview_roster(roster, by=school.teacher)
        rosters.confirm_roster(roster, seen=plan.digest, by=school.teacher)
    run_jobs()
    assert [fault.row for fault in plan.wrong] == [2, 3, 4, 5]
    assert plan.wrong[0].cause == plan.wrong[1].cause == FOR_A_COLLEAGUE
    assert sorted(Examinee.objects.values_list("given_name", "groups__name")) == [
        ("Ida", "4B"),
        ("Nils", "4B"),
        ("Otto", "5C"),
    ]
    assert address_of_mother(school.ida) == "new@example.org"
    assert address_of_mother(school.otto) == "mum@example.org"


def test_a_shared_guardian_changes_only_for_their_own_pupil(school):
    tie = school.ida.guardianships.get(guardian__name="Mum")
    Visitor(school.teacher).send("guardian_edit", tie, name="Mum", email="teacher@example.org")
    assert address_of_mother(school.ida) == "teacher@example.org"
    assert address_of_mother(school.otto) == "mum@example.org"


def test_duplicates_are_found_inside_only_and_a_merge_keeps_other_groups(school):
    teacher, twin = Visitor(school.teacher), school.register(given_name="Ida")
    assert "Ida" not in teacher.read("duplicates")
    assert "Nobody has this id" in teacher.send("duplicates", one="1", other="2")
    for group in (school.own, school.other):
        add_to_group(group, [twin], by=school.staff)
    assert "Ida" in teacher.read("duplicates")
    assert "5C" not in teacher.read("merge", school.ida, twin) + teacher.read("case", twin)
    with acting_as(school.teacher):
        merge_examinees(school.ida, twin, by=school.teacher)
    assert list(school.ida.groups.all()) == [school.own, school.other]


def test_comparisons_and_standing_do_not_depend_on_who_looks(school, monkeypatch):
    monkeypatch.setattr(summary, "FEWEST_PEERS", 2)
    calibration = school.put_to_use()
    sitting = school.sit(school.ida, answers={})
    school.scored(school.otto)
    school.sit(answers={})
    school.diagnose(school.otto, "confirmed")
    with acting_as(school.teacher):
        assert standing_of(calibration).diagnoses.confirmed == 1
        assert summary.peers_of(sitting).count == 2


def test_a_job_about_someone_outside_is_out_of_reach(school):
    theirs, others = (enqueue(render_report, child) for child in (school.ida, school.otto))
    Job.objects.update(state="failed", due_at=None)
    teacher = Visitor(school.teacher)
    listed = teacher.get(url("failed_jobs")).content.decode()
    assert (str(theirs.pk) in listed, str(others.pk) in listed) == (True, False)
    assert teacher.post(url("job_again", others)).status_code == 404

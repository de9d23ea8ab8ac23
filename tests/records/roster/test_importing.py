import re
from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from records.models import Examinee, Group, Guardian, Guardianship, Job, Membership, Roster
from records.rights.erasure import erase_examinee
from records.roster.services import confirm_roster, preview_roster, state_date_order
from reports.work.signing import listed_drafts
from screening.models import Sitting
from tests.classes import import_roster, upload
from tests.visiting import Visitor, run_jobs, text_of, url

ZOE = "00417,Zoë,Lane,2015-03-14,4B,Sam Lane,sam@home.example"
MAX = "00502,Max,Lane,2017-06-20,2A,Sam Lane,SAM@home.example"
NO_IDS = "Name,DOB,Class"


def names():
    return sorted(examinee.name for examinee in Examinee.objects.all())


def everything():
    models = (Examinee, Group, Membership, Guardian, Guardianship)
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_a_preview_writes_nothing_and_sorts_the_rows(clinic):
    import_roster(clinic, ZOE)
    lines = (ZOE.replace("Zoë", "Zoey"), MAX, MAX, "7,Bo,Li,31/02/2015,4B,,")
    roster, staff = upload(clinic, *lines), Visitor(clinic.staff)
    before = everything()
    page = staff.read("roster", roster)
    assert everything() == before
    assert "New 1 Changed 1 Unchanged 0 Duplicate 1 Wrong 1" in page
    assert "Given name: Zoë → Zoey" in page
    assert "4 This repeats row 3" in page
    assert '5 date_of_birth : "31/02/2015" is not a date' in page


def test_the_order_of_dates_is_asked_and_the_file_goes_after_the_import(clinic, commits):
    staff, file = Visitor(clinic.staff), SimpleUploadedFile("a.csv", b"Name,DOB\nBo Li,03/04/2015")
    assert "03/04/2015 is 3 April 2015" in staff.send("roster_upload", file=file, group="4B")
    roster = Roster.objects.get()
    page = staff.post(url("roster", roster), {"order": "month-first"}, follow=True)
    assert "4 Mar 2015" in text_of(page)
    seen = re.search(r'name="seen" value="(\w+)"', page.content.decode())[1]
    for _ in range(2):
        staff.send("roster_confirm", roster, seen=seen)
    with commits():
        run_jobs()
    assert "1 new" in staff.read("roster", roster)
    assert Group.objects.get(name="4B").examinees.get().date_of_birth == date(2015, 3, 4)
    assert not roster.file.storage.exists(roster.file.name)


def test_importing_twice_changes_nothing_and_siblings_share_a_guardian(clinic):
    lines = (ZOE, MAX.replace("Sam Lane", "Samuel Lane"), ",Bo,Li,2015-01-20,4 b;Choir,Mei Li,")
    import_roster(clinic, *lines)
    before = everything()
    assert import_roster(clinic, *lines).unchanged == 3
    assert everything() == before
    assert [group.name for group in Group.objects.all()] == ["2A", "4B", "Choir"]
    assert Guardian.objects.get(email="sam@home.example").guardianships.count() == 2


def test_erasing_one_sibling_leaves_the_other_and_the_guardian(clinic):
    import_roster(clinic, ZOE)
    import_roster(clinic, MAX)
    erase_examinee(Examinee.objects.get(given_name="Zoë"))
    assert Guardianship.objects.get(examinee__given_name="Max").guardian == Guardian.objects.get()


def test_a_corrected_name_updates_the_one_examinee_and_a_blank_erases_nothing(clinic):
    import_roster(clinic, ZOE)
    import_roster(clinic, "00417,Zoë,O'Neil-Nuñez,,,,")
    zoe = Examinee.objects.get(search_text__contains="nunez")
    assert names() == ["Zoë O'Neil-Nuñez"]
    assert (zoe.date_of_birth, zoe.groups.get().name) == (date(2015, 3, 14), "4B")
    assert zoe.guardianships.get().guardian.email == "sam@home.example"


def test_without_ids_a_correction_is_found_but_a_twin_is_not_taken_for_one(clinic):
    import_roster(clinic, "Danial Cruz,2015-03-14,4B", "Bo Li,2015-01-20,4B", header=NO_IDS)
    import_roster(clinic, "Daniel Cruz,2015-03-14,4B", "Bo Li,2015-01-21,4B", header=NO_IDS)
    assert names() == ["Bo Li", "Daniel Cruz"]
    import_roster(clinic, "Daniela Cruz,2015-03-14,4B", "Daniel Cruz,2015-03-14,4B", header=NO_IDS)
    import_roster(clinic, "Dani Cruz,2015-03-14,4A", header=NO_IDS)
    assert names() == ["Bo Li", "Dani Cruz", "Daniel Cruz", "Daniela Cruz"]


@pytest.mark.parametrize(
    "row", ["00417,Bo,Li,2015-03-14", "00417,Ivy,Lane,2019-01-20", "00417,Eve,Lane,2015-03-14"]
)
def test_an_id_that_names_another_child_overwrites_nobody(clinic, row):
    import_roster(clinic, ZOE, "00418,Eve,Lane,2015-03-14,4B,,")
    plan = import_roster(clinic, f"{row},4B,,")
    assert "belongs to Zoë Lane, born 14 March 2015" in plan.wrong[0].cause
    assert names() == ["Eve Lane", "Zoë Lane"]


def test_an_id_without_its_zeros_is_the_same_child_and_another_id_is_questioned(clinic):
    import_roster(clinic, ZOE)
    assert import_roster(clinic, ZOE.replace("00417", "417")).unchanged == 1
    assert "on record with the id" in import_roster(clinic, f"X{ZOE}").duplicate[0].cause
    assert Examinee.objects.get().external_id == "00417"


def test_a_guardians_address_is_corrected_and_a_bar_is_not_lifted(clinic):
    header = "Name,DOB,Parent email"
    import_roster(clinic, "Bo Li,2015-01-20,mie@home.example", header=header)
    import_roster(clinic, "Bo Li,2015-01-20,mei@home.example", header=header)
    assert Guardian.objects.get().email == "mei@home.example"
    import_roster(clinic, ZOE)
    Guardianship.objects.filter(examinee__given_name="Zoë").update(barred=True)
    assert import_roster(clinic, ZOE.replace("Sam Lane", "Mr Lane")).unchanged == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tom Richardson,", "Ann Richardson,"),
        ("John Lane,", "Joan Lane,"),
        ("Mr Lane,us@home.example", "Mrs Lane,us@home.example"),
    ],
)
def test_two_parents_with_like_names_stay_two(clinic, one, other):
    header, bo, al = "Name,DOB,Parent,Parent email", "Bo Li,2015-01-20,", "Al Li,2017-01-20,"
    import_roster(clinic, bo + one, bo + other, header=header)
    assert import_roster(clinic, bo + other, header=header).unchanged == 1
    import_roster(clinic, al + other, header=header)
    ties = Guardianship.objects.values_list("examinee__given_name", "guardian__name")
    first, second = (each.partition(",")[0] for each in (one, other))
    assert set(ties) == {("Bo", first), ("Bo", second), ("Al", second)}


def test_a_guardians_name_is_corrected_but_not_turned_into_the_other_parents(clinic):
    for name in ("Tom Richardsen", "Tom Richardson", "Ann Richardson"):
        import_roster(clinic, f"Bo Li,2015-01-20,{name}", header="Name,DOB,Parent")
    assert sorted(map(str, Guardian.objects.all())) == ["Ann Richardson", "Tom Richardson"]


def test_a_preview_from_before_the_order_of_dates_was_changed_imports_nothing(clinic):
    roster = upload(clinic, "Bo Li,03/04/2015,4B", header=NO_IDS)
    state_date_order(roster, "day-first", by=clinic.staff)
    seen = preview_roster(roster, by=clinic.staff).digest
    state_date_order(roster, "month-first", by=clinic.staff)
    confirm_roster(roster, seen=seen, by=clinic.staff)
    run_jobs()
    assert names() == []


def test_nothing_is_imported_that_the_preview_did_not_show(clinic):
    roster = upload(clinic, ZOE, MAX)
    seen = preview_roster(roster, by=clinic.staff).digest
    import_roster(clinic, ZOE.replace("Zoë", "Zoey"))
    confirm_roster(roster, seen=seen, by=clinic.staff)
    run_jobs()
    assert names() == ["Zoey Lane"]
    assert "changed after the preview" in Visitor(clinic.staff).read("roster", roster)


def test_a_file_that_is_never_imported_goes_after_a_day(clinic):
    roster = upload(clinic, "a,b", header="colour,shape")
    assert "no header row" in Visitor(clinic.staff).read("roster", roster)
    assert Job.objects.filter(due_at__lt=timezone.now() + timedelta(days=1)).update(
        due_at=timezone.now()
    )
    run_jobs()
    assert not Roster.objects.get().file


def test_a_latecomer_is_not_taken_for_a_correction_of_a_classmate(clinic):
    lines = ("Daniel Cruz,2015-03-14,4B", "Bo Li,2015-01-20,4B", "Al Ng,2015-01-22,4B")
    import_roster(clinic, *lines, header=NO_IDS)
    for latecomer in ("Daniela Cruz,2015-03-14,4B", "Bo Li,2015-07-30,4B"):
        assert len(import_roster(clinic, latecomer, header=NO_IDS).new) == 1


def test_an_id_alone_does_not_turn_a_child_into_their_sibling(clinic):
    import_roster(clinic, ZOE)
    assert "belongs to Zoë" in import_roster(clinic, "00417,Max,Lane,,,,").wrong[0].cause


def test_a_system_that_drops_accents_and_case_spoils_no_name(clinic):
    import_roster(clinic, ZOE)
    assert import_roster(clinic, ZOE.replace("Zoë,Lane", "Zoe,LANE")).unchanged == 1


def test_one_childs_new_address_is_not_given_to_a_half_sibling(clinic):
    header, bo, al = "Name,DOB,Parent email", "Bo Li,2015-01-20,", "Al Ng,2017-01-20,"
    import_roster(clinic, f"{bo}mie@h.example", f"{al}mie@h.example", header=header)
    import_roster(clinic, f"{bo}mei@h.example", f"{al}mei@h.example", header=header)
    import_roster(clinic, f"{bo}dad@h.example", header=header)
    assert Guardianship.objects.get(examinee__given_name="Al").guardian.email == "mei@h.example"


def test_a_barred_guardian_does_not_come_back_at_a_new_address(clinic):
    import_roster(clinic, ZOE)
    Guardianship.objects.update(barred=True)
    assert import_roster(clinic, ZOE.replace("Sam Lane,sam", "Samuel Lane,new")).unchanged == 1


def test_the_preview_says_who_is_taken_for_a_barred_guardian(clinic):
    def preview(line):
        return Visitor(clinic.staff).read("roster", upload(clinic, line))

    import_roster(clinic, ZOE)
    Guardianship.objects.update(barred=True)
    assert "who is barred" not in preview(ZOE)
    assert "Pam Lane is taken to be Sam Lane" in preview(
        ZOE.replace("Sam Lane,sam", "Pam Lane,pam")
    )


def test_the_preview_questions_one_guardian_for_a_whole_class(clinic):
    lines = (f"{name} Ruiz,2015-03-14,gil@school.example" for name in "ABCDEFG")
    roster = upload(clinic, *lines, header="Alumno,Nacimiento,Correo del tutor")
    assert "gil@school.example would be the guardian" in Visitor(clinic.staff).read(
        "roster", roster
    )


def test_the_preview_says_when_a_row_takes_over_imported_results(clinic):
    Examinee.objects.create(organisation=clinic.organisation, external_id="00417", legal_basis="A")
    assert "imported results" in Visitor(clinic.staff).read("roster", upload(clinic, ZOE))


def test_naming_someone_from_a_sample_lists_their_draft_for_signing(clinic):
    clinic.import_sample("person,age,words.01\n00417,9,1\nb,9,0\n")
    for sitting in Sitting.objects.all():
        clinic.rate(sitting, 3)
    assert not listed_drafts().exists()
    import_roster(clinic, ZOE)
    assert [draft.examinee.name for draft in listed_drafts()] == ["Zoë Lane"]

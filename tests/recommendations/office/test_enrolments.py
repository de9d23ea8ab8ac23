import pytest

from recommendations.models import Course, Enrolment, Instructor, Letter
from recommendations.office.terms.enrolling import enrol
from recommendations.office.terms.reading import Listing, read_enrolments
from records.models import Examinee
from records.tables import TableError
from tests.recommendations.office.desk import ENROLMENTS, HEADER
from tests.visiting import tables_written

UNIVERSITY = f"""{HEADER},course title
00417,BIO101,bio@uni.example,Cell biology
00417,CHE110,chem@uni.example,Chemistry
C1,LAW100,law@uni.example,Contract
X9,LAW100,not an address,Contract
"""


def read(tmp_path, text):
    path = tmp_path / "list.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_enrolments(path, path.name, {"00417": "ines", "S2": "ana"}, "Autumn 2027")[0]


def test_only_the_offices_students_are_kept_and_only_once_confirmed(clinic, desk):
    desk.student(number="00417")
    desk.student("Ana Ruiz")
    clinic.register(external_id="C1", purposes=())
    with tables_written() as written:
        preview = desk.upload(ENROLMENTS, UNIVERSITY, confirm=False)
    assert not written
    assert "New enrolments 2" in preview
    assert "not kept 2" in preview
    assert "Ana Ruiz" in preview
    assert "Ottilie" not in preview
    desk.upload(ENROLMENTS, UNIVERSITY)
    counts = [model.objects.count() for model in (Enrolment, Course, Instructor, Examinee)]
    assert counts == [2, 2, 2, 3]
    with tables_written() as written:
        assert "changes nothing" in desk.upload(ENROLMENTS, UNIVERSITY)
    assert not written


def test_a_dropped_course_must_be_chosen_again_and_a_partial_file_drops_nothing(desk):
    student, absent = desk.with_letter(number="00417"), desk.with_letter("Ana Ruiz")
    other = f"{HEADER}\n00417,CHE110,chem@uni.example"
    desk.upload(ENROLMENTS, other, complete="")
    assert student.enrolments.filter(is_dropped=False).count() == 2
    assert "withdrawn Ines Marchetti : BIO101" in desk.upload(ENROLMENTS, other)
    desk.upload(ENROLMENTS, UNIVERSITY)
    assert set(student.enrolments.values_list("is_dropped", "tell")) == {(False, None)}
    assert absent.enrolments.get().letters.get().state == "current"


def test_a_fault_or_an_altered_preview_imports_nothing(desk):
    desk.student(number="00417")
    page = desk.upload(ENROLMENTS, UNIVERSITY.replace("chem@uni.example", "chem@uni"))
    assert 'list.csv, row 3, column C ("instructor email"): "chem@uni" is not' in page
    assert "nothing was imported" in desk.browser.send(ENROLMENTS, desk.term, sealed="altered")
    assert not Enrolment.objects.exists()


def test_a_file_from_excel_in_spanish_reads_like_the_clean_one(tmp_path):
    clean = read(tmp_path, f"{HEADER},instructor\n00417,BIO101,bio@uni.example,José Peña")
    saved = (
        "Matrículas;;;\r\n\r\nDocente;Código de asignatura;Correo del docente;Matrícula\r\n"
        "José Peña;bio 101;Bio@Uni.example;00417\r\n"
    )
    assert read(tmp_path, saved.encode("cp1252")) == clean


def test_teams_sections_statuses_and_terms(tmp_path):
    found = read(
        tmp_path,
        f"""{HEADER},section,status,term
00417,BIO101,a@uni.example,01,Enrolled,autumn 2027
00417,BIO101,"Lee, Jo <b@uni.example>; c@uni.example",1.0,,Autumn 2027
S2,BIO101,d@uni.example,2,Dropped,Autumn 2027
S2,ART100,TBA,n/a,Enrolled,Autumn 2027
S2,LAW100,e@uni.example,,Enrolled,Spring 2028""",
    )
    assert [(each.code, each.section, each.instructors, each.is_dropped) for each in found] == [
        (
            "BIO101",
            "1",
            {"a@uni.example": "", "b@uni.example": "Lee, Jo", "c@uni.example": ""},
            False,
        ),
        ("BIO101", "2", {"d@uni.example": ""}, True),
        ("ART100", "", {}, False),
    ]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"{HEADER}\n00417,B1,a@uni.example\nS2,B1,b@uni.example", "different instructors"),
        (f"{HEADER},status\n00417,B1,a@uni.example,W", '"W" is not known'),
        (f"{HEADER},term\n00417,B1,a@uni.example,A\nS2,B2,a@uni.example,B", "several terms"),
        ("student,course,email\n00417,B1,ines@uni.example", 'no column for "instructor email"'),
    ],
)
def test_what_could_send_a_letter_to_the_wrong_person_is_refused(tmp_path, text, why):
    with pytest.raises(TableError, match=why):
        read(tmp_path, text)


def test_a_subject_and_a_number_make_the_code_and_lost_zeros_lose_nobody(tmp_path):
    text = "Student ID,Subject,Course,Instructor email\n417,BIO,101,a@u.example\n417,CHE,101,TBA"
    assert [each[:2] for each in read(tmp_path, text)] == [("ines", "BIO101"), ("ines", "CHE101")]
    both = f"{HEADER},Registration Status\n417,LAW1,TBA,\n00417,BIO-101,TBA,Course Dropped"
    assert [(each.code, each.is_dropped) for each in read(tmp_path, both)] == [("BIO101", True)]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"{HEADER}\n00417,B1,TBA\n,B2,TBA", "row 3.*is empty"),
        (f"{HEADER},term\nS2,B1,TBA,Autumn 2027\nS2,B2,TBA,\nS2,B3,TBA,Spring", "row 3.*is empty"),
        ("Student,ID,Course,Instructor email\nAna Ruiz,S2,B1,TBA", "none of the office's"),
    ],
)
def test_rows_are_not_dropped_in_silence(tmp_path, text, why):
    with pytest.raises(TableError, match=why):
        read(tmp_path, text)


def test_a_term_can_have_more_courses_than_sqlite_takes_alternatives(desk):
    student = desk.student()
    listings = [Listing(str(student.pk), f"C{n}", "", "", {}) for n in range(1001)]
    listings[0].instructors["bio@uni.example"] = ""
    for _ in range(2):
        changes = enrol(desk.term, listings, complete=True, by=desk.adviser)
    desk.plan(student)
    desk.tell(student)
    assert (changes.unchanged, Letter.objects.count()) == (1001, 1)


def test_two_subjects_that_share_a_number_are_two_courses(tmp_path):
    codes = {
        "Biology,101": "BIOLOGY101",
        "Math,101": "MATH101",
        "COMPSCI,101": "COMPSCI101",
        "COMPSCI,C100": "COMPSCIC100",
        "MATH,UN1101": "MATHUN1101",
        "ECON,UN1101": "ECONUN1101",
        "Introduction to Programming,CS102": "CS102",
        "Física,34567": "34567",
        "MA,16100": "MA16100",
        "Biology paper 1,BIO104": "BIO104",
        "UTS,UN1101": "UTSUN1101",
        "6,1010": "6.1010",
        "61,010": "61.010",
        "Music,101.0": "MUSIC101",
        "Computer Science,CS101": "CS101",
        "BIOL,BIO103": "BIO103",
        "BIO,BIO102": "BIO102",
        "Science,PHY101": "PHY101",
        "Art,Seminar": "ARTSEMINAR",
        "Law,law 200": "LAW200",
        "CHE110,3D molecules": "CHE110",
    }
    rows = (f"417,{cells},{n}@uni.example" for n, cells in enumerate(codes))
    found = read(tmp_path, "\n".join(["Student ID,Subject,Course,Instructor email", *rows]))
    assert [each.code for each in found] == list(codes.values())
    titled = "Student ID,Subject,Subject code,Instructor email\n417,Algorithms,31251,TBA"
    assert read(tmp_path, titled)[0].code == "31251"
    by_department = "Student,Dept,Course,Instructor email\nS2,BIO,101,\nS2,Art,101,\nS2,Art,MU1,"
    assert [each.code for each in read(tmp_path, by_department)] == ["BIO101", "ART101", "MU1"]


@pytest.mark.parametrize(
    ("heading", "one", "other", "code"),
    [
        ("Dept", "ENG", "ENG", "CS101"),
        ("Dept", "BIOL", "CHEM", "MATH101"),
        ("Subject area", "Biology", "Chemistry", "MATH101"),
    ],
)
def test_a_students_own_department_changes_no_course(tmp_path, heading, one, other, code):
    text = f"Student,{heading},Course,Instructor email\nS2,{one},{code},\n417,{other},{code},"
    assert [each.code for each in read(tmp_path, text)] == [code, code]


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ("S2,ART,H100,,TBA\n417,ARTH,100,,TBA", '"ART H100"'),
        ("S2,,ART H100,,TBA\nS2,,ARTH 100,,TBA", 'row 3.*"ARTH 100" has the same code'),
        ("S2,Greek,GR5001,,TBA\nS2,German,GR5001,,TBA", "has the same code"),
        ("S2,Mathematics,UN1101,,TBA\n417,Economics,UN1101,,TBA", "has the same code"),
        ("S2,Física,34567,,TBA\n417,Derecho,34567,,TBA", "has the same code"),
        ("S2,ESL1,101,,TBA\nS2,ESL1,102,,TBA", "has the same code"),
        ("S2,BIO,101,,TBA\nS2,,102,,TBA", "row 3, column B.*is empty"),
        ("S2,,101,Cells,a@uni.example\nS2,,101,Torts,b@uni.example", "both have the code"),
        ("S2,,101,,a@uni.example\n417,,101,,TBA", "different instructors"),
    ],
)
def test_two_courses_that_would_share_a_code_are_refused(tmp_path, rows, why):
    with pytest.raises(TableError, match=why):
        read(tmp_path, f"Student,Subject,Course,Title,Instructor email\n{rows}")


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("a@uni.example", "b@uni.example,Cells"),
        ("TBA", "b@uni.example,Torts"),
        ("a@uni.example", "TBA,Torts"),
    ],
)
def test_a_later_file_cannot_give_a_course_to_the_instructor_of_another(desk, first, later):
    desk.student(number="00417")
    desk.student("Ana Ruiz", number="S2")
    desk.upload(ENROLMENTS, f"{HEADER},title\n00417,101,{first},Cells")
    page = desk.upload(ENROLMENTS, f"{HEADER},title\nS2,101,{later}")
    assert "has students who are not in this list" in page
    assert Enrolment.objects.count() == 1


@pytest.mark.parametrize("form", ["office_enrol", "office_course"])
def test_a_corrected_address_is_previewed_and_can_be_typed_for_its_owner(desk, form):
    shared, john = "j.smith@uni.example", "john@uni.example"
    student = desk.student(number="00417")
    desk.enrol(student, "BIO101", shared)
    desk.browser.send("office_instructor_edit", Instructor.objects.get(), email=john)
    assert f"BIO202: {john}" in desk.upload(ENROLMENTS, f"{HEADER}\n00417,BIO202,{shared}")
    if form == "office_enrol":
        desk.browser.send(form, student, desk.term, code="ART100", instructors=shared)
    else:
        desk.browser.send(form, desk.enrol(student, "ART100", john).course, instructors=shared)
    assert Course.objects.get(code="ART100").instructors.get().email == shared
    assert Instructor.objects.get(email=john).former_addresses == []

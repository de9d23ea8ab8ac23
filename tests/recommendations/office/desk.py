"""An adviser's everyday steps."""

import csv
import html
import re
from datetime import date, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from recommendations.models import Accommodation, Document, Grant, Instructor, Student, Term
from recommendations.office.letters import sending
from recommendations.office.plans.services import choose_courses, decide_plan
from recommendations.office.students.news import new_link
from recommendations.office.students.services import add_document, register_student
from recommendations.office.terms.enrolling import enrol
from recommendations.office.terms.reading import Listing
from recommendations.office.terms.services import save_term
from tests.visiting import Visitor, run_jobs, text_of, url

BORN = date(2001, 5, 4)
ENROLMENTS = "office_enrolments_import"
HEADER = "student number,course code,instructor email"
EXAMS = "office_exams_import"
BIO = "bio@uni.example"


class Desk:
    def __init__(self, clinic):
        self.clinic, self.adviser = clinic, clinic.adviser
        self.today = clinic.organisation.today()
        self.term = self.add_term("Autumn", -30, 60)
        self.browser = Visitor(self.adviser)

    def day(self, offset):
        return self.today + timedelta(days=offset)

    def add_term(self, name, first, last):
        term = Term(name=name, starts_on=self.day(first), ends_on=self.day(last))
        return save_term(term, by=self.adviser)

    def student(self, name="Ines Marchetti", *, evidence="assessment", born=BORN, **details):
        usual = {"name": name, "number": f"S{Student.objects.count() + 1}"}
        student = register_student(Student(**usual | details), date_of_birth=born, by=self.adviser)
        if evidence:
            document = Document(kind=evidence, issuer="An assessor", dated=self.day(-90))
            add_document(student, document, by=self.adviser)
        return student

    def plan(self, student, *codes, term=None, only_in=None, amounts=None, **decision):
        entries = Accommodation.objects.filter(code__in=codes or ["extra-time"])
        grants = [
            Grant(
                accommodation=each,
                amount=(amounts or {}).get(each.code, each.usual_amount),
                only_in=(only_in or {}).get(each.code, []),
            )
            for each in entries
        ]
        decision = {"status": "provisional" if "until" in decision else "approved"} | decision
        return decide_plan(student, term or self.term, grants=grants, **decision, by=self.adviser)

    def enrol(self, student, code="BIO101", address=BIO, *, title="", name=""):
        listing = Listing(str(student.pk), code, "", title, {address: name})
        enrol(self.term, [listing], complete=False, by=self.adviser)
        return student.enrolments.get(course__code=code)

    def tell(self, student, *codes):
        told = student.enrolments.filter(**{"course__code__in": codes} if codes else {})
        every = [each.pk for each in student.enrolments.all()]
        choose_courses(student, self.term, [each.pk for each in told], among=every)

    def with_letter(self, name="Ines Marchetti", *course, **details):
        student = self.student(name, **details)
        self.plan(student)
        self.enrol(student, *course)
        self.tell(student)
        return student

    def token(self, person):
        """Of a student, or of the instructor with this address."""
        if isinstance(person, Student):
            return new_link(person, by_email=False, by=self.adviser).split("/")[-2]
        instructor = Instructor.objects.get(email=person)
        return sending.link_to_copy(instructor, by=self.adviser).split("/")[-2]

    def upload(self, name, text, *, confirm=True, **fields):
        """Preview a file and confirm it. Gives the preview's text."""
        file = SimpleUploadedFile("list.csv", text if isinstance(text, bytes) else text.encode())
        page = self.browser.post(url(name, self.term), {"file": file, "complete": "on"} | fields)
        sealed = re.search(r'name="sealed" value="([^"]+)"', page.content.decode())
        if sealed and confirm:
            self.browser.send(name, self.term, sealed=html.unescape(sealed[1]))
        return text_of(page)


def acknowledge_all(token):
    visitor = Visitor()
    page = visitor.get(url("instructor_page", token)).content.decode()
    return visitor.send("instructor_page", token, seen=re.findall(r'"seen" value="([^"]+)"', page))


def timetable(desk, *rows):
    lines = (f"{code},{desk.day(day)},{start},{length}" for code, day, start, length in rows)
    return desk.upload(EXAMS, "\n".join(["Course,Date,Start,Duration", *lines]))


def export(desk, *columns, name="office_exams_export"):
    text = desk.browser.post(url(name, desk.term)).content.decode("utf-8-sig")
    return [tuple(row[column] for column in columns) for row in csv.DictReader(text.splitlines())]


def send(desk):
    sending.send_now(by=desk.adviser)
    run_jobs()


def token_in(message):
    return re.search(r"/link/\w+/([^/]+)", message.get_content())[1]

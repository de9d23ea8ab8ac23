"""The disability office."""

from datetime import time

from django.core.files.base import ContentFile

from recommendations.models import Accommodation, Document, Exam
from recommendations.office.exams.scheduling import save_exam
from recommendations.office.students.services import add_document
from tests.access.rows import ADVISER, button, form, page
from tests.recommendations.office.desk import Desk

STUDENT, TERM, INSTRUCTOR, EXAM = "office_student", "office_term", "instructor", "exam"

TABLE = {
    "office": page(ADVISER),
    "office_pile": page(ADVISER),
    "office_totals": page(ADVISER),
    "office_settings": form(ADVISER),
    "office_catalogue": page(ADVISER),
    "office_entry_add": form(ADVISER),
    "office_entry": form(ADVISER, "accommodation"),
    "office_students": form(ADVISER, words="quarrington"),
    "office_links": button(ADVISER),
    "office_register": form(ADVISER),
    "office_student": form(ADVISER, STUDENT, text="Came in today"),
    "office_student_edit": form(ADVISER, STUDENT),
    "office_student_link": button(ADVISER, STUDENT),
    "office_student_mail": button(ADVISER, STUDENT),
    "office_student_ask": button(ADVISER, STUDENT),
    "office_document_add": form(ADVISER, STUDENT),
    "office_document": page(ADVISER, "office_document"),
    "office_document_remove": form(ADVISER, "office_document"),
    "office_plan": form(ADVISER, STUDENT, TERM),
    "office_plan_renew": button(ADVISER, STUDENT, TERM),
    "office_enrol": form(ADVISER, STUDENT, TERM, code="ART100"),
    "office_drop": form(ADVISER, "enrolment"),
    "office_terms": page(ADVISER),
    "office_term_add": form(ADVISER),
    "office_term": page(ADVISER, TERM),
    "office_term_edit": form(ADVISER, TERM),
    "office_enrolments_import": form(ADVISER, TERM),
    "office_feedback_ask": button(ADVISER, TERM),
    "office_renew": button(ADVISER, TERM),
    "office_course": form(ADVISER, "course", title="Cells"),
    "office_exams": page(ADVISER, TERM),
    "office_exams_import": form(ADVISER, TERM),
    "office_exam_add": form(ADVISER, TERM),
    "office_exams_export": button(ADVISER, TERM),
    "office_exams_changes": button(ADVISER, TERM),
    "office_exam": page(ADVISER, EXAM),
    "office_exam_edit": form(ADVISER, EXAM),
    "office_exam_export": button(ADVISER, EXAM),
    "office_letters": page(ADVISER),
    "office_letters_send": button(ADVISER),
    "office_letters_print": button(ADVISER),
    "office_instructor": form(ADVISER, INSTRUCTOR),
    "office_instructor_edit": form(ADVISER, INSTRUCTOR),
    "office_instructor_send": button(ADVISER, INSTRUCTOR),
    "office_instructor_link": button(ADVISER, INSTRUCTOR),
    "office_instructor_pdf": button(ADVISER, INSTRUCTOR),
}

# A record's id is no link.
NOT_BY_ROLE = {
    "own_page": ((STUDENT,), 410),
    "own_letters": ((STUDENT,), 410),
    "instructor_page": ((INSTRUCTOR,), 410),
    "instructor_pdf": ((INSTRUCTOR,), 410),
}


def records(clinic, known):
    desk = Desk(clinic)
    student = desk.with_letter("Peregrine Quarrington")
    file = ContentFile(b"%PDF", "a.pdf")
    document = Document(kind="medical", issuer="A doctor", dated=desk.today, file=file)
    add_document(student, document, by=clinic.adviser)
    exam = Exam(term=desk.term, code="BIO101", day=desk.day(9), start=time(9), minutes=60)
    enrolment = student.enrolments.get()
    return {
        STUDENT: student,
        TERM: desk.term,
        INSTRUCTOR: enrolment.course.instructors.get(),
        EXAM: save_exam(exam, by=clinic.adviser),
        "accommodation": Accommodation.objects.first(),
        "office_document": document,
        "enrolment": enrolment,
        "course": enrolment.course,
    }

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from recommendations.office import importing
from recommendations.office.plans.renewal import renewal_for
from recommendations.office.students.services import students
from recommendations.office.students.views import student_or_404
from recommendations.office.terms import enrolling, forms, services
from recommendations.office.terms.models import Course, Enrolment, Term
from recommendations.office.terms.reading import Listing, read_enrolments
from records.errors import Refused
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage, confirmation
from records.pages.paging import page_of


@page("office.read")
def term_list(request: MemberRequest) -> HttpResponse:
    terms = Term.objects.annotate(planned=Count("plans", filter=Q(plans__is_current=True)))
    context = {"page": page_of(request, terms.order_by("-starts_on"))}
    return render(request, "recommendations/office/terms/list.html", context)


@page("office.manage", form=True)
def edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk) if pk else Term()
    return FormPage("Change the term" if pk else "Add a term", "Save", done="Saved.").respond(
        request,
        forms.TermForm(request.POST or None, instance=term),
        lambda _: services.save_term(term, by=request.user),
        context={"back": term.get_absolute_url() if pk else reverse("office_terms")},
    )


@page("office.read")
def term_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    today = request.user.organisation.today()
    is_live = term.ends_on >= today
    courses = term.courses.annotate(
        enrolled=Count("enrolments", filter=Q(enrolments__is_dropped=False)),
        told=Count("enrolments", filter=Q(enrolments__tell=True)),
    )
    plans = term.plans.filter(is_current=True)
    context = {
        "term": term,
        "is_live": is_live,
        "has_begun": term.starts_on <= today,
        "page": page_of(
            request, courses.order_by("code", "section").prefetch_related("instructors")
        ),
        "decisions": plans.values("status").annotate(count=Count("pk")).order_by("status"),
        "renewal": renewal_for(term, students()) if is_live else None,
        "exam_count": term.exams.filter(is_cancelled=False).count(),
        "gave_feedback": term.feedback.values("student").distinct().count(),
    }
    return render(request, "recommendations/office/terms/term.html", context)


@page("office.manage", form=True)
def import_enrolments(request: MemberRequest, pk: UUID) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    if "sealed" in request.POST:
        listings, complete = importing.unsealed(request, term, tuple[list[Listing], bool])
        done = enrolling.enrol(term, listings, complete=complete, by=request.user)
        messages.success(
            request, f"Enrolments imported: {len(done.added)} new, {len(done.dropped)} dropped."
        )
        return redirect(term)
    form = forms.EnrolmentsUpload(request.POST or None, request.FILES or None)

    def preview(values: dict[str, Any]) -> HttpResponse:
        present = students().filter(has_left=False)
        merged = present.values_list("examinee__former_records__external_id", "pk")
        numbers = {n: str(pk) for n, pk in [*merged, *present.values_list("number", "pk")] if n}
        with form.upload() as (path, name):
            listings, others = read_enrolments(path, name, numbers, term.name)
        context = {
            "term": term,
            "changes": enrolling.changes_from(term, listings, complete=values["complete"]),
            "others": others,
            "absent": present.exclude(pk__in={each.student for each in listings}),
            "sealed": importing.sealed(request, term, (listings, values["complete"])),
        }
        return render(request, "recommendations/office/terms/preview.html", context)

    return FormPage(
        f"Import enrolments for {term}",
        "Preview",
        lead="A row for each student in each course: student number, course code and instructor "
        "email, and if you have them, section, course title, instructor name and status. The "
        "file may list the whole university. Only the office's students are kept.",
        back=term,
    ).respond(request, form, preview)


@page("office.manage", form=True)
def enrol(request: MemberRequest, pk: UUID, term_pk: UUID) -> HttpResponse:
    student, term = student_or_404(pk), get_object_or_404(Term, pk=term_pk)

    def submit(values: dict[str, Any]) -> None:
        course = term.courses.filter(code=values["code"], section=values["section"]).first()
        staff = set(course.instructors.values_list("email", flat=True)) if course else set()
        if staff and values["instructors"] and staff != values["instructors"].keys():
            raise Refused(
                f"{course} is taught by {', '.join(sorted(staff))}. Leave this empty to join "
                "that class, or give a section for another.",
                field="instructors",
            )
        enrolling.enrol_by_hand(term, Listing(str(pk), **values), by=request.user)

    return FormPage(
        f"Add a course for {student}, {term}",
        "Add course",
        lead="If the term already has the course, its code is enough.",
        done="The course is added.",
        back=student,
    ).respond(request, forms.EnrolmentForm(request.POST or None), submit)


@page("office.manage", form=True)
def drop(request: MemberRequest, pk: UUID) -> HttpResponse:
    enrolment = get_object_or_404(Enrolment, pk=pk, student__in=students())
    return FormPage(
        f"Drop {enrolment.course} for {enrolment.student}",
        "Drop the course",
        lead="Its letters are withdrawn, and the student leaves its exam lists.",
        done="The course is dropped.",
        back=enrolment.student,
    ).respond(
        request,
        confirmation(request),
        lambda _: services.drop_enrolment(enrolment, by=request.user),
    )


@page("office.manage", form=True)
def edit_course(request: MemberRequest, pk: UUID) -> HttpResponse:
    course = get_object_or_404(Course, pk=pk)
    team = (f"{each.name} <{each.email}>".strip() for each in course.instructors.all())
    initial = {"title": course.title, "instructors": "\n".join(team)}
    return FormPage(
        f"Course {course.label}",
        "Save",
        lead="A new instructor gets this course's letters, and one who goes is told that theirs "
        "have ended.",
        done="Saved.",
        back=course.term,
    ).respond(
        request,
        forms.CourseForm(request.POST or None, initial=initial),
        lambda values: services.change_course(course, **values, by=request.user),
    )

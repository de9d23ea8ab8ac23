from pathlib import PurePath
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from recommendations.office import mailing
from recommendations.office.plans.models import Plan
from recommendations.office.plans.renewal import renewal_for
from recommendations.office.students import forms, news, services
from recommendations.office.students.models import Document, Student
from recommendations.office.students.overview import overview_of
from recommendations.office.students.referrals import referrals_in_force
from recommendations.office.terms.models import Term
from recommendations.questionnaire.ranking import ranking_for
from recommendations.questionnaire.services import questionnaire_of
from records import files
from records.audit import log as audit
from records.pages.access import MemberRequest, action, page
from records.pages.downloads import csv_response
from records.pages.forms import FormPage, confirmation
from records.pages.paging import page_of


def student_or_404(pk: UUID) -> Student:
    return get_object_or_404(services.students().select_related("examinee"), pk=pk)


@page("office.read", form=True)
def student_list(request: MemberRequest) -> HttpResponse:
    # A search is posted, which keeps names out of URLs.
    words = request.POST.get("words", "").strip()
    found = page_of(request, services.students(words).order_by("has_left", "search_text"))
    plans = Plan.objects.filter(is_current=True, term__in=Term.live(), student__in=found.rows)
    soonest = {p.student_id: p for p in plans.select_related("term").order_by("-term__starts_on")}
    rows = [(student, soonest.get(student.pk)) for student in found.rows]
    context = {"words": words, "page": found, "rows": rows}
    return render(request, "recommendations/office/students/list.html", context)


@page("office.manage", form=True)
def register(request: MemberRequest) -> HttpResponse:
    form = forms.RegistrationForm(request.POST or None)
    return FormPage(
        "Register a student",
        "Register",
        lead="For someone who comes to the office directly. Add their documents next.",
        done="Registered.",
    ).respond(
        request,
        form,
        lambda values: services.register_student(
            form.instance, date_of_birth=values["date_of_birth"], by=request.user
        ),
        context={"back": reverse("office_students")},
    )


@page("office.read", form=True)
def student_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    student, form = student_or_404(pk), forms.NoteForm(request.POST or None)
    if form.is_valid():
        services.add_note(student, form.cleaned_data["text"], by=request.user)
        return redirect(student)
    audit.record(request.user, "student.read", student)
    alone = Student.objects.filter(pk=pk)
    terms = [
        (each, renewal_for(each.term, alone) if each.is_live and not each.plan else None)
        for each in overview_of(student)
    ]
    plans = student.plans.select_related("decided_by", "term")
    context = {
        "student": student,
        "terms": terms,
        "referrals": referrals_in_force().filter(student=student),
        "documents": student.documents.order_by("-dated"),
        "notes": student.notes.select_related("written_by").order_by("-created_at"),
        "feedback": student.feedback.select_related("term", "accommodation").order_by(
            "-created_at"
        ),
        "history": plans.prefetch_related("grants__accommodation").order_by("-created_at"),
        "questionnaire": questionnaire_of(student.examinee),
        "ranking": ranking_for(student.examinee) if student.is_ranked else None,
        "may_email": settings.SENDS_EMAIL and student.email,
        "form": form,
    }
    return render(request, "recommendations/office/students/student.html", context)


@page("office.manage", form=True)
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    student = student_or_404(pk)
    audit.record(request.user, "student.read", student)
    return FormPage(
        f"Details of {student}",
        "Save",
        lead="A new address closes the student's links. If they have left, their letters end too.",
        done="Saved.",
        back=student,
    ).respond(
        request,
        forms.StudentForm(request.POST or None, instance=student),
        lambda _: services.change_student(student, by=request.user),
    )


@action("office.manage")
def give_link(request: MemberRequest, pk: UUID, *, by_email: bool) -> HttpResponse:
    student = student_or_404(pk)
    link = news.new_link(student, by_email=by_email, by=request.user)
    if link is None:
        messages.success(request, f"A new link is on its way to {student.email}.")
        return redirect(student)
    context = {"person": student, "link": link, "days": mailing.LINK_LASTS.days}
    return render(request, "components/link_to_copy.html", context)


@action("office.manage")
def download_links(request: MemberRequest) -> HttpResponse:
    rows = ((s.number, s.name, s.email, link) for s, link in news.links_to_pass_on(by=request.user))
    return csv_response("links.csv", ["student_number", "name", "email", "link"], rows)


@action("office.manage")
def ask_for_questionnaire(request: MemberRequest, pk: UUID) -> HttpResponse:
    student = student_or_404(pk)
    services.ask_for_questionnaire(student, by=request.user)
    messages.success(request, "The questionnaire is on the student's page.")
    return redirect(student)


@page("office.manage", form=True)
def add_document(request: MemberRequest, pk: UUID) -> HttpResponse:
    student = student_or_404(pk)
    form = forms.DocumentForm(request.POST or None, request.FILES or None)
    return FormPage(
        f"Add a document for {student}",
        "Add document",
        lead="Only advisers can open it. An approved plan needs a full assessment, a health "
        "professional's letter or an earlier formal plan.",
        done="The document is added.",
        back=student,
    ).respond(
        request, form, lambda _: services.add_document(student, form.instance, by=request.user)
    )


@page("office.read")
def download_document(request: MemberRequest, pk: UUID) -> FileResponse:
    document = get_object_or_404(Document, pk=pk)
    if not document.file.name:
        raise Http404
    audit.record(request.user, "document.downloaded", document)
    suffix = PurePath(document.file.name).suffix
    return files.download(document.file, name=f"document-{document.reference}{suffix}")


@page("office.manage", form=True)
def remove_document(request: MemberRequest, pk: UUID) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    return FormPage(
        f"Remove a document of {document.student}",
        "Remove document",
        lead=f"{document}, by {document.issuer}. Its file is deleted for good.",
        done="The document is removed.",
        back=document.student,
        final=True,
    ).respond(
        request,
        confirmation(request),
        lambda _: services.remove_document(document, by=request.user),
    )

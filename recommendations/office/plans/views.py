from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from recommendations.office.plans import services
from recommendations.office.plans.forms import PlanForm
from recommendations.office.plans.renewal import renew_plans
from recommendations.office.students.models import Document
from recommendations.office.students.services import students
from recommendations.office.students.views import student_or_404
from recommendations.office.terms.models import Term
from records.audit import log as audit
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage


@page("office.manage", form=True)
def decide(request: MemberRequest, pk: UUID, term_pk: UUID) -> HttpResponse:
    student, term = student_or_404(pk), get_object_or_404(Term, pk=term_pk)
    audit.record(request.user, "student.read", student)
    form = PlanForm(student, term, request.POST or None)
    return FormPage(
        f"Plan for {student}, {term}",
        "Save the plan",
        done="The plan is saved. The student chooses which courses are told.",
        back=student,
        template="recommendations/office/plans/decide.html",
    ).respond(
        request,
        form,
        lambda _: services.decide_plan(student, term, **form.decision(), by=request.user),
        context={"evidenced": student.documents.filter(kind__in=Document.FULL_EVIDENCE).exists()},
    )


@action("office.manage")
def renew(request: MemberRequest, term_pk: UUID, pk: UUID | None = None) -> HttpResponse:
    term, student = get_object_or_404(Term, pk=term_pk), student_or_404(pk) if pk else None
    whom = students().filter(pk=student.pk) if student else students()
    count = len(renew_plans(term, whom, by=request.user).ready)
    messages.success(request, f"{count} plan{pluralize(count, ' is,s are')} renewed for {term}.")
    return redirect(student or term)


@action("office.manage")
def ask_for_feedback(request: MemberRequest, pk: UUID) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    services.ask_for_feedback(term, by=request.user)
    messages.success(request, "Students with a plan can now rate what they used.")
    return redirect(term)

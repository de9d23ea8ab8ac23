"""The adviser's pages of letters."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from recommendations.office import mailing
from recommendations.office.letters import paper, sending
from recommendations.office.letters.models import Letter
from recommendations.office.models import Office
from recommendations.office.terms.models import Instructor
from recommendations.office.terms.services import correct_instructor
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.pages.paging import page_of
from records.pdf import turn_to_print

RELATED = ("enrolment__student__examinee", "enrolment__course")


class InstructorForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    email = forms.EmailField(label="E-mail address", max_length=254)


def _count(letters: QuerySet[Letter]) -> Subquery:
    theirs = letters.filter(instructor=OuterRef("pk")).values("instructor")
    return Subquery(theirs.annotate(count=Count("pk")).values("count"))


@page("office.read")
def outstanding(request: MemberRequest) -> HttpResponse:
    job = jobs.unfinished(sending.send_letters, Office.objects.get().pk)
    theirs = {"instructor": OuterRef("pk")}
    instructors = Instructor.objects.filter(Exists(sending.live_letters().filter(**theirs)))
    instructors = instructors.annotate(
        unsent=_count(sending.unsent()),
        waiting=_count(sending.unacknowledged().filter(is_news=False)),
        is_overdue=Exists(sending.overdue().filter(**theirs)),
        is_open=Exists((sending.unacknowledged() | sending.unsent()).filter(**theirs)),
    )
    order = ("-mail_fault", "-is_overdue", "-is_open", "email")
    context = {
        "page": page_of(request, instructors.order_by(*order)),
        "unsent": sending.unsent().count(),
        "job": job,
        "sends_email": settings.SENDS_EMAIL,
    }
    return render(request, "recommendations/office/letters/outstanding.html", context)


@action("office.manage")
def send(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    sending.send_now(get_object_or_404(Instructor, pk=pk) if pk else None, by=request.user)
    return redirect("office_letters")


@action("office.manage")
def print_unsent(request: MemberRequest) -> HttpResponse:
    """As one page for the browser to print, which takes no time however many there are."""
    letters = sending.hand_over(sending.unsent(), by=request.user)
    if not letters:
        raise Refused("No letter is waiting. To print one again, open its instructor.")
    return HttpResponse(paper.printable(letters, in_browser=True))


@page("office.read", form=True)
def instructor_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    instructor = get_object_or_404(Instructor, pk=pk)
    theirs = sending.live_letters().filter(instructor=instructor)
    letters = list(theirs.select_related(*RELATED).order_by("enrolment__course__code", "state"))
    if request.method == "POST":
        seen = [each.pk for each in letters if str(each.pk) in request.POST.getlist("seen")]
        sending.acknowledge(instructor, seen, by=request.user)
        messages.success(request, "The acknowledgement is recorded.")
        return redirect(instructor)
    audit.record(request.user, "letter.read", *letters)
    context = {
        "instructor": instructor,
        "letters": letters,
        "waiting": sending.unacknowledged().filter(instructor=instructor),
        "sends_email": settings.SENDS_EMAIL,
    }
    return render(request, "recommendations/office/letters/instructor.html", context)


@page("office.manage", form=True)
def correct(request: MemberRequest, pk: UUID) -> HttpResponse:
    instructor = get_object_or_404(Instructor, pk=pk)
    return FormPage(
        f"Details of {instructor}",
        "Save",
        lead="A corrected address closes the old links, and the letters go out again. If someone "
        "else now teaches a course, change the course instead.",
        done="Saved.",
    ).respond(
        request,
        InstructorForm(request.POST or None, initial=vars(instructor)),
        lambda values: correct_instructor(instructor, **values, by=request.user),
        context={"back": instructor.get_absolute_url()},
    )


@action("office.manage")
def copy_link(request: MemberRequest, pk: UUID) -> HttpResponse:
    instructor = get_object_or_404(Instructor, pk=pk)
    link = sending.link_to_copy(instructor, by=request.user)
    context = {"person": instructor, "link": link, "days": mailing.LINK_LASTS.days}
    return render(request, "components/link_to_copy.html", context)


@action("office.manage")
@turn_to_print()
def hand_over_pdf(request: MemberRequest, pk: UUID) -> FileResponse:
    theirs = sending.live_letters().filter(instructor=get_object_or_404(Instructor, pk=pk))
    letters = sending.hand_over(theirs, by=request.user)
    if not letters:
        raise Refused("This instructor has no letters.")
    return paper.pdf_response(letters)

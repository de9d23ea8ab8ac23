from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from recommendations.office import importing
from recommendations.office.exams import scheduling
from recommendations.office.exams.export import HEADER, audit_seats, export_arrangements
from recommendations.office.exams.models import Exam
from recommendations.office.exams.reading import Slot, read_timetable
from recommendations.office.exams.seating import arrangements_for, arrangements_in
from recommendations.office.terms.models import Term
from records.pages.access import MemberRequest, action, page
from records.pages.downloads import csv_response
from records.pages.forms import DateInput, FormPage
from records.pages.paging import page_of
from records.tables import DateOrder


class TimetableUpload(importing.UploadForm):
    order = forms.TypedChoiceField(
        label="Dates such as 03/04 have",
        required=False,
        coerce=DateOrder,
        empty_value=None,
        choices=[
            ("", "Whichever order the file shows"),
            (DateOrder.DAY_FIRST.value, "The day first"),
            (DateOrder.MONTH_FIRST.value, "The month first"),
        ],
    )
    complete = forms.BooleanField(
        label="It is the whole timetable, so cancel imported exams that it no longer lists",
        required=False,
        initial=True,
    )


class ExamForm(forms.ModelForm[Exam]):
    class Meta:
        model = Exam
        fields = ["code", "section", "paper", "day", "start", "minutes", "room", "is_cancelled"]
        widgets = {"day": DateInput, "start": forms.TimeInput({"type": "time"}, format="%H:%M")}

    def __init__(self, data: Any, *, instance: Exam) -> None:
        super().__init__(data, instance=instance)
        if instance._state.adding:
            del self.fields["is_cancelled"]


@page("office.read")
def timetable(request: MemberRequest, pk: UUID) -> HttpResponse:
    term, today = get_object_or_404(Term, pk=pk), request.user.organisation.today()
    found = sorted(arrangements_in(term), key=lambda each: each.exam.day < today)
    held = list(term.exams.values_list("code", "section"))
    context = {
        "term": term,
        "page": page_of(request, found),
        "unexamined": scheduling.unexamined(term, held) if held else [],
        "others": len(held) - len(found),
        "late_changes": sum(each.late_changes for each in found if each.exam.day >= today),
    }
    return render(request, "recommendations/office/exams/timetable.html", context)


@page("office.manage", form=True)
def import_timetable(request: MemberRequest, pk: UUID) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    if "sealed" in request.POST:
        slots, complete = importing.unsealed(request, term, tuple[list[Slot], bool])
        scheduling.schedule(term, slots, complete=complete, by=request.user)
        messages.success(request, "The timetable is imported.")
        return redirect("office_exams", pk)
    form = TimetableUpload(request.POST or None, request.FILES or None)

    def preview(values: dict[str, Any]) -> HttpResponse:
        ours = set(term.courses.values_list("code", flat=True))
        with form.upload() as (path, name):
            slots, left_out = read_timetable(path, name, term, ours, values["order"])
        context = {
            "term": term,
            "changes": scheduling.changes_from(term, slots, complete=values["complete"]),
            "left_out": left_out,
            "unexamined": scheduling.unexamined(term, [slot[:2] for slot in slots]),
            "sealed": importing.sealed(request, term, (slots, values["complete"])),
        }
        return render(request, "recommendations/office/exams/preview.html", context)

    return FormPage(
        f"Import the exam timetable for {term}",
        "Preview",
        lead="A row for each exam: course code, date, start, and duration or end, and if you have "
        "them, section and paper.",
        back=term,
    ).respond(request, form, preview)


@page("office.read")
def exam_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    exam = get_object_or_404(Exam, pk=pk)
    arrangements = arrangements_for(exam)
    audit_seats(request.user, "exam_arrangements.read", arrangements.seats)
    context = {"exam": exam, "arrangements": arrangements}
    return render(request, "recommendations/office/exams/exam.html", context)


@page("office.manage", form=True)
def edit(request: MemberRequest, pk: UUID, *, is_new: bool = False) -> HttpResponse:
    """For a new exam, `pk` is the term's."""
    exam = Exam(term=get_object_or_404(Term, pk=pk)) if is_new else get_object_or_404(Exam, pk=pk)
    return FormPage("Add an exam" if is_new else "Change the exam", "Save", done="Saved.").respond(
        request,
        ExamForm(request.POST or None, instance=exam),
        lambda _: scheduling.save_exam(exam, by=request.user),
        context={"back": reverse("office_exams" if is_new else "office_exam", args=[pk])},
    )


@action("office.manage")
def export_term(request: MemberRequest, pk: UUID, *, changes_only: bool) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    rows = export_arrangements(term, changes_only=changes_only, by=request.user)
    return csv_response(f"exam-{'changes' if changes_only else 'arrangements'}.csv", HEADER, rows)


@action("office.manage")
def export_exam(request: MemberRequest, pk: UUID) -> HttpResponse:
    exam = get_object_or_404(Exam, pk=pk)
    rows = export_arrangements(exam.term, exam, by=request.user)
    return csv_response(f"exam-{exam.day}-{exam.reference}.csv", HEADER, rows)

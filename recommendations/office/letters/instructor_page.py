"""What an instructor's link opens. Only pressing the button acknowledges anything."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from recommendations.office.by_link import by_link
from recommendations.office.letters import paper, sending
from recommendations.office.letters.sending import INSTRUCTOR_LINK
from recommendations.office.terms.models import Instructor
from records.pdf import turn_to_print
from records.wording import speaking


@by_link(INSTRUCTOR_LINK, Instructor)
def letters_page(request: HttpRequest, instructor: Instructor, token: str) -> HttpResponse:
    theirs = sending.live_letters().filter(instructor=instructor)
    if request.method == "POST":
        ids = theirs.values_list("pk", flat=True)
        seen = [pk for pk in ids if str(pk) in request.POST.getlist("seen")]
        sending.acknowledge(instructor, seen, by=None)
        return redirect(f"{request.path}?acknowledged")
    context = paper.letter_context(sending.show(theirs, by=None))
    context |= {
        "token": token,
        "thanks": "acknowledged" in request.GET,
        "waiting": [sheet for sheet in context["sheets"] if not sheet.acknowledged],
        "done": [sheet for sheet in context["sheets"] if sheet.acknowledged],
    }
    with speaking(context["language"]):
        return render(request, "recommendations/office/letters/for_instructor.html", context)


@by_link(INSTRUCTOR_LINK, Instructor)
@turn_to_print()
def letters_pdf(request: HttpRequest, instructor: Instructor, token: str) -> HttpResponseBase:
    letters = sending.show(sending.live_letters().filter(instructor=instructor), by=None)
    return paper.pdf_response(letters) if letters else redirect(INSTRUCTOR_LINK, token)

"""The decorator of the pages that students and instructors open with a link."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_http_methods

from recommendations.link_pages import busy, closed
from recommendations.office.models import Addressee
from records.links import services as links
from records.organisations.workplace import working_in
from records.pages.access import View
from records.pdf import NoTurn


def by_link(task: str, model: type[Addressee]) -> Callable[[View], View]:
    """The view is given the request, the person whose link it is, and its token."""

    def decorate(view: View) -> View:
        @login_not_required
        @require_http_methods(["GET", "HEAD", "POST"])
        @wraps(view)
        def guarded(request: HttpRequest, token: str) -> HttpResponseBase:
            if link := links.find(task, token):
                with working_in(link.organisation):
                    if person := model.objects.filter(pk=link.subject_id).first():
                        try:
                            return view(request, person, token)
                        except NoTurn:
                            return busy(request)
            return closed(request)

        return guarded

    return decorate

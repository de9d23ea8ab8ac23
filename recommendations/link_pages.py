"""What the questionnaire and the office's pages for students and instructors have in common."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from recommendations.questionnaire.words import wording
from records.wording import LANGUAGES


def closed(request: HttpRequest) -> HttpResponse:
    return _turn_away(request, "closed", status=410)


def busy(request: HttpRequest) -> HttpResponse:
    return _turn_away(request, "busy", status=429)


def _turn_away(request: HttpRequest, reason: str, *, status: int) -> HttpResponse:
    """In every language, since a dead link does not say whose it was."""
    pages = {language: wording(language)["pages"] for language in LANGUAGES}
    said = [(language, each[reason], each[f"{reason}_lead"]) for language, each in pages.items()]
    context = {"said": said, "language": "en", "title": pages["en"][reason]}
    return render(request, "recommendations/turned_away.html", context, status=status)

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from records import files
from records.audit import log as audit
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage, at_most
from screening.models import ItemFlag, TestVersion
from screening.player.bundle import media_response
from screening.versions import publishing, services
from screening.versions.review import heading_of, section_view


class VersionForm(forms.Form):
    file = forms.FileField(label="ZIP of the test's folder", validators=[at_most(100)])


class FlagForm(forms.Form):
    note = forms.CharField(label="What is wrong with it", max_length=500)


def playable_test(pk: UUID) -> TestVersion:
    return get_object_or_404(TestVersion.objects.exclude(content_file=""), pk=pk)


@page("items.read")
def test_list(request: MemberRequest) -> HttpResponse:
    publishing.playable_tests(request.user.organisation)
    tests = TestVersion.objects.exclude(kind=TestVersion.Kind.SUPPORTS).prefetch_related(
        "approvals"
    )
    rows = [(test, len(set(test.items) - test.approved_items())) for test in tests]
    return render(request, "screening/tests.html", {"rows": rows})


@page("items.read")
def test_items(request: MemberRequest, pk: UUID) -> HttpResponse:
    test = get_object_or_404(TestVersion, pk=pk)
    flags = list(test.open_flags().select_related("raised_by"))
    content = publishing.package_of(pk).content if test.playable else None
    context = {
        "test": test,
        "content": content,
        "sections": content and [(heading_of(section), section) for section in content.sections],
        "approvals": test.approvals.select_related("approved_by"),
        "flags": flags,
        "unapproved": len(set(test.items) - test.approved_items() - {flag.item for flag in flags}),
    }
    return render(request, "screening/test.html", context)


@page("items.read")
def section_items(request: MemberRequest, pk: UUID, name: str) -> HttpResponse:
    test = playable_test(pk)
    content = publishing.package_of(pk).content
    names = [section.name for section in content.sections]
    if name not in names:
        raise Http404
    section, *later = content.sections[names.index(name) :]
    context = {
        "test": test,
        "content": content,
        "section": section,
        "heading": heading_of(section),
        "given_in": {form for item in section.items for form in item.forms},
        "parts": section_view(test, section),
        "following": later and later[0],
        "following_heading": later and heading_of(later[0]),
    }
    return render(request, "screening/section.html", context)


@page("items.read")
def media(request: MemberRequest, pk: UUID, name: str) -> HttpResponse:
    data = publishing.package_of(playable_test(pk).pk).media.get(name)
    if data is None:
        raise Http404
    return media_response(data, "image/svg+xml" if name.endswith(".svg") else "audio/mpeg")


@action("items.approve")
def approve(request: MemberRequest, pk: UUID, seen: int) -> HttpResponse:
    test = get_object_or_404(TestVersion, pk=pk)
    services.approve_items(test, seen=seen, by=request.user)
    messages.success(request, "The items are approved.")
    return redirect(test)


@page("items.approve", form=True)
def flag(request: MemberRequest, pk: UUID, item: str) -> HttpResponse:
    test = playable_test(pk)
    if item not in test.items:
        raise Http404
    return FormPage(
        f"Flag {item}",
        "Flag the item",
        lead="A flagged item is not approved. It is still given, but a calibration that uses it is "
        "for trial use only, until the flag is cleared or the item is dropped from it.",
        done="The item is flagged.",
        back=reverse("test_section", args=[pk, item.partition(".")[0]], fragment=item),
    ).respond(
        request,
        FlagForm(request.POST or None),
        lambda values: services.flag_item(test, item, **values, by=request.user),
    )


@action("items.approve")
def clear_flag(request: MemberRequest, pk: UUID) -> HttpResponse:
    raised = get_object_or_404(ItemFlag, pk=pk)
    services.clear_flag(raised, by=request.user)
    return redirect(raised.test)


@page("items.load", form=True)
def upload(request: MemberRequest) -> HttpResponse:
    return FormPage(
        "Load your own version",
        "Check and publish",
        lead="Download a test's folder, change its items, recordings and version, and upload it "
        "here. It becomes a separate test, which needs its own approval and calibration.",
        done="Your version is published.",
        back="tests",
    ).respond(
        request,
        VersionForm(*((request.POST, request.FILES) if request.method == "POST" else ())),
        lambda values: redirect(publishing.upload_version(values["file"], by=request.user)),
    )


@page("items.load")
def download(request: MemberRequest, pk: UUID) -> FileResponse:
    test = playable_test(pk)
    audit.record(request.user, "test.downloaded", test)
    return files.download(test.content_file, name=f"test-{test.reference}.zip")

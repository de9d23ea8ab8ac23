from pathlib import PurePath
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records import files
from records.audit import log as audit
from records.consent import forms, services
from records.consent.paper import decision_pdf
from records.consent.texts import current_texts, overtaken, revise_texts
from records.models import Consent, ConsentText, Examinee
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage
from records.wording import IN_ENGLISH, first_worded


@page("consent.take", form=True)
def take(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    if examinee.date_of_birth is None:
        messages.info(request, "Add the date of birth first: it decides who can consent.")
        return redirect("examinee_edit", pk)
    language = first_worded(request.GET.get("lang"), examinee.first_language)
    form = forms.ConsentForm(
        examinee, request.POST or None, request.FILES or None, text_language=language
    )
    if "guardianship" in form.fields and not examinee.guardianships.filter(barred=False).exists():
        messages.info(request, "Add a guardian first: a child cannot consent alone.")
        return redirect("guardian_add", pk)
    return FormPage(
        f"Consent for {examinee}",
        "Record consent",
        lead="Read each text with the person who decides. A no blocks only that purpose.",
        done="The decisions are recorded.",
        back=examinee,
        template="records/consent/take.html",
    ).respond(
        request,
        form,
        lambda _: services.record_consent(
            examinee, form.answers(), **form.details(), by=request.user
        ),
        context={"language": language, "languages": IN_ENGLISH},
    )


@page("consent.withdraw", form=True)
def withdraw(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return FormPage(
        f"Withdraw consent for {examinee}",
        "Withdraw consent",
        lead="It takes effect at once. Withdrawing from screening stops rating, scoring and "
        "reports, and leaves the examinee out of every later calibration.",
        done="The consent is withdrawn.",
        back=examinee,
    ).respond(
        request,
        forms.WithdrawalForm(examinee, request.POST or None),
        lambda values: services.withdraw_consent(examinee, **values, by=request.user),
    )


@page("cases.read")
def history(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    audit.record(request.user, "consent.read", examinee)
    consents = examinee.consents.select_related("text", "recorded_by").order_by("-created_at")
    return render(request, "records/consents.html", {"examinee": examinee, "consents": consents})


@page("cases.read")
def scan(request: MemberRequest, pk: UUID) -> FileResponse:
    consent = get_object_or_404(Consent, pk=pk, examinee__office_only=False)
    if not consent.scan.name:
        raise Http404
    audit.record(request.user, "consent.scan_downloaded", consent)
    suffix = PurePath(consent.scan.name).suffix
    return files.download(consent.scan, name=f"consent-{consent.reference}{suffix}")


@page("cases.read")
def print_one(request: MemberRequest, pk: UUID) -> FileResponse:
    consent = get_object_or_404(Consent, pk=pk, examinee__office_only=False)
    audit.record(request.user, "consent.printed", consent)
    return files.printout(decision_pdf(consent), name=f"consent-{consent.reference}.pdf")


@page("organisation.manage", form=True)
def texts(request: MemberRequest) -> HttpResponse:
    language = first_worded(request.GET.get("lang"))
    current = [text.pk for text in current_texts(language).values()]
    earlier = ConsentText.objects.filter(language=language).exclude(pk__in=current)
    context = {
        "language": language,
        "languages": IN_ENGLISH,
        "overtaken": overtaken(language),
        "earlier": earlier.order_by("-created_at"),
    }
    return FormPage(
        f"Consent texts in {IN_ENGLISH[language]}",
        "Publish changes",
        lead="The first versions are model-written: have them checked against the law that "
        "applies to you. A change makes a new version, and earlier consents keep their own text.",
        done="The texts are published.",
        template="records/consent/texts.html",
    ).respond(
        request,
        forms.TextsForm(language, request.POST or None),
        lambda values: revise_texts(values, language=language, by=request.user),
        then=request.get_full_path(),
        context=context,
    )

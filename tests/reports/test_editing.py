"""Edited advice, overrides and corrections."""

import pytest

from psychometrics.scores.misfit import resolve_misfit
from recommendations.models import Referral
from records.errors import Refused
from reports.contents.advice_edits import Words
from reports.contents.draft import Contents
from reports.editing import services as editing
from reports.services import share_with_office, start_correction
from tests.reports.reading import draft, in_languages, versions
from tests.visiting import Visitor, text_of, url

pytestmark = pytest.mark.django_db

OWN = {"kind": "accommodation", "title_en": "Sit near", "text_en": "In front.", "reason_en": "Shy."}


def advice(report):
    report.refresh_from_db()
    return Contents(report).advice("en")


def extra_time(report):
    return next(item for item in advice(report) if "extra time" in item.title)


def test_advice_is_reworded_dropped_added_and_reordered_and_the_office_gets_that(clinic):
    report, doctor = draft(clinic, 9), Visitor(clinic.diagnostician)
    timed = extra_time(report)
    dropped = next(i for i in advice(report) if i.kind == "accommodation" and i != timed)
    words = {"title_en": "Double the time", "text_en": "As agreed."}
    doctor.send("report_advice_item", report, item=timed.rule, **words)
    doctor.send("report_advice", report, do="drop", item=dropped.rule, why="Tried before")
    doctor.send("report_advice_item", report, **OWN)
    page = doctor.send("report_advice", report, do="move", item=advice(report)[-1].rule, to=0)
    assert "1. Sit near" in page
    assert "Tried before" in page

    signed = clinic.sign(report.sitting)
    share_with_office(signed, shared=True, by=clinic.staff)

    professional, family = versions(signed)
    assert f"As agreed. Why: {timed.reason} Clinical opinion: Reworded" in professional
    for text in (professional, family):
        assert "next steps Sit near In front." in text
        assert "As agreed." in text
        assert not any(gone in text for gone in (dropped.title, timed.title, "Tried before"))
    copied = {each["title"]: each["amounts"] for each in Referral.objects.get().accommodations}
    assert (copied["Sit near"], copied["Double the time"]) == ({}, {})
    assert dropped.title not in copied


def test_the_advice_to_assess_cannot_be_dropped_reworded_or_buried(clinic):
    report, by = draft(clinic, 5), clinic.diagnostician
    required = next(item for item in advice(report) if item.required)
    with pytest.raises(Refused, match="this item stays"):
        editing.drop_advice(report, required.rule, why="No need", by=by)
    with pytest.raises(Refused, match="first three"):
        editing.move_advice(report, required.rule, to=3, by=by)
    editing.reword_advice(report, required.rule, {"en": Words("Skip it", "Ask Dr Ng.")}, by=by)
    for text in versions(report):
        assert f"{required.title} {required.text} Ask Dr Ng." in text


def test_edits_outlast_a_small_change_and_wait_for_review_after_a_large_one(clinic):
    report, doctor = draft(clinic, 9), Visitor(clinic.diagnostician)
    timed, by = extra_time(report), clinic.diagnostician
    editing.reword_advice(report, timed.rule, {"en": Words("More time", "As agreed.")}, by=by)
    doctor.send("report_advice_item", report, **OWN)
    own = advice(report)[-1].rule
    clinic.rate(report.sitting, 10)
    assert {"More time", "Sit near"} <= {item.title for item in advice(report)}

    clinic.rate(report.sitting, 1)

    assert not any("As agreed" in text or "Sit near" in text for text in versions(report))
    with pytest.raises(Refused, match="since the advice was edited"):
        clinic.sign(report.sitting)
    assert "As agreed." in doctor.read("report_advice", report)
    assert "no longer has an item" in doctor.send(
        "report_advice", report, do="keep", item=timed.rule
    )
    doctor.send("report_advice", report, do="undo", item=timed.rule)
    doctor.send("report_advice", report, do="keep", item=own)
    assert "Sit near" in versions(clinic.sign(report.sitting))[0]


def test_an_edit_typed_while_the_findings_changed_is_kept_for_review(clinic):
    report = draft(clinic, 9)
    seen = Contents(report).grounds
    clinic.rate(report.sitting, 1)
    page = Visitor(clinic.diagnostician).send("report_advice_item", report, **OWN, seen=seen)
    assert "Edits to review" in page
    assert "Sit near" not in versions(report)[0]


def test_two_languages_cannot_come_to_advise_different_things(clinic):
    report, doctor = (
        in_languages(clinic, draft(clinic, 9), "en", "es"),
        Visitor(clinic.diagnostician),
    )
    timed = extra_time(report)
    place = advice(report).index(timed) + 1
    form = doctor.get(url("report_advice_item", report), {"place": place}).context["form"]
    fields = {name: form[name].value() for name in form.fields} | {"text_en": "Double it."}
    assert "Change this language too" in doctor.send("report_advice_item", report, **fields)

    doctor.send("report_advice_item", report, **fields | {"title_es": "", "text_es": ""})
    assert "Double it." in versions(report)[1]
    assert "in one language only" in doctor.read("report", report)
    doctor.send("report_advice_item", report, **fields | {"text_es": "El doble."})
    assert ["El doble." in text for text in versions(report)] == [False, True]


def test_an_override_stands_beside_the_original_and_the_advice_follows_it(clinic):
    report, doctor = draft(clinic, 3), Visitor(clinic.diagnostician)
    assert "required" in doctor.send("report_override", report, range="high", reason=" ")
    assert "another range" in doctor.send("report_override", report, range="low", reason="Why")
    doctor.send("report_override", report, range="high", reason="<b>Coached</b>")

    signed = clinic.sign(report.sitting)

    for text in versions(signed):
        assert "changed the range from low to high. Why: <b>Coached</b>" in text
        assert "risk of dyslexia is high" in text
        assert "3 out of 10" in text
        assert "Arrange a full dyslexia assessment" in text
        assert "places the risk in the high range" in text
        assert "screening result is in the high" not in text
    assert (signed.content["range"], signed.content["findings"]["range"]) == ("high", "low")


def test_an_override_lapses_with_the_result_that_it_overrode(clinic):
    report, doctor = draft(clinic, 3), Visitor(clinic.diagnostician)
    editing.set_override(report, "high", reason="Coached", by=clinic.diagnostician)
    clinic.rate(report.sitting, 5)
    assert not any("Coached" in text for text in versions(report))
    with pytest.raises(Refused, match="Review the override"):
        clinic.sign(report.sitting)
    assert "not applied" in doctor.read("report_override", report)
    doctor.send("report_override_remove", report)
    assert clinic.sign(report.sitting).content["range"] == "moderate"


def test_misfit_and_a_range_held_back_cannot_be_overridden(clinic):
    clinic.put_to_use()
    by, misfit = clinic.diagnostician, clinic.scored(behaviour="random")
    with pytest.raises(Refused, match="only to further assessment"):
        editing.add_advice(misfit.reports.get(), "remediation", {"en": Words("A", "B", "C")}, by=by)
    by_hand = clinic.scored(behaviour="random")
    resolve_misfit(by_hand, outcome="rate", by=by)
    clinic.rate(by_hand, 2)
    for sitting in (misfit, by_hand, clinic.scored(vision="uncorrected")):
        with pytest.raises(Refused, match="no range to override"):
            editing.set_override(sitting.reports.get(), "high", reason="I know", by=by)


def test_a_correction_says_why_and_what_changed(clinic):
    report, doctor = draft(clinic, 9), Visitor(clinic.diagnostician)
    timed = extra_time(report)
    first = clinic.sign(report.sitting)
    before = versions(first)
    clinic.rate(first.sitting, 1)
    second = start_correction(first, by=clinic.diagnostician)
    fields = {"seen": doctor.get(url("report", second)).context["digest"], "confirmed": "on"}
    refused = doctor.post(url("report", second), fields | {"sign": "", "comment": "Sorry."})
    assert "Say why the report is corrected" in text_of(refused)

    fields |= {"correction_reason": "A slip.", "comment": "Sorry."}
    doctor.send("report", second, sign="", **fields)

    for text in versions(second):
        assert "It replaces version 1" in text
        assert "Why: A slip. The finding was: very high risk. It is now: very low risk." in text
        assert timed.title in text.partition("Advice removed:")[2]
        assert "Also changed: the diagnostician's comment." in text
    assert versions(first) == before
    assert "Superseded" in doctor.read("report", first)


def test_a_correction_keeps_the_edits_and_names_only_what_differs(clinic):
    report = in_languages(clinic, draft(clinic, 3), "en", "es")
    editing.set_override(report, "high", reason="Coached", by=clinic.diagnostician)
    Visitor(clinic.diagnostician).send("report_advice_item", report, **OWN)
    first = clinic.sign(report.sitting)
    first.examinee.given_name = "Otilia"
    first.examinee.save()
    professional = versions(start_correction(first, reason="Name", by=clinic.diagnostician))[0]
    assert "Sit near" in professional
    assert (
        "The finding is unchanged: high risk. The advice is unchanged. "
        "Also changed: the name, date of birth or id."
    ) in professional

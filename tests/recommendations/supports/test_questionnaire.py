import json
import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.questionnaire.ranking import ranking_for, top_supports
from recommendations.questionnaire.services import (
    invite_to_questionnaire,
    questionnaire_of,
    record_feedback,
)
from recommendations.questionnaire.words import wording
from records.consent.checks import allows
from records.consent.models import Purpose
from records.errors import Refused
from records.models import AuditEntry
from tests.recommendations.supports.students import (
    HARD,
    answered,
    invited,
    register_student,
    token_of,
)
from tests.visiting import Visitor, text_of, url


def ranked(examinee):
    return {support.code: support for support in ranking_for(examinee).supports}


def asked_about(student, token):
    page = student.get(url("questionnaire", token), follow=True).content.decode()
    return set(re.findall(r'name="([TS]\d+)"', page))


def test_both_languages_have_every_word_and_no_support_names_a_diagnosis():
    english, spanish = wording("en"), wording("es")
    assert {part: list(english[part]) for part in english} == {p: list(spanish[p]) for p in spanish}
    assert (tuple(english["difficulties"]), tuple(english["supports"])) == (DIFFICULTIES, SUPPORTS)
    names = " ".join([*english["supports"].values(), *spanish["supports"].values()])
    assert not re.search("d[iy]sl[eé]x|disab|discap|diagn", names, re.I)


def test_a_student_agrees_answers_in_parts_and_is_asked_again_for_never_tried(clinic):
    ines, student = register_student(clinic), Visitor()
    assert ranking_for(ines) is None
    token = token_of(invited(clinic, ines))

    assert "Who sees your answers" in student.send("questionnaire_step", token, "more", T1=3)
    assert (questionnaire_of(ines).state, questionnaire_of(ines).answers) == ("invited", {})
    student.send("questionnaire_step", token, "start", agree="yes")
    assert "Hill Clinic keeps your answers" in questionnaire_of(ines).agreed_to

    wrong = {"P1": 0, "P2": 7, "P3": "never_tried"}
    assert "Choose one answer" in student.send("questionnaire_step", token, "difficulties", **wrong)
    assert questionnaire_of(ines).answers == {"P1": 0}
    assert "not finished" in ranking_for(ines).cautions[0]
    assert top_supports(ines) is None
    assert "How hard" in student.send("questionnaire_step", token, "about", comments="Skipping")

    student.send("questionnaire_step", token, "difficulties", **HARD)
    for answer in ["never_tried", 5, 4, 1, 0, 3]:
        (code,) = asked_about(student, token)
        assert code not in questionnaire_of(ines).answers
        student.send("questionnaire_step", token, "supports", **{code: answer})
    assert asked_about(student, token) == set()
    student.send("questionnaire_step", token, "about", comments="<b>x</b>", calibration="yes-1")

    assert questionnaire_of(ines).state == "finished"
    assert allows(ines, Purpose.CALIBRATION)
    page = Visitor(clinic.adviser).read("questionnaire_answers", questionnaire_of(ines))
    for words in ("<b>x</b>", "Never tried", "Italian university students", "never justifies"):
        assert words in page
    assert AuditEntry.objects.filter(action="questionnaire.read", member=clinic.adviser).exists()


def test_the_round_ends_for_a_student_who_has_tried_nothing(clinic):
    token, student, asked = token_of(answered(clinic, answers=HARD)), Visitor(), 0
    while codes := asked_about(student, token):
        student.send("questionnaire_step", token, "supports", **dict.fromkeys(codes, "dont_know"))
        asked += 1
    assert asked == 8


def test_feedback_replaces_an_answer_and_moves_related_supports_at_once(clinic):
    ines = answered(clinic).questionnaire.examinee
    before = ranked(ines)
    assert (len(before), next(iter(before)), before["S3"].probability) == (39, "T8", 0)
    assert (before["T9"].reasons[0].code, before["T9"].comparison) == ("T8", "higher")

    record_feedback(ines, {"T8": 0})

    after = ranked(ines)
    assert (after["T8"].own, after["T8"].after_use) == (0, True)
    assert after["T9"].probability < 0.5 < 0.9 < before["T9"].probability
    assert not after["T9"].reasons[0].raises
    top = json.loads(json.dumps(top_supports(ines, 3)))
    assert [support["own_rating"] for support in top["supports"]] == [4, 3, None]
    for wrong in ({"T1": 6}, {"P1": 2}):
        with pytest.raises(Refused):
            record_feedback(ines, wrong)


def test_one_answer_throughout_is_ranked_with_a_caution(clinic):
    way = answered(clinic, answers=dict.fromkeys([*DIFFICULTIES, *SUPPORTS[:5]], 5))
    page = Visitor(clinic.adviser).read("questionnaire_answers", way.questionnaire)
    assert "Every answer is the same" in page
    assert "The other 29 supports" in page


def test_a_link_closes_when_replaced_or_old_and_the_answers_stay(clinic, set_clock):
    ines = register_student(clinic, first_language="es")
    first = answered(clinic, ines)
    with pytest.raises(PermissionDenied):
        invite_to_questionnaire(ines, by=clinic.lead)
    second = invited(clinic, ines)

    assert Visitor().get(first.link).status_code == 410
    assert "Tus respuestas están guardadas" in text_of(Visitor().get(second.link, follow=True))
    set_clock(timezone.now() + timedelta(days=1))
    assert Visitor().get(second.link).status_code == 410
    assert ranking_for(ines)


def test_a_student_leaves_calibration_and_then_deletes_everything(clinic):
    way, student = answered(clinic), Visitor()
    ines, token = way.questionnaire.examinee, token_of(way)
    student.send("questionnaire_step", token, "about", comments="Private", calibration="yes-1")
    record_feedback(ines, {"T8": 2})

    student.send("questionnaire_step", token, "withdraw", withdraw="calibration")
    assert not allows(ines, Purpose.CALIBRATION)
    assert ranking_for(ines)
    student.send("questionnaire_step", token, "withdraw", withdraw="answers")

    left = questionnaire_of(ines)
    assert (left.state, left.answers, left.comments) == ("withdrawn", {}, "")
    assert not ines.support_ratings.exists()
    assert student.get(way.link).status_code == 410


def test_a_minor_needs_a_guardians_consent_and_its_withdrawal_hides_the_answers(clinic):
    child = clinic.register(purposes=["screening"])
    with pytest.raises(Refused, match="a guardian must first consent"):
        invite_to_questionnaire(child, by=clinic.adviser)
    clinic.consent(child, {"sharing": True})
    way = answered(clinic, child)
    assert "May your ratings" not in Visitor().read("questionnaire_step", token_of(way), "about")

    clinic.withdraw(child, "sharing")

    assert ranking_for(child) is None
    assert Visitor().get(way.link).status_code == 410
    page = Visitor(clinic.adviser).read("questionnaire_answers", way.questionnaire)
    assert "The student withdrew" in page
    assert "Reading" not in page

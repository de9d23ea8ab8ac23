"""What the server makes of a game, and the Spanish way in."""

import re

import pytest
from django.test import Client

from demo.simulators.played_game import play
from screening.models import Sitting, SubtestAnswers
from screening.player.sittings import end_early
from screening.player.words import LANGUAGES
from screening.versions.publishing import built_in_test, package_of
from tests.screening.invited import Invited
from tests.visiting import Visitor, text_of, url

pytestmark = pytest.mark.django_db


def counts(child):
    return dict(child.sitting.subtests.values_list("subtest", "counts"))


def exercise(child, name):
    return [each for each in child.items if each.startswith(name)]


def test_the_form_goes_by_age_unless_the_full_one_is_asked_for(clinic):
    forms = [Invited(clinic, kind="game", form=form).begin().sitting.form for form in ("", "full")]
    assert forms == ["9-11", "full"]


def test_a_stronger_simulated_child_has_more_hits_and_a_resend_changes_nothing(clinic):
    hits = []
    for ability in (-2, 2):
        child = Invited(clinic, kind="game").begin()
        played = play(package_of(child.test.pk).content, age=9, ability=ability, seed=1)
        assert child.send(played).json()["finished"]
        first = counts(child)
        assert child.send(played).status_code == 200
        assert counts(child) == first
        assert len(first) == 27
        hits.append(sum(each[1] for each in first.values()))
    assert 2 * hits[0] < hits[1]


def test_only_an_exercise_that_ran_its_course_has_counts(clinic):
    child = Invited(clinic, kind="game").begin()
    first, *rest = exercise(child, "e24")
    child.send(
        [
            child.right("e01.01", response=[], ms=None),
            child.right("e22.01"),
            *(
                {"item": name, "outcome": "not_reached"}
                for name in [*exercise(child, "e23"), *rest]
            ),
            {"item": first, "outcome": "not_reached", "spent_ms": 25_000},
        ]
    )
    assert "3 of 27 exercises" in Visitor(clinic.staff).read("case", child.examinee)
    end_early(child.invitation, by=clinic.staff)

    assert counts(child) == {"e01": [0, 0, 0], "e22": None, "e23": None, "e24": [0, 0, 0]}
    page = Visitor(clinic.staff).read("sitting", child.sitting)
    assert "Add the missing letter Not finished and not counted" in page
    assert "Remove the extra letter Not given" in page


def test_a_malformed_round_is_refused_and_nothing_is_kept(clinic):
    child = Invited(clinic, kind="game").begin()
    sent = child.send([child.right("e22.01"), child.right("e01.01", response=[9])])
    assert (sent.status_code, counts(child)) == (400, {})


def test_an_imported_sitting_shows_its_six_measures(clinic):
    test = built_in_test(clinic.organisation, "game", "es")
    sitting = Sitting.objects.create(
        organisation=clinic.organisation, examinee=clinic.register(), test=test, device="tablet"
    )
    SubtestAnswers.objects.create(
        organisation=clinic.organisation, sitting=sitting, subtest="e27", rows=[], counts=[8, 2, 4]
    )
    assert "Order letters 8 2 4 2 0.25 0.50" in Visitor(clinic.staff).read("sitting", sitting)


def test_the_review_pages_show_every_item_and_play_its_clips(clinic):
    test, reviewer = built_in_test(clinic.organisation, "game", "es"), Visitor(clinic.diagnostician)
    for section in package_of(test.pk).content.sections:
        response = reviewer.get(url("test_section", test, section.name))
        page, text = response.content.decode(), text_of(response)
        for item in section.items:
            assert item.question() in text
            assert item.key() in text
            assert all(clip in page for clip in item.shown().get("audio", ()))


def test_the_languages_have_the_same_words_with_the_same_gaps():
    def gaps(language):
        words = LANGUAGES[language]["player"] | LANGUAGES[language]["pages"]
        return {name: set(re.findall(r"\{\w+\}", str(text))) for name, text in words.items()}

    assert gaps("es") == gaps("en")


def test_a_spanish_child_meets_only_spanish_on_the_way_in_and_out(clinic):
    examinee = clinic.register(purposes=())
    child = Invited(clinic, examinee, "game", "es", guardianship=examinee.guardianships.get())
    answers = dict.fromkeys(("screening", "calibration", "sharing", "research"), "yes-es1")
    pages = {
        "Su consentimiento": child.open_link(),
        "¿quieres participar?": child.press(**answers),
        "un cuarto de hora": child.press(assent="yes"),
        "Retirar el consentimiento para": child.browser.get(
            url("welcome_withdraw", child.invitation)
        ),
        "Preparando todo": child.press(me="yes"),
        "Esta página está cerrada": Client().get(url("play", child.invitation)),
        "Escribe el código": child.press(me="no"),
        "no funciona": Client().post(url("start"), {"code": "x"}, HTTP_ACCEPT_LANGUAGE="es-MX,en"),
    }
    english = [text for text in LANGUAGES["en"]["pages"].values() if text not in ("No", "English")]
    for words, response in pages.items():
        assert words in text_of(response)
        assert '<html lang="es">' in response.content.decode()
        found = [t for t in english if re.search(rf"{re.escape(t)}(?!\w)", text_of(response))]
        assert not found, words
    assert "Type the code" in text_of(Client().get(url("start")))

"""What holds on the pages holds in the API."""

import re

from records.models import AuditEntry, Examinee
from screening.models import Rating
from screening.ratings.blindness import is_exposed
from tests.psychometrics.game.players import played_game, sit_game
from tests.records.api.calling import Caller, upload
from tests.visiting import Visitor, run_jobs

NO_NUMBERS = {"range": None, "overall": None, "subscales": {}, "verbal": None}


def score_of(caller, sitting):
    return caller(f"GET scores/?sitting={sitting.pk}")["results"][0]


def test_a_blind_rater_sees_no_result_and_reading_one_is_an_exposure(clinic):
    clinic.set_policies(monitoring_share=100, second_rating_share=0)
    clinic.put_to_use()
    sitting, rater = clinic.scored(), Caller(clinic.diagnostician)
    at, report = f"sittings/{sitting.pk}", f"reports/{sitting.reports.get().pk}"
    results = [f"{at}/result/", f"{report}/", f"{report}/pdf/", f"{at}/ratings/"]
    for address in (*results, f"examinees/{sitting.examinee_id}/diagnoses/"):
        assert "blind" in rater.refusal(f"GET {address}")["detail"]
    assert (score_of(rater, sitting)["value"], rater("GET reports/")["results"]) == (None, [])
    assert rater(f"GET {at}/measures/")["subtests"][0]["answers"]
    assert rater(f"POST {at}/ratings/", overall=8)["blind"]

    for address in (*results[:2], results[3], "scores/"):
        colleague = clinic.hire("diagnostician")
        caller = Caller(colleague)
        caller(f"GET {address}")
        assert not caller(f"POST {at}/ratings/", overall=8)["blind"], address


def test_nor_does_a_blind_rater_see_what_another_sitting_of_the_person_came_to(clinic):
    clinic.set_policies(monitoring_share=100, second_rating_share=0)
    clinic.put_to_use()
    first, rater = clinic.scored(), Caller(clinic.diagnostician)
    clinic.rate(first, 9, by=clinic.hire("diagnostician"))
    second = clinic.scored(first.examinee, age=10.5)
    results = [f"sittings/{first.pk}/{part}/" for part in ("result", "ratings")]
    lists = ("reports/", "reports/to-sign/")
    for address in results:
        assert "blind" in rater.refusal(f"GET {address}")["detail"]
    assert score_of(rater, first)["value"] is None
    assert [len(rater(f"GET {each}")["results"]) for each in lists] == [0, 0]

    assert rater(f"POST sittings/{second.pk}/ratings/", overall=8)["blind"]

    assert all(rater(f"GET {address}") for address in results)
    assert score_of(rater, first)["value"]
    assert [len(rater(f"GET {each}")["results"]) for each in lists] == [2, 2]


def test_a_dispute_is_settled_by_someone_who_says_that_they_adjudicate(clinic):
    sitting, third = clinic.sit(), clinic.hire("diagnostician")
    clinic.rate(sitting, 2)
    clinic.rate(sitting, 8, by=clinic.hire("diagnostician"))
    caller = Caller(third)
    case = caller("POST rating-queue/next/")["case"]
    assert case == {"sitting": str(sitting.pk), "adjudicating": True}
    caller(f"POST sittings/{sitting.pk}/ratings/", overall=6, adjudicating=True)
    assert Rating.objects.get(member=third).adjudicates
    assert is_exposed(third, sitting)
    assert caller("POST rating-queue/next/") == {"case": None}


def test_a_result_claims_no_more_than_it_may(clinic):
    calibration, staff = clinic.put_to_use(clinical=False), Caller(clinic.staff)
    plain, held = clinic.sit(), clinic.sit(hearing="uncorrected")
    misfit = clinic.scored(behaviour="random")
    for sitting, flag in ((held, "held_back"), (misfit, "misfit")):
        score, draft = score_of(staff, sitting), sitting.reports.get()
        assert [score[name] for name in ("value", "low", "high", "range")] == [None] * 3 + [""]
        assert score["why_none"]
        result = staff(f"GET sittings/{sitting.pk}/result/")
        for findings in (
            result["findings"],
            staff(f"GET reports/{draft.pk}/")["result"]["findings"],
        ):
            assert findings.items() >= (NO_NUMBERS | {flag: True}).items()

    draft = staff(f"GET reports/{plain.reports.get().pk}/")
    for shown in (score_of(staff, plain), draft["result"]):
        assert shown["caveat"].startswith("For trial use only, because no diagnostician has")
    assert score_of(staff, plain)["value"] == plain.scores.get().value
    signer = Caller(clinic.diagnostician)
    signer(f"POST sittings/{plain.pk}/unveil/")
    refusal = signer.refusal(f"POST reports/{draft['id']}/sign/", seen=draft["digest"])
    assert "trial use only" in refusal["detail"]
    clinic.put_to_use(calibration)
    assert score_of(staff, plain)["caveat"] == ""


def test_a_class_has_ranks_with_their_caveat_and_none_for_a_blind_rater(clinic):
    from demo.simulators.game import simulate

    staff, game, plays = Caller(clinic.staff), played_game(clinic), simulate(20, ages=(9, 9))
    pupils = [clinic.register() for _ in range(20)]
    sittings = [sit_game(game, pupil, plays, row) for row, pupil in enumerate(pupils)]
    group = f"groups/{staff('POST groups/', name='4B')['id']}"
    staff(f"POST {group}/add/", examinees=pupils)
    clinic.sit(pupils[0])
    rows = staff(f"GET {group}/results/")
    ranks = [row["follow_up_rank"] for row in rows]
    assert ranks == sorted(ranks, reverse=True)
    assert all("a low rank clears nobody" in row["caveat"] for row in rows)
    assert len(staff(f"GET sittings/{sittings[0].pk}/measures/")["exercises"]) == 32
    rater = Caller(clinic.diagnostician)
    assert rater(f"GET {group}/results/")[-1]["follow_up_rank"] is None
    assert "blind" in score_of(rater, sittings[0])["why_none"]


def test_consent_is_recorded_to_a_text_and_its_withdrawal_closes_the_case(clinic):
    staff, child = Caller(clinic.staff), clinic.register(purposes=())
    line = f"POST examinees/{child.pk}/consents/"
    text = next(each for each in staff("GET consent-texts/") if each["purpose"] == "screening")
    sound = {"given": [text["id"]], "guardianship": str(child.guardianships.get().pk)}
    assert list(staff.refusal(line, **sound)["errors"]) == ["child_assented"]
    sound["child_assented"] = True
    assert list(staff.refusal(line, **sound, way="paper")["errors"]) == ["scan"]
    assert list(staff.refusal(line, **sound, refused=[child.pk])["errors"]) == ["refused"]
    assert staff(line, **sound, way="paper", scan=upload("form.pdf", "%PDF"))[0]["allowed"]
    assert staff(f"GET examinees/{child.pk}/consents/")[0]["text"] == text

    sitting = clinic.sit(child)
    clinic.rate(sitting, 5)
    for _ in range(2):
        staff(f"{line}withdraw/", purposes=["screening", "research"], asked_by="The father")
    closed = [f"sittings/{sitting.pk}/{part}" for part in ("", "measures/", "result/", "ratings/")]
    for address in (*closed, f"reports/{sitting.reports.get().pk}/"):
        assert "no consent" in staff.refusal(f"GET {address}")["detail"]
    assert not any(staff(f"GET {each}/")["results"] for each in ("sittings", "scores", "reports"))


def test_a_roster_is_previewed_before_anything_is_written(clinic):
    staff = Caller(clinic.staff)
    file = upload("4B.csv", "First name,Surname,DOB,Class\nAna,Ruiz,03/04/2015,4B\nBo,Li,,4B\n")
    assert "03/04/2015" in staff("POST rosters/", file=file)["faults"][0]
    roster = staff("POST rosters/", file=file, date_order="day-first")
    preview = roster["preview"]
    assert ([each["name"] for each in preview["new"]], preview["wrong"][0]["row"]) == (
        ["Ana Ruiz"],
        3,
    )
    assert not Examinee.objects.exists()
    assert staff(f"POST rosters/{roster['id']}/confirm/", seen=preview["digest"])["job"]
    run_jobs()
    (group,) = staff(f"GET rosters/{roster['id']}/")["outcome"]["groups"]
    assert staff(f"GET examinees/?group={group}")["results"][0]["date_of_birth"] == "2015-04-03"


def test_only_what_was_read_is_signed_and_each_version_keeps_its_pdf(clinic, plain_pdfs):
    sitting, signer = clinic.sit(), Caller(clinic.diagnostician)
    clinic.rate(sitting, 9)
    first = f"reports/{sitting.reports.get().pk}/"
    stale = signer(f"GET {first}")
    signer(f"PUT {first}override/", range="moderate", reason="Unwell on the day")
    words = {"title_en": "Rest", "text_en": "Sit again when well.", "reason_en": "She was unwell."}
    signer(f"POST {first}advice/", kind="further_assessment", **words)
    draft = signer(f"PATCH {first}options/", family_language="es")
    assert [each["language"] for each in draft["editions"]] == ["en", "es"]
    assert "changed" in signer.refusal(f"POST {first}sign/", seen=stale["digest"])["detail"]
    signed = signer(f"POST {first}sign/", seen=draft["digest"])
    assert (signed["result"], signed["advice"]) == (draft["result"], draft["advice"])
    assert signed["result"]["findings"]["range"] == "moderate"
    assert signed["override"] == {"original": "very_high", "reason": "Unwell on the day"}
    assert "Rest" in [each["title"] for each in signed["advice"]]
    pdf = signer(f"GET {first}pdf/")

    second = signer(f"POST {first}correct/", reason="A name was misspelt")
    signer(f"POST reports/{second['id']}/sign/", seen=second["digest"])
    assert signer(f"GET {first}pdf/") == pdf != signer(f"GET reports/{second['id']}/pdf/")
    old = signer.ask(f"GET {first}pdf/", Accept="application/pdf")
    assert re.fullmatch(r'.*"report-\w{12}-v1-superseded.pdf"', old["Content-Disposition"])
    assert old.getvalue() == pdf
    assert AuditEntry.objects.filter(action="report.downloaded").count() == 4

    adviser, address = Caller(clinic.adviser), f"reports/{second['id']}/"
    assert adviser.refusal(f"GET {address}")["code"] == "forbidden"
    signer(f"PUT {address}office/")
    assert [each["id"] for each in adviser("GET reports/")["results"]] == [second["id"]]
    assert [each["audience"] for each in adviser(f"GET {address}")["editions"]] == ["professional"]
    assert adviser.refusal(f"GET {address}pdf/?audience=family")["code"] == "forbidden"
    link = signer(f"POST {address}links/", to=sitting.examinee.guardianships.get())
    assert Visitor().get(link["link"], follow=True).status_code == 200
    signer(f"DELETE report-links/{link['id']}/")
    assert signer(f"GET {address}links/")[0]["ended"] == "revoked"

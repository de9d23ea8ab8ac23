"""What the server does with the answers that a browser sends."""

import json
from datetime import date, timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from psychometrics.battery.records import responses_table
from psychometrics.calibrations.sampling import usable_sittings
from records.errors import Refused
from records.models import AuditEntry
from screening.invitations.services import reissue
from screening.models import RatingRequest, Sitting
from screening.player.sittings import answers_of, end_early
from screening.sittings.services import void_sitting
from screening.versions.publishing import package_of
from tests.screening.invited import Invited
from tests.visiting import Visitor, tables_written, text_of, url

pytestmark = pytest.mark.django_db


@pytest.fixture
def child(clinic):
    return Invited(clinic).begin()


def first(child, subtest):
    return next(name for name in child.items if name.startswith(subtest))


def test_an_answer_sent_twice_counts_once_and_the_first_stands(child):
    name = first(child, "words")
    wrong = child.right(name, response=1 - child.items[name].right_response(), ms=100)
    for answers in ([child.right(name), wrong], [child.right(name)], [wrong]):
        assert child.send(answers).json() == {"answered": {name: 0}, "finished": False}
    [answer] = answers_of(child.sitting).values()
    assert (answer.score, answer.seconds) == (1, 0.9)


@pytest.mark.parametrize(
    "fault",
    [
        {"item": "words.999"},
        {"item": "words.p1"},
        {"response": 7},
        {"response": "Yes"},
        {"response": True},
        {"response": None},
        {"ms": -1},
        {"ms": 3_600_000},
        {"ms": "fast"},
        {"outcome": "right"},
        {"outcome": "timed_out"},
        {"outcome": "not_reached", "response": None, "ms": None},
        {"score": 1},
    ],
)
def test_a_malformed_answer_is_refused_with_all_that_came_with_it(child, fault):
    answers = [child.right(first(child, "naming")), child.right(first(child, "words"), **fault)]
    with tables_written() as written:
        assert child.send(answers).status_code == 400
    assert not written


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(response=JSON, subtest=st.sampled_from(["words", "spelling", "search", "memory"]))
def test_no_response_breaks_the_server(child, response, subtest):
    sent = child.send([child.right(first(child, subtest), response=response)])
    assert sent.status_code in (200, 400)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe", b'{"key": 1, "answers": []}'])
def test_a_body_that_is_no_delivery_is_refused(child, body):
    assert child.browser.post(url("answers"), body, "application/json").status_code == 400


def test_an_item_of_another_form_is_refused(clinic, child):
    older = Invited(
        clinic, clinic.register(date_of_birth=date(clinic.organisation.today().year - 13, 1, 1))
    )
    theirs = next(name for name in older.begin().items if name not in child.items)
    assert child.send([older.right(theirs)]).status_code == 400
    assert answers_of(child.sitting) == answers_of(older.sitting) == {}


def test_a_key_cannot_be_made_up(child):
    answers = [child.right(first(child, "words"))]
    assert child.send(answers, key=f"{child.sitting.pk}:1:made-up").status_code == 410
    assert answers_of(child.sitting) == {}


def test_after_the_end_a_repeat_is_harmless_and_anything_else_is_refused(child):
    child.finish()
    name = first(child, "words")
    with tables_written() as written:
        assert child.send([child.right(name)]).json()["finished"]
        assert child.send([child.right(name, ms=1)]).status_code == 410
    assert not written
    assert AuditEntry.objects.filter(action="sitting.finished").count() == 1


def test_wrong_timed_out_not_reached_and_not_given_differ(child):
    wrong, late = [name for name in child.items if name.startswith("words")][:2]
    unseen = first(child, "passages")
    child.send(
        [
            child.right(wrong, response=1 - child.items[wrong].right_response()),
            {"item": late, "outcome": "timed_out"},
            {"item": unseen, "outcome": "not_reached"},
        ]
    )
    kept = answers_of(child.sitting)
    assert [kept[name].label for name in (wrong, late, unseen)] == [
        "wrong, 0.9 s",
        "timed out",
        "not reached",
    ]
    table = responses_table([child.sitting], child.test.items)
    assert dict(
        zip(table.columns, table.values[0].round(1).tolist(), strict=True)
    ) == pytest.approx({wrong: 0, f"{wrong}.time": 0.9, late: 0})


def test_a_sitting_in_hand_is_neither_rated_nor_sampled(clinic, child):
    child.send([child.right(first(child, "words"))])
    assert not usable_sittings(child.test).exists()
    assert Visitor(clinic.diagnostician).get(url("rate", child.sitting)).status_code == 404
    child.finish()
    assert list(usable_sittings(child.test)) == [child.sitting]
    assert RatingRequest.objects.get().sitting == child.sitting


def test_answers_given_in_time_arrive_after_the_link_has_run_out(clinic, child, set_clock):
    reissue(child.invitation, by=clinic.staff)
    set_clock(timezone.now() + timedelta(days=20))
    assert child.open_link().status_code == 410
    assert child.finish().state == "finished"


def test_withdrawal_stops_answers_and_a_new_consent_resumes_them(clinic, child):
    before, after = [name for name in child.items if name.startswith("words")][:2]
    child.send([child.right(before)])
    clinic.withdraw(child.examinee, "screening")
    assert child.send([child.right(after)]).status_code == 410
    assert child.open_link().status_code == 410
    clinic.consent(child.examinee, {"screening": True})
    child.ways = reissue(child.invitation, by=clinic.staff)
    child.open_link()
    assert list(child.press(me="yes").context["plan"]["sitting"]["answered"]) == [before]


def test_ending_early_leaves_the_rest_not_given(clinic, child):
    child.send([child.right(first(child, "words"))])
    page = Visitor(clinic.staff)
    assert "they have done 1 of" in page.read("invitation_end", child.invitation)
    page.post(url("invitation_end", child.invitation), {"csrfmiddlewaretoken": ""})
    assert len(answers_of(Sitting.objects.get())) == 1
    assert child.send([child.right(first(child, "naming"))]).status_code == 410
    with pytest.raises(Refused):
        end_early(child.invitation, by=clinic.staff)


def test_a_void_sitting_is_used_nowhere_and_its_report_is_withdrawn(clinic, child):
    sitting = child.finish()
    clinic.rate(sitting, 9)
    report = clinic.sign(sitting)
    with pytest.raises(Refused, match="only a diagnostician"):
        void_sitting(sitting, reason="Her brother took it", by=clinic.staff)
    assert Sitting.objects.exists()
    void_sitting(sitting, reason="Her brother took it", by=clinic.diagnostician)
    staff = Visitor(clinic.staff)
    assert not usable_sittings(child.test).exists()
    assert "risk of dyslexia" not in text_of(staff.get(url("case", child.examinee)))
    assert "Do not rely on this report" in text_of(staff.get(url("report", report)))
    assert Invited(clinic, child.examinee).begin().sitting != sitting


def test_the_rater_reads_spellings_as_they_were_typed(clinic, child):
    child.send([child.right(first(child, "spelling"), response="<b>sed</b>")])
    page = Visitor(clinic.diagnostician).get(url("rate", child.finish())).content.decode()
    assert "&lt;b&gt;sed&lt;/b&gt;" in page


def test_the_browser_gets_no_key_to_a_scored_item(child):
    child.open_link()
    plan = child.press(me="yes").context["plan"]
    scored = [i for s in plan["test"]["sections"] for part in s["parts"] for i in part["items"]]
    assert len(scored) == len(child.items)
    assert not any({"right", "answer", "answers"} & item.keys() for item in scored)
    sent = json.dumps([scored, plan["places"]])
    content = package_of(child.test.pk).content
    words = [
        item.right_response() for name, item in content.columns().items() if "spelling" in name
    ]
    assert not [word for word in words if len(word) > 4 and word in sent]

"""The demonstration, grown to a given size, and the time that the API and its pages then take."""

from collections.abc import Callable
from functools import partial
from itertools import count
from statistics import median
from typing import Any

from django.test import Client
from django.urls import reverse

from benchmarks.timings.large_clinic import grown_to, undone
from benchmarks.timings.measuring import CannotMeasure, seconds_taken
from demo import accounts
from records.api.tokens import make_token
from records.members.roles import Role
from records.members.services import create_member
from records.models import Group, Organisation
from records.organisations.workplace import working_in
from reports.editions.document import document_of
from screening.models import Sitting

LAST_PAGES = "after=ff000000-0000-0000-0000-000000000000"


def measure(examinees: int) -> dict[str, list[float | None]]:
    """For each request, the ms of its page if it has one, and of the API."""
    organisation = grown_to(examinees)
    member = accounts.member("all")
    with working_in(organisation):
        token, reads = make_token(name="Timing", days=1, by=member), _reads()
        changes = _changes()
    browser = Client(headers={"host": "localhost"})
    browser.force_login(member)
    program = Client(headers={"host": "localhost", "authorization": f"Bearer {token}"})
    send = partial(program.post, content_type="application/json")
    people = (
        {
            "given_name": f"New{n}",
            "date_of_birth": "2015-03-14",
            "hearing": "fine",
            "vision": "fine",
        }
        for n in count()
    )

    def change(address: str, body: dict[str, Any]) -> Any:
        with undone():
            return send(f"/api/v1/{address}", body)

    timed: dict[str, list[float | None]] = {
        name: [
            _ms(partial(browser.get, page)) if page else None,
            _ms(partial(program.get, f"/api/v1/{address}")),
        ]
        for name, (page, address) in reads.items()
    } | {
        "search that finds nobody": [
            _ms(partial(browser.post, reverse("examinees"), {"words": "quux"})),
            _ms(partial(send, "/api/v1/examinees/search/", {"words": "quux"})),
        ],
        "registering": [
            _ms(lambda: browser.post(reverse("examinee_register"), next(people)), status=302),
            _ms(lambda: send("/api/v1/examinees/", next(people)), status=201),
        ],
    }
    for name, (address, body, status) in changes.items():
        timed[name] = [None, _ms(partial(change, address, body), status)]
    return timed | _of_a_newcomer()


def _of_a_newcomer() -> dict[str, list[float | None]]:
    """An empty organisation in the same installation, whose rows would lie among the other's."""
    organisation = Organisation.objects.create(name="Newcomer")
    member = create_member(organisation, name="New", email="new@new.example", roles=Role.values)
    with working_in(organisation):
        token = make_token(name="Timing", days=1, by=member)
    program = Client(headers={"host": "localhost", "authorization": f"Bearer {token}"})
    return {
        f"another organisation's {name}": [None, _ms(partial(program.get, f"/api/v1/{name}/"))]
        for name in ("scores", "reports")
    }


def _reads() -> dict[str, tuple[str, str]]:
    sitting = Sitting.objects.get(examinee__external_id="stealth")
    case, report = reverse("case", args=[sitting.examinee_id]), sitting.reports.get()
    group = Group.objects.earliest("created_at").pk
    return {
        "examinees": (reverse("examinees"), "examinees/"),
        "examinees, near the end": ("", f"examinees/?{LAST_PAGES}"),
        "a group's examinees": (reverse("group", args=[group]), f"examinees/?group={group}"),
        "examinees registered since, none": ("", "examinees/?since=2100-01-01T00:00Z"),
        "sittings": ("", "sittings/"),
        "scores": ("", "scores/"),
        "a group's scores": ("", f"scores/?group={group}"),
        "rating queue": ("", "rating-queue/"),
        "misfit": (reverse("misfit_queue"), "misfit/"),
        "reports to sign": (reverse("drafts"), "reports/to-sign/"),
        "signed reports": (reverse("signed_reports"), "reports/?state=signed"),
        "reports signed since, none": ("", "reports/?signed_since=2100-01-01T00:00Z"),
        "a case": (case, f"examinees/{sitting.examinee_id}/"),
        "a score with its subscales": (case, f"sittings/{sitting.pk}/result/"),
        "a draft report": (reverse("report", args=[report.pk]), f"reports/{report.pk}/"),
    }


def _changes() -> dict[str, tuple[str, dict[str, Any], int]]:
    sitting = Sitting.objects.get(examinee__external_id="stealth")
    case, draft = f"examinees/{sitting.examinee_id}/", sitting.reports.get()
    waiting = Sitting.objects.get(examinee__external_id="to-rate-child")
    withdrawal = {"purposes": ["screening"], "asked_by": "A parent"}
    return {
        "adding a guardian": (f"{case}guardians/", {"name": "An aunt"}, 201),
        "withdrawing consent": (f"{case}consents/withdraw/", withdrawal, 200),
        "taking the next case": ("rating-queue/next/", {}, 200),
        "rating": (f"sittings/{waiting.pk}/ratings/", {"overall": 5}, 201),
        "signing": (f"reports/{draft.pk}/sign/", {"seen": document_of(draft).digest}, 200),
        "voiding": (f"sittings/{sitting.pk}/void/", {"reason": "Another child took it"}, 204),
    }


def _ms(request: Callable[[], Any], status: int = 200) -> float:
    def checked() -> None:
        if (response := request()).status_code != status:
            raise CannotMeasure(f"{response.request['PATH_INFO']} answered {response.status_code}.")

    return 1000 * median(seconds_taken(checked) for _ in range(5))

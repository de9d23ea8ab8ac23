import json
import re
import stat

import pytest

from tests.installation.harness import FOUNDER, wait_until

pytestmark = pytest.mark.installation

MB = 10**6
FORM = "multipart/form-data; boundary=x"
GAZE = "/examinees/00000000-0000-0000-0000-000000000000/gaze/upload/"


def assert_refused(done, cause):
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert cause in done.stderr


def test_a_real_installation_has_one_member_no_password_and_a_private_folder(served):
    members = (
        "[[each.email, each.roles, each.has_usable_password()] for each in Member.objects.all()]"
    )
    assert served.run(members) == [[FOUNDER, ["administrator"], False]]
    assert served.run("organisation.is_demonstration") is False
    paths = [served.data, *served.data.rglob("*")]
    assert [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_server_listens_on_loopback_and_names_a_port_that_is_taken(served):
    port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)", served.url)[1]

    assert_refused(served.command("serve", "--port", port), f"Cannot listen on 127.0.0.1:{port}")


def test_the_demonstration_refuses_a_real_database(served):
    assert_refused(served.command("demo", "--port", "0"), "holds a real organisation")
    assert served.run("Member.objects.count()") == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Give --email"),
        (["--email", "not an address"], "valid email address"),
    ],
)
def test_a_wrong_setup_says_why_and_founds_nothing(served, options, cause):
    done = served.command("setup", "--organisation", "Vale School", "--name", "Vi", *options)

    assert_refused(done, cause)
    assert served.run("Organisation.objects.count()") == 1


def test_health_checks_answer_anyone_and_say_only_yes_or_no(served):
    alive = served.ask("/health/alive", Host="10.0.0.9")
    assert (alive.status, alive.text) == (200, '{"alive": true}')
    wait_until(lambda: served.readiness() == [], "readiness")
    parts = ["database", "files", "broker", "quick_worker", "heavy_worker"]
    assert json.loads(served.ask("/health/ready").text) == dict.fromkeys(parts, True)

    (served.data / "files").rename(served.data / "aside")
    (served.data / "files").touch()
    wait_until(lambda: served.readiness() == ["files"], "the files to be missed")
    (served.data / "files").unlink()
    assert '"ERROR"' not in served.log.read_text()  # a monitor asks again and again


def test_the_log_names_a_request_by_its_route_and_id_alone(served):
    served.fresh_log()
    known = served.ask("/link/sitting/SECRET/?q=Ottilie", Referer="http://localhost/Ottilie")
    served.ask("/Ottilie/")
    served.ask("/start/", "POST", Origin="http://ottilie.example")
    served.ask("/start/", Host="ottilie.example")

    log = served.fresh_log()
    lines = [json.loads(line) for line in log.splitlines()]
    requests = [line for line in lines if line["message"] == "request"]
    routes = [(line["route"], line["status"]) for line in requests]
    assert routes == [("sitting_link", 410), (None, 404), ("start", 403), (None, 400)]
    assert requests[0]["request"] == known.headers["X-Request-ID"]
    assert not re.search("secret|ottilie", log, re.IGNORECASE)


@pytest.fixture
def cookie_of(served):
    """A function that gives the founder this role, until the test ends, and signs her in."""
    yield lambda role: served.run(
        """
        from tests.visiting import Visitor
        organisation.members.update(roles=[role])
        "sessionid=" + Visitor(organisation.members.get()).cookies["sessionid"].value
        """,
        role=role,
    )
    served.run("organisation.members.update(roles=['administrator'], is_active=True)")


def test_a_large_body_is_refused_on_its_headers_unless_a_member_may_upload_it(served, cookie_of):
    def limit(path, size, kind=FORM, **headers):
        """No body follows, so a server that waited for one would never answer."""
        reply = served.ask(path, "POST", Content_Length=size, Content_Type=kind, **headers)
        assert reply.status == 413
        return re.search(r"limit of ([\d,]+) MB", reply.text)[1]

    assert limit(GAZE, 5 * MB + 1) == "5"
    assert limit(GAZE, 6 * MB, Cookie="sessionid=guessed123", Expect="100-continue") == "5"
    assert limit(GAZE, 6 * MB, Authorization="Bearer lexiscope_guessed") == "5"
    assert limit(GAZE, 300 * MB, Cookie=cookie_of("lead")) == "220"
    staff = cookie_of("staff")
    assert limit("/sit/answers/", 6 * MB, "application/json", Cookie=staff) == "5"
    assert limit("/groups/rosters/", 300 * MB, Cookie=staff) == "220"
    assert limit(GAZE, 2600 * MB, Cookie=staff) == "2,500"
    assert served.ask(GAZE, "POST", bytes(6 * MB), Content_Type=FORM, Cookie=staff).status == 404
    served.run("organisation.members.update(is_active=False)")
    assert limit(GAZE, 6 * MB, Cookie=staff) == "5"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_sender_who_does_not_wait_still_reads_the_refusal(served, chunked):
    body = iter([bytes(MB)] * 20) if chunked else bytes(20 * MB)

    reply = served.ask(GAZE, "POST", body, Content_Type=FORM)

    assert reply.status == 413
    assert "Sign in again" in reply.text

"""Each part is killed, or fails, in the middle of work, and the installation mends itself."""

import os
import signal
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.installation import arranging, own_servers
from tests.installation.answering import Answering
from tests.installation.harness import Installation, wait_until
from tests.installation.tables import PEOPLE
from tests.visiting import pages_of

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

on_real_servers = pytest.mark.parametrize("site", ["real"], indirect=True)
on_either = pytest.mark.parametrize("site", ["real", "embedded"], indirect=True)


@pytest.fixture(scope="module")
def sites(tmp_path_factory, gate, mail_server):
    """A function that gives the module's installation of either kind, which scores the battery."""
    made = {}

    def site_of(kind):
        if kind not in made:
            real = kind == "real"
            database = stack.enter_context(own_servers.PostgreSQL()) if real else None
            broker = stack.enter_context(own_servers.Redis()) if real else None
            site = Installation(
                tmp_path_factory.mktemp(kind),
                from_nothing=True,
                DATABASE_URL=database.url if real else "",
                REDIS_URL=broker.url if real else "",
                EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}",
                LEXISCOPE_JOB_LEASE="3",
                **gate.environment,
            )
            stack.enter_context(site)
            site.database, site.broker = database, broker
            site.set_up()
            site.start()
            arranging.gather_crowd(site, archive=PEOPLE)
            made[kind] = site
        return made[kind]

    with ExitStack() as stack:
        yield site_of


@pytest.fixture
def site(request, sites):
    if request.param == "real" and not own_servers.installed():
        pytest.skip("PostgreSQL and Redis are not installed.")
    return sites(request.param)


@contextmanager
def people_sitting(site, count):
    """Afterwards they all finish, every job ends unaided, and everything is accounted for."""
    with ExitStack() as stack:
        people = []
        for _ in range(count):
            people.append(Answering(site))
            stack.callback(people[-1].leave)
        yield people
        for person in people:
            person.finish()
    site.finish_jobs()
    for person in people:
        person.assert_everything_is_kept_once()
    wait_until(lambda: site.readiness() == [], "readiness")


@on_either
def test_the_web_process_is_killed_while_it_takes_a_last_answer(site, gate):
    with people_sitting(site, 3) as (last, *others):
        gate.close_before("sitting.finished")
        last.go_on()
        assert gate.held_process() == site.server.pid
        site.kill()
        gate.open()
        for person in (last, *others):
            person.be_turned_away()
        site.start()


@on_either
def test_a_worker_is_killed_while_it_saves_a_score(site, gate):
    with people_sitting(site, 1) as (person,):
        gate.close_before("scores.saved")
        person.go_on()
        os.kill(gate.held_process(), signal.SIGKILL)

    assert person.scoring_attempts() > 1


@on_real_servers
def test_redis_hangs_and_is_killed_with_one_job_running_and_others_to_send(site, gate):
    with people_sitting(site, 3) as (first, while_hung, while_dead):
        gate.close_before("scores.saved")
        first.finish()
        gate.held_process()
        site.broker.process.send_signal(signal.SIGSTOP)
        while_hung.finish()
        site.broker.kill()
        while_dead.finish()
        wait_until(lambda: site.readiness() == ["broker"], "the broker to be missed")
        assert while_dead.scoring_attempts() == 0
        gate.open()
        site.broker.start()

    assert while_hung.sitter.failures == while_dead.sitter.failures == 0
    assert "The broker is out of reach" in site.fresh_log()


@on_real_servers
def test_postgresql_crashes_under_answers_and_a_score(site, gate):
    with people_sitting(site, 3) as (first, *others):
        gate.close_before("scores.saved")
        first.finish()
        gate.held_process()
        site.database.kill()
        gate.open()
        for person in others:
            person.be_turned_away()
        wait_until(lambda: "database" in site.readiness(), "the database to be missed")
        assert site.ask("/health/alive").status == 200
        site.database.start()

    assert first.scoring_attempts() > 1
    assert "OperationalError" in site.fresh_log()


@on_either
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="This system cannot feign a full disk.")
def test_the_disk_fills_while_a_signed_report_is_written(site, gate):
    with people_sitting(site, 1) as (person,):
        pass
    gate.fill_the_disk()

    site.run("crowd.sign(pk)", pk=person.invitation)
    site.finish_jobs()

    assert "No space left on device" in site.fresh_log()
    pdfs = sorted(map(Path, site.run("crowd.pdfs(pk)", pk=person.invitation).values()))
    assert sorted(site.data.rglob("*.pdf")) == pdfs
    assert [bool(pages_of(pdf)) for pdf in pdfs] == [True, True]
    person.assert_everything_is_kept_once()


@on_real_servers
def test_a_worker_is_killed_between_sending_a_letter_and_noting_it(site, gate, mail_server):
    site.run("""
        from types import SimpleNamespace
        from recommendations.office.letters.sending import send_now
        from tests.recommendations.office.desk import Desk
        Desk(SimpleNamespace(organisation=organisation, adviser=crowd.member)).with_letter()
    """)
    inbox = mail_server.handler
    gate.close_before("Sent 0 of 1")
    site.run("send_now(by=crowd.member)")
    worker = gate.held_process()

    class Fatal(list):
        def append(self, message):
            if not self:
                os.kill(worker, signal.SIGKILL)
            super().append(message)

    inbox.messages = Fatal()
    gate.open()
    site.finish_jobs()

    first, again = inbox.to("bio@uni.example")
    assert first["Message-ID"] == again["Message-ID"]  # so a mailbox keeps one
    assert site.run("[[each.is_news, each.state] for each in Letter.objects.all()]") == [
        [False, "current"]
    ]
    assert site.run("Instructor.objects.get().mailings") == 1

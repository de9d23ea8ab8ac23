"""Invitations, delivered to a mail server on loopback."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.installation.harness import Installation
from tests.mail import link_in

pytestmark = [pytest.mark.installation, pytest.mark.thorough]


@pytest.fixture(scope="module")
def site(tmp_path_factory, mail_server, gate):
    settings = {"EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}", "LEXISCOPE_JOB_LEASE": "3"}
    with Installation(tmp_path_factory.mktemp("mail"), **settings, **gate.environment) as site:
        site.set_up()
        site.start()
        site.add_member("Kim Vale", "administrator")
        yield site


@pytest.fixture
def administrator(site, visit):
    return visit(site).sign_in("kim@clinic.example")


def test_an_invitation_keeps_the_name_and_its_link_works_once(
    site, administrator, mail_server, visit
):
    name, address = "Zoë O'Neil-Nuñez <b>x</b>", "zoe@clinic.example"

    steps.invite(administrator, name, address, "Diagnostician")
    administrator.sees(f"A link is on its way to {address}.")
    site.finish_jobs()

    (message,) = mail_server.handler.to(address)
    assert message.get_content_type() == "text/plain"
    assert f"Hello {name}," in message.get_content()
    zoe = visit(site)
    steps.choose_password(zoe, link_in(message))
    zoe.expect_console_error("410")
    assert zoe.page.goto(link_in(message)).status == 410
    zoe.check_accessibility()
    expect(zoe.sign_in(address).page.get_by_role("complementary")).to_contain_text(name)
    assert link_in(message).split("/")[-2] not in site.log.read_text()


def test_a_message_sent_twice_keeps_its_id_and_its_first_link(
    site, administrator, mail_server, gate, visit
):
    gate.close_before("done")
    steps.invite(administrator, "Ray Lind", "ray@clinic.example", "Clinic staff")

    os.kill(gate.held_process(), signal.SIGKILL)
    site.finish_jobs()

    first, repeat = mail_server.handler.to("ray@clinic.example")
    assert first["Message-ID"] == repeat["Message-ID"]
    # A mailbox drops the repeat, so the first link is the one that is followed.
    steps.choose_password(visit(site), link_in(first))


def test_a_refused_address_is_shown(site, administrator, mail_server):
    steps.invite(administrator, "No Body", "nobody@clinic.example", "Clinic staff")

    administrator.sees("The mail server refused this address.")
    assert mail_server.handler.to("nobody@clinic.example") == []
    site.run("Job.objects.filter(state='failed').delete()")

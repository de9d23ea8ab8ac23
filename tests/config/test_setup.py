"""What `setup` and `configure` ask and keep, with a mail server on loopback."""

import io
import json
import stat

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config import mail_server as mail
from config import questions, upgrading
from config.settings import env
from records.models import Organisation
from tests.installation.own_servers import free_port

pytestmark = pytest.mark.django_db

FOUNDING = ["--organisation", "Vale School", "--name", "Vi Moss", "--email", "vi@vale.example"]


@pytest.fixture
def run(settings, tmp_path, monkeypatch):
    """Runs a command with these lines as its input. Gives its output, and the settings kept."""
    settings.DATA_FOLDER, settings.PUBLIC_URL = tmp_path, ""
    monkeypatch.setattr(env, "ENVIRON", {})
    monkeypatch.setattr(upgrading, "bring_up_to_date", lambda: None)
    for name in ("LEXISCOPE_URL", "EMAIL_URL", "EMAIL_FROM"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, typed=(), terminal=False):
        keyboard, output = io.StringIO("".join(f"{line}\n" for line in typed)), io.StringIO()
        keyboard.isatty = lambda: terminal
        monkeypatch.setattr("sys.stdin", keyboard)
        call_command(*arguments, stdout=output, stderr=output)
        assert keyboard.read() == ""
        return output.getvalue(), json.loads((tmp_path / "settings.json").read_text())

    return run


@pytest.fixture
def server(mail_server):
    mail_server.handler.messages.clear()
    mail_server.address = f"127.0.0.1:{mail_server.port}"
    return mail_server


def test_at_a_terminal_it_asks_again_until_a_test_message_goes(run, server, tmp_path):
    founder = ["Vale School", "", "Vi Moss", "vi", "vi@vale.example"]
    place = ["Atlantis", "new york", "vale.example/screening", "Screen.Vale.example/"]
    dead = [f"127.0.0.1:{free_port()}", "", "office@vale.example", ""]
    live = [server.address, "", "Vale <office@vale.example>", ""]

    output, kept = run("setup", typed=founder + place + dead + live, terminal=True)

    assert kept == {
        "LEXISCOPE_URL": "https://screen.vale.example",
        "EMAIL_URL": f"smtp://{server.address}",
        "EMAIL_FROM": "Vale <office@vale.example>",
    }
    assert stat.S_IMODE((tmp_path / "settings.json").stat().st_mode) == 0o600
    assert Organisation.objects.get().time_zone == "America/New_York"
    assert [(each["To"], each["From"]) for each in server.handler.messages] == [
        ("vi@vale.example", "Vale <office@vale.example>")
    ]
    assert "Connection refused" in output
    assert "https://screen.vale.example/link/" in output


def test_without_a_terminal_nothing_optional_is_asked(run):
    output, kept = run("setup", *FOUNDING)

    assert kept == {}
    assert "http://127.0.0.1:8000/link/" in output


def test_a_test_message_that_is_refused_saves_and_founds_nothing(run, server, tmp_path):
    options = ["--mail-server", server.address, "--mail-from", "office@vale.example"]

    with pytest.raises(CommandError, match=r"No such user.*Nothing was saved"):
        run("setup", *FOUNDING, *options, "--test-to", "nobody@vale.example")

    assert not Organisation.objects.exists()
    assert list(tmp_path.iterdir()) == []


def test_configure_changes_one_setting_and_takes_any_password_from_the_input(run, settings):
    account = ["--mail-user", "a@b", "--mail-from", "a@vale.example", "--no-test-message"]
    _, kept = run("configure", "--mail-server", "mail.vale.example", *account, typed=["p:/@ #%é"])
    named = env.email_url_config(kept["EMAIL_URL"])
    assert (named["EMAIL_HOST_USER"], named["EMAIL_HOST_PASSWORD"]) == ("a@b", "p:/@ #%é")
    assert (named["EMAIL_PORT"], named["EMAIL_USE_TLS"]) == (587, True)

    settings.SENDS_EMAIL = True
    _, later = run("configure", "--url", "http://school-pc:8000", "--no-test-message")
    assert later == kept | {"LEXISCOPE_URL": "http://school-pc:8000"}
    assert "EMAIL_URL" not in run("configure", "--mail-server", "none")[1]


def test_an_option_that_the_environment_would_override_is_refused(run, monkeypatch):
    monkeypatch.setenv("LEXISCOPE_URL", "https://vale.example")

    with pytest.raises(CommandError, match="LEXISCOPE_URL is set in the environment"):
        run("configure", "--url", "https://other.example")


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        *((questions.public_address, each) for each in ("ftp://a.example", "a b", "a.example:x")),
        *((mail.as_url, each) for each in ("a.example:x", "http://a.example", "a b", ":25")),
    ],
)
def test_an_unusable_address_is_refused(read, typed):
    with pytest.raises(questions.Unusable):
        read(typed)


def test_a_database_from_a_newer_version_is_refused():
    MigrationRecorder(connection).record_applied("records", "0099_from_the_future")

    for command in ("migrate", "serve", "worker"):
        with pytest.raises(CommandError, match=r"newer version.*records.0099"):
            call_command(command)


def test_serving_other_computers_needs_a_public_address(run):
    with pytest.raises(CommandError, match="need a public address"):
        run("serve", "--host", "127.0.0.2")

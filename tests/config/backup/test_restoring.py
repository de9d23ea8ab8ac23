"""The two commands, on databases that commit."""

import errno
import io
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from config.backup import archive, in_use, ledger, making, rows, sealing
from records.consent.checks import allows
from records.models import AuditEntry, Consent, Examinee
from records.organisations.workplace import working_in
from records.rights.erasure import erase_examinee
from tests.clinic import Clinic
from tests.commands import run
from tests.config.backup.filling import fill
from tests.config.backup.sites import USUAL, connected, contents, site

pytestmark = pytest.mark.usefixtures("own_databases")


def with_scan(clinic, name):
    child = clinic.register(given_name=name)
    clinic.consent(child, {"research": True}, way="paper", scan=ContentFile(b"%PDF" * 99, "a.pdf"))
    return child


@pytest.fixture(scope="module")
def live(tmp_path_factory, django_db_blocker):
    """An installation and its backup. A test leaves what it did not add."""
    folder = tmp_path_factory.mktemp("backup")
    with django_db_blocker.unblock(), site(folder / "data", tables=True):
        clinic, file, key = Clinic("Hill Clinic"), folder / "backup", folder / "key"
        with working_in(clinic.organisation):
            with_scan(clinic, "Ottilie")
        run("backup", file, "--new-key", key)
        yield SimpleNamespace(clinic=clinic, file=file, key=key)


def refused(live, reason, *options, file=None, key=None):
    before = contents()
    with pytest.raises(CommandError, match=reason):
        run("restore", file or live.file, "--key", key or live.key, *options)
    assert contents() == before
    assert not in_use.unfinished_mark().exists()
    assert list(settings.FILE_UPLOAD_TEMP_DIR.iterdir()) == []


def rewritten(live, file, change):
    """A soundly encrypted backup with other contents."""
    keys = sealing.identities(live.key)
    with archive.reading(live.file, keys) as entries:
        held = {name: content.read() for name, content in entries}
    manifest = archive.verify(live.file, keys)[0]
    change(manifest, held)
    with file.open("wb") as out, archive.writing(out, sealing.recipients([]), manifest) as writer:
        for name, content in held.items():
            if name.startswith(archive.ROWS):
                writer.add_rows(name.split("/")[1], content)
    return file


def test_a_backup_is_verified_and_only_its_key_is_needed(live):
    assert "is whole" in run("backup", live.file, "--verify", live.key)
    assert live.key.stat().st_mode & 0o077 == 0
    private = live.key.read_text().split()[-1].encode()
    kept = [each for each in settings.DATA_FOLDER.rglob("*") if each.is_file()]
    assert [
        each for each in kept if "sqlite" not in each.name and private in each.read_bytes()
    ] == []
    with pytest.raises(CommandError, match="not a backup, so it is not replaced"):
        run("backup", live.key)


def test_no_key_is_made_where_there_is_nothing_to_back_up(tmp_path):
    with site(tmp_path / "data", "sqlite"), pytest.raises(CommandError, match="nothing to back up"):
        run("backup", tmp_path / "backup", "--new-key", tmp_path / "key")
    assert not (tmp_path / "key").exists()


def test_a_wrong_key_or_a_damaged_file_changes_nothing(live, tmp_path):
    whole, other = live.file.read_bytes(), tmp_path / "other"
    other.write_text(str(sealing.pyrage.x25519.Identity.generate()))
    refused(live, "key does not open", "--replace", key=other)
    refused(live, "not a key file", "--replace", key=live.file)
    refused(live, "not a Lexiscope backup", "--replace", file=live.key)
    flipped = whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]
    for damaged in (whole[:60], whole[: len(whole) // 2], whole[:-1], whole + b"x", flipped):
        other.write_bytes(damaged)
        refused(live, "cut short or altered", "--replace", file=other)


def test_a_stream_that_ends_between_two_chunks_is_noticed(live, tmp_path):
    file = tmp_path / "long"
    with file.open("wb") as out, sealing.sealed(out, sealing.recipients([])) as plain:
        plain.write(bytes(5 * 2**16))
    file.write_bytes(file.read_bytes()[: -(2**16 + 16)])
    with (
        pytest.raises(CommandError, match="cut short"),
        sealing.unsealed(file, sealing.identities(live.key)) as plain,
    ):
        plain.read(10)


def test_a_newer_backup_or_one_that_leaves_its_folder_is_refused(live, tmp_path):
    for reason, change in [
        ("newer version", lambda made, held: made.migrations.append(("records", "9999_later"))),
        ("newer version", lambda made, held: setattr(made, "format", archive.FORMAT + 1)),
        ("whole Lexiscope backup", lambda made, held: held.update({"rows/../a": b"[]\n"})),
    ]:
        refused(live, reason, "--replace", file=rewritten(live, tmp_path / "other", change))


def test_it_refuses_to_destroy_unasked_or_without_room_or_with_another_secret(live, monkeypatch):
    refused(live, "already holds data")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    refused(live, "too little disk", "--replace")
    monkeypatch.setitem(ledger.env.ENVIRON, "SECRET_KEY", "another")
    refused(live, "SECRET_KEY is set", "--replace")


def test_it_refuses_without_a_current_ledger(live, tmp_path, monkeypatch):
    whole = ledger.path().read_text()
    monkeypatch.setitem(ledger.env.ENVIRON, "LEXISCOPE_LEDGER", str(tmp_path / "ledger"))
    refused(live, "is missing", "--replace")
    ledger.path().write_text(whole[: whole.rindex("\n", 0, whole.index('"backup"')) + 1])
    refused(live, "older than this backup", "--replace")
    ledger.path().write_text(whole.replace("password", "passw0rd"))
    refused(live, "is damaged", "--replace")


def test_a_restore_and_any_other_process_keep_each_other_out(live):
    hold = "import fcntl, sys; fcntl.flock(f := open(sys.argv[1]), fcntl.LOCK_SH); print(); input()"
    command = [sys.executable, "-uc", hold, settings.DATA_FOLDER / "in-use.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        refused(live, "Lexiscope is running", "--replace")
        server.communicate(b"\n")
    in_use.unfinished_mark().touch()
    with connected(connection.settings_dict), pytest.raises(CommandError, match="cut short"):
        connection.ensure_connection()
    in_use.unfinished_mark().unlink()


@pytest.mark.parametrize("room", [0, 2**10, 2**17])
def test_a_full_disk_is_told_however_late_it_comes(live, room):
    class Disk(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with (
        pytest.raises(OSError, match="No space"),
        sealing.sealed(Disk(), sealing.recipients([])) as plain,
    ):
        plain.write(bytes(room or 2**20))


def test_a_failed_backup_leaves_the_former_one(live, monkeypatch):
    def fail(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = live.file.read_bytes(), set(live.file.parent.iterdir())
    monkeypatch.setattr(archive.Writer, "add_file", fail)
    with pytest.raises(CommandError, match="No space"):
        run("backup", live.file)
    assert (live.file.read_bytes(), set(live.file.parent.iterdir())) == before


@pytest.mark.parametrize(("module", "step"), [(rows, "parts_of"), (making, "_hold")])
def test_a_backup_is_of_one_moment_while_work_goes_on(live, tmp_path, monkeypatch, module, step):
    with working_in(live.clinic.organisation):
        others = Examinee.objects.count()
        child, usual = with_scan(live.clinic, "Tam"), getattr(module, step)

    def erase_meanwhile(*args):
        monkeypatch.setattr(module, step, usual)
        with connected(connection.settings_dict):
            erase_examinee(child)
        return usual(*args)

    monkeypatch.setattr(module, step, erase_meanwhile)
    run("backup", tmp_path / "backup")
    totals = archive.verify(tmp_path / "backup", sealing.identities(live.key))[1]
    people = others + (step == "parts_of")  # a file that went too soon made it start again
    assert (totals.rows["records_examinee"], totals.files) == (people, people)


def test_a_file_that_was_already_lost_is_reported(live, tmp_path):
    scan = next(settings.MEDIA_ROOT.rglob("*.pdf"))
    scan.rename(tmp_path / "scan")
    with pytest.raises(CommandError, match=f"can be restored, but.*{scan.name}"):
        run("backup", tmp_path / "backup")
    (tmp_path / "scan").rename(scan)


def test_a_restore_in_place_brings_back_nobody_who_was_erased(live, tmp_path):
    clinic, file = live.clinic, tmp_path / "backup"
    with working_in(clinic.organisation):
        gone, kept = with_scan(clinic, "Tam"), with_scan(clinic, "Una")
        run("backup", file)
        erase_examinee(gone)
        clinic.withdraw(kept, "research")
        later = with_scan(clinic, "Later")
    assert f"Case {gone.reference}: erased" in run("restore", file, "--key", live.key, "--replace")
    with working_in(clinic.organisation):
        assert [*Examinee.objects.filter(pk__in=[gone.pk, kept.pk, later.pk])] == [kept]
        assert (allows(kept, "screening"), allows(kept, "research")) == (True, False)
        scans = set(Consent.objects.exclude(scan="").values_list("scan", flat=True))
        assert contents()["files"].keys() == scans
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            AuditEntry.objects.update(action="")


@pytest.mark.thorough
def test_a_failure_late_in_a_restore_changes_nothing(live):
    with working_in(live.clinic.organisation):
        live.clinic.withdraw(with_scan(live.clinic, "Vera"), "research")
    refused(live, "work went on after this backup", "--replace", "--moving")


@pytest.mark.thorough
def test_an_older_versions_backup_is_migrated(tmp_path):
    """A library's real migrations, which add columns, stand for a later version's."""
    file, key = tmp_path / "backup", tmp_path / "key"
    with site(tmp_path / "old", tables=True):
        run("migrate", "socialaccount", "0003")
        connection.cursor().execute(
            "INSERT INTO socialaccount_socialapp (provider, name, client_id, secret, key) "
            "VALUES ('openid_connect', 'School', 'a', 'b', '')"
        )
        run("backup", file, "--new-key", key)
    with site(tmp_path / "new"):
        run("restore", file, "--key", key, "--without-ledger")
        (provider,) = contents()["socialaccount.SocialApp"].values()
        assert (provider["name"], provider["settings"]) == ("School", {})


@pytest.mark.thorough
def test_every_row_and_file_survives_there_and_back(tmp_path, monkeypatch):
    """From PostgreSQL to SQLite and back, when the tests have a PostgreSQL server."""
    file, key = tmp_path / "backup", tmp_path / "key"
    monkeypatch.setitem(ledger.env.ENVIRON, "LEXISCOPE_LEDGER", str(tmp_path / "ledger"))
    with site(tmp_path / "first", tables=True):
        fill()
        awkward = {
            "created_at": datetime(2026, 3, 1, 0, 0, 0, 1, UTC),
            "schooling_years": 0.1 + 0.2,
        }
        Examinee._base_manager.update(**awkward)
        Examinee._base_manager.filter(given_name="Ines").update(schooling_years=float("inf"))
        run("backup", file, "--new-key", key)
        before, secret = contents(), settings.SECRET_KEY
    filled = {label.partition(".")[0] for label, held in before.items() if held}
    assert filled >= {"records", "screening", "psychometrics", "eyetracking", "recommendations"}
    assert before["reports.Edition"]
    assert any("/edition/" in name for name in before["files"])
    for number, vendor in enumerate(dict.fromkeys(["sqlite", USUAL])):
        with site(tmp_path / str(number), vendor) as folder:
            run("restore", file, "--key", key, "--moving")
            after = contents()
            last = after["records.AuditEntry"].pop(max(before["records.AuditEntry"]) + 1)
            assert last["action"] == "organisation.restored"
            for label in before:
                assert after[label] == before[label], label
            assert (folder / "secret-key").read_text() == secret
            run("backup", file)
            before = contents()

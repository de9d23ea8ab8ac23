"""A backup made by an earlier version. If this fails, mend the migrations, and never the file."""

import hashlib
import tarfile
from collections import Counter

import pytest
from django.apps import apps
from django.conf import settings

from config.backup import archive, sealing
from records.members.second_factor.factors import unused_codes
from records.models import Examinee, Member, Organisation
from records.organisations.workplace import working_in
from reports.models import Edition
from screening.models import TestVersion as Version
from screening.versions.publishing import package_of
from tests.commands import run
from tests.config.backup.saving import DATABASE, SECRET_KEY
from tests.config.backup.sites import contents, site
from tests.visiting import Visitor, pages_of


def saved():
    """Each table's number of rows, and each file's digest."""
    rows, files = Counter(), {}
    with tarfile.open(DATABASE) as tar:
        for entry in tar:
            content = tar.extractfile(entry).read()
            if entry.name.startswith(archive.ROWS):
                rows[entry.name.split("/")[1]] += content.count(b"\n")
            elif entry.name.startswith(archive.FILES):
                files[entry.name.removeprefix(archive.FILES)] = hashlib.sha256(content).hexdigest()
    return rows, files


@pytest.mark.thorough
def test_the_saved_database_opens_whole(own_databases, tmp_path):
    file, key = tmp_path / "backup", tmp_path / "key"
    rows, files = saved()
    rows["records_auditentry"] += 1  # the restore's own
    with site(tmp_path / "data"):
        sealing.make_key(key)
        with file.open("wb") as out, sealing.sealed(out, sealing.recipients([])) as plain:
            plain.write(DATABASE.read_bytes())
        run("restore", file, "--key", key, "--moving", "--without-ledger")
        assert settings.SECRET_KEY == SECRET_KEY

        held = contents()
        assert held.pop("files") == files
        tables = {each._meta.label: each._meta.db_table for each in apps.get_models(True)}
        assert Counter({tables[label]: len(found) for label, found in held.items()}) >= rows

        with working_in(Organisation.objects.get()):
            staff = Member.objects.get(email="member1@hill.example")
            assert len(unused_codes(staff)) == 10  # they are encrypted under the secret key
            for test in Version.objects.exclude(content_file=""):
                assert list(package_of(test.pk).content.columns()) == test.items
            visitor = Visitor(staff)
            for examinee in Examinee.objects.filter(office_only=False, unnamed=False):
                assert examinee.given_name in visitor.read("case", examinee)
            signed = Edition.objects.filter(report__state="signed", audience="professional")
            edition = signed.exclude(pdf="").earliest("created_at")
            assert edition.report.examinee.name in visitor.read("report", edition.report)
            pdf = visitor.download("report_pdf", edition.report)
            assert hashlib.sha256(pdf).hexdigest() == files[edition.pdf.name]
            assert edition.report.examinee.name in pages_of(pdf)[0]

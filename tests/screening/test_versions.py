"""Reviewing a test's items, and loading an organisation's own version."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from screening.models import TestVersion
from screening.versions import services
from screening.versions.publishing import built_in_test, package_of, playable_tests
from tests.visiting import Visitor, text_of, url

pytestmark = pytest.mark.django_db


@pytest.fixture
def battery(clinic):
    return built_in_test(clinic.organisation, "battery", "en")


def load_edited(clinic, battery, edit):
    """Download the test's folder, pass each file through `edit`, and upload the result."""
    lead, packed = Visitor(clinic.lead), io.BytesIO()
    download = b"".join(lead.get(url("test_download", battery)).streaming_content)
    with zipfile.ZipFile(io.BytesIO(download)) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            if (data := edit(name, source.read(name))) is not None:
                target.writestr(f"ours/{name}", data)
    upload = SimpleUploadedFile("ours.zip", packed.getvalue())
    return text_of(lead.post(url("test_upload"), {"file": upload}, follow=True))


def renumbered(name, data):
    return (
        re.sub(rb'(?m)^version = ".*"', b'version = "ours"', data) if name == "test.toml" else data
    )


def test_every_item_can_be_seen_and_every_clip_heard(clinic, battery):
    reviewer, package = Visitor(clinic.diagnostician), package_of(battery.pk)
    pages = "".join(
        reviewer.get(url("test_section", battery, section.name)).content.decode()
        for section in package.content.sections
    )
    assert all(f'id="{name}"' in pages for name in battery.items)
    linked = set(re.findall(r"/media/(\w+\.mp3)", pages))
    spoken = [item for item in package.content.columns().values() if item.speech()]
    assert linked >= {name for item in spoken for name in item.shown()["audio"]} != set()
    clip = min(linked)
    assert reviewer.get(url("test_media", battery, clip)).content == package.media[clip]


def test_a_flagged_item_is_not_approved_until_the_flag_is_cleared(clinic, battery):
    services.approve_items(battery, seen=len(battery.items), by=clinic.diagnostician)
    flag = services.flag_item(battery, "words.01", note="Regional", by=clinic.diagnostician)
    assert set(battery.items) - battery.approved_items() == {"words.01"}
    services.clear_flag(flag, by=clinic.diagnostician)
    assert set(battery.items) == battery.approved_items()


def test_an_own_version_is_a_separate_test_and_is_offered_first(clinic, battery):
    assert "Your version is published" in load_edited(clinic, battery, renumbered)
    ours, *_, built_in = playable_tests(clinic.organisation)
    assert (ours.name, built_in) == ("Lexiscope battery, version ours", battery)
    assert package_of(ours.pk).media == package_of(battery.pk).media


def test_a_published_version_cannot_be_replaced(clinic, battery):
    assert "never changes" in load_edited(clinic, battery, lambda name, data: data)
    assert TestVersion.objects.filter(kind="battery").count() == 1


def test_a_version_without_its_recordings_is_refused(clinic, battery):
    def silent(name, data):
        return None if name.endswith(".mp3") else renumbered(name, data)

    assert "the recording is missing" in load_edited(clinic, battery, silent)
    assert TestVersion.objects.filter(kind="battery").count() == 1


def test_an_import_cannot_add_items_to_a_published_test(clinic, battery):
    sample = clinic.upload("person,age,words.01,words.extra\na,9,1,0\n", test_name=battery.name)
    assert 'has no item called "words.extra"' in sample.faults[0]


def test_an_organisation_can_load_its_own_game(clinic):
    game = built_in_test(clinic.organisation, "game", "es")
    assert "Your version is published" in load_edited(clinic, game, renumbered)
    assert TestVersion.objects.get(name__endswith="ours").kind == "game"

"""Tests that are taken in the browser. Each version keeps its own copy of its content."""

import io
import tempfile
import zipfile
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import IO
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import transaction

from records.audit import log as audit
from records.errors import Refused
from records.languages import language_code
from records.members.roles import require
from records.models import Member, Organisation
from screening.content import Content, ContentError, built_in_folders, faults, load, unpack
from screening.models import TestVersion
from screening.versions.services import find_test

FAULTS_SHOWN = 5


@dataclass(frozen=True)
class Package:
    """A published test: its content, and its recordings and pictures by their public names."""

    content: Content
    media: dict[str, bytes]


@lru_cache(maxsize=8)
def package_of(test_id: UUID) -> Package:
    test = TestVersion.objects.get(pk=test_id)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(Path(test.content_file.path), folder)
        content = load(folder)
        media = {public: (folder / file).read_bytes() for public, file in content.media().items()}
    return Package(content, media)


def playable_tests(organisation: Organisation) -> list[TestVersion]:
    """The tests that can be given, newest first. A built-in one is published on first use."""
    for folder, content in _built_in():
        _published(organisation, folder, content)
    return list(TestVersion.objects.exclude(content_file="").order_by("-created_at"))


def built_in_test(organisation: Organisation, kind: str, language: str) -> TestVersion | None:
    for folder, content in _built_in():
        if (content.test, content.language) == (kind, language):
            return _published(organisation, folder, content)
    return None


def reserve_built_in(organisation: Organisation, name: str) -> None:
    """Publish the built-in test of this name, if there is one, before an import can take it."""
    if any(_name(content).casefold() == name.casefold() for _, content in _built_in()):
        playable_tests(organisation)


def upload_version(archive: IO[bytes], *, by: Member) -> TestVersion:
    """Publish an organisation's own version from a ZIP of its folder."""
    require(by, "items.load")
    playable_tests(by.organisation)  # so that no upload can take a built-in test's name
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            unpack(archive, folder)
            content = load(folder)
        except ContentError as error:
            raise Refused(str(error), field="file") from None
        if found := faults(content, folder):
            lines, more = found[:FAULTS_SHOWN], len(found) - FAULTS_SHOWN
            if more > 0:
                lines.append(f"And {more:,} more.")
            raise Refused("\n\n".join(lines), field="file")
        taken = find_test(_name(content), language_code(content.language))
        if taken and (taken.playable or _conflicts(taken, content)):
            raise Refused(
                f"There is already a test called {taken}, and a published version never changes. "
                "Give yours another title or version in test.toml.",
                field="file",
            )
        return _publish(by.organisation, folder, content, by=by)


@cache
def _built_in() -> list[tuple[Path, Content]]:
    return [(folder, load(folder)) for folder in built_in_folders()]


def _published(organisation: Organisation, folder: Path, content: Content) -> TestVersion:
    test = find_test(_name(content), language_code(content.language))
    if test is None or not (test.playable or _conflicts(test, content)):
        return _publish(organisation, folder, content)
    return test


def _name(content: Content) -> str:
    return f"{content.title[:88]}, version {content.version}"


def _conflicts(imported: TestVersion, content: Content) -> bool:
    """A test that a model file brought in by name can be given content only if its items fit."""
    return imported.kind != content.test or not set(imported.items) <= content.columns().keys()


def _publish(
    organisation: Organisation, folder: Path, content: Content, *, by: Member | None = None
) -> TestVersion:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        tables = ["test.toml", *(f"{section.name}.toml" for section in content.sections)]
        for file in [*tables, *content.media().values()]:
            archive.writestr(file, (folder / file).read_bytes())
    name, language = _name(content), language_code(content.language)
    with transaction.atomic():
        Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
        test = find_test(name, language) or TestVersion(
            organisation=organisation, name=name, language=language
        )
        if not test.playable:
            test.kind, test.items = content.test, list(content.columns())
            test.content_file.save("content.zip", ContentFile(packed.getvalue()))
            audit.record(by, "test.published", test)
    return test

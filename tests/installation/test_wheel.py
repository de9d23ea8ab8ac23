"""The product, built from a git URL and installed far from the checkout, does its main job."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from benchmarks.timings.sitter import Sitter
from tests.installation import arranging
from tests.installation.harness import PATIENCE, ROOT, Installation, bare_environment
from tests.installation.tables import PEOPLE
from tests.visiting import pages_of

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--no-deps", "--no-index", "--quiet"]


def run(*command):
    done = subprocess.run(
        command, env=bare_environment(), capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The wheel, and the files of a repository that holds the checkout as it is now."""
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "init", folder / "origin")
    git = ["git", f"--git-dir={folder}/origin/.git", f"--work-tree={ROOT}", "-C", ROOT]
    (folder / "origin/.git/info/exclude").write_text(".venv")
    run(*git, "add", "--all")
    run(*git, "-c", "user.name=Test", "-c", "user.email=t@test.example", "commit", "-m", "Test")
    url = f"git+{(folder / 'origin').as_uri()}"
    run(*PIP, "wheel", *OFFLINE, "--no-build-isolation", "--wheel-dir", folder, url)
    return next(folder.glob("*.whl")), run(*git, "ls-files", "-z").split("\0")


def test_the_wheel_holds_every_file_of_the_product_and_no_other(built):
    wheel, files = built
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    apps = tuple(f"{each.parent.name}/" for each in ROOT.glob("*/apps.py"))

    wanted = {name for name in files if name.startswith((*apps, "config/"))}
    assert packed == wanted | {f"config/{name}" for name in files if name.startswith("templates/")}


def test_an_installed_wheel_takes_a_sitting_through_to_a_signed_report(built, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    run(*PIP, "--python", home / "bin/python", "install", *OFFLINE, "--no-compile", built[0])
    # It borrows the libraries, but not the checkout: a folder named here has its own .pth ignored.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (tmp_path / "config").mkdir()  # as an operator's folder may well have
    (tmp_path / "config/__init__.py").touch()
    with Installation(tmp_path) as site:
        site.program, site.cwd = [home / "bin/lexiscope"], tmp_path
        site.set_up()
        site.start()
        publishing = site.command("shell", "--no-imports", "-c", PUBLISH)
        assert Path(publishing.stdout.strip()).is_relative_to(packages), publishing.stderr
        arranging.gather_crowd(site, archive=PEOPLE)
        [(invitation, code, answers)] = site.run("crowd.invite(1)")

        sitter = Sitter(site.url)
        sitter.enter(code)
        sitter.send(answers)
        sitter.connection.close()
        site.finish_jobs()
        site.run("crowd.sign(pk)", pk=invitation)
        site.finish_jobs()

        assert {Path(each).suffix for each in sitter.cached} >= {".css", ".js"}
        assert site.run("crowd.results(pk)", pk=invitation) == [1, 1]
        pdfs = site.run("crowd.pdfs(pk)", pk=invitation)
        assert "dyslexia" in pages_of(pdfs["professional"])[0]
        assert "dislexia" in pages_of(pdfs["family"])[0]
        assert "código" in site.ask("/start/?lang=es").text.lower()
        site.check_log()


# The recordings that the sitter is sent must be the wheel's own.
PUBLISH = """
from records.models import Organisation
from records.organisations.workplace import working_in
from screening.versions import publishing
with working_in(organisation := Organisation.objects.get()):
    publishing.playable_tests(organisation)
print(publishing.__file__)
"""

import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from screening.management.commands.check_content import Command
from tests.screening.content.miniature import write_miniature


def test_faults_are_printed_before_the_command_fails(tmp_path: Path) -> None:
    write_miniature(tmp_path / "a")
    (write_miniature(tmp_path / "b") / "audio/go.mp3").unlink()
    with pytest.raises(CommandError, match=r"^1 fault: audio/go\.mp3"):
        call_command(Command(), str(tmp_path), stdout=(out := io.StringIO()))
    results = json.loads(out.getvalue())
    assert [(test["items"], len(test["faults"])) for test in results] == [(3, 0), (3, 1)]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "no such folder"), ("", "test.toml: the file is missing")]
)
def test_an_unreadable_folder_prints_nothing(tmp_path: Path, name: str, cause: str) -> None:
    with pytest.raises(CommandError, match=cause):
        call_command(Command(), str(tmp_path / name), stdout=(out := io.StringIO()))
    assert out.getvalue() == ""

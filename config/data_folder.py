"""The private folder that holds the database, the files, the secrets and what `setup` was told."""

import contextlib
import json
import os
import secrets
from collections.abc import Callable
from pathlib import Path

from config.placing import written_whole
from records.storage import flush

SETTINGS = "settings.json"


def prepare(path: str | Path) -> Path:
    """Create the folder if need be, readable by its owner alone."""
    folder = Path(path).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def kept_secret(file: Path, *, size: int = 48) -> str:
    """The random secret in `file`, made on first use."""
    if not file.exists():
        # Linking a finished file means that processes which start together agree on one secret.
        with contextlib.suppress(FileExistsError):
            _keep(file, secrets.token_urlsafe(size), os.link)
    return file.read_text().strip()


def kept_settings(folder: Path) -> dict[str, str]:
    """Values for variables that the environment does not set."""
    try:
        kept = json.loads((folder / SETTINGS).read_text("utf-8-sig"))
        return {name: str(value) for name, value in kept.items() if value not in ("", None)}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError) as error:
        raise SystemExit(f"{folder / SETTINGS} is not a JSON object: {error}") from None


def keep_settings(folder: Path, changes: dict[str, str]) -> None:
    kept = {name: value for name, value in (kept_settings(folder) | changes).items() if value}
    _keep(folder / SETTINGS, json.dumps(kept, indent=2) + "\n", os.replace)


def _keep(file: Path, text: str, place: Callable[[str, Path], None]) -> None:
    with written_whole(file, place) as draft:
        draft.write(text.encode())
    flush(file.parent)

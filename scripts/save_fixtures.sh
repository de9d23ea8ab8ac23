#!/bin/sh
# Make tests/config/backup/saved again from simulated people: `models`, `database`, or by default both.
# Every later version must open these files, so never replace those of a released version.
cd "$(dirname "$0")/.." || exit
DJANGO_SETTINGS_MODULE=tests.settings exec .venv/bin/python -m tests.config.backup.saving "$@"

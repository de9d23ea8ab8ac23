"""A command of `manage.py`, run in this process."""

import io

from django.core.management import call_command


def run(*arguments):
    """What it printed."""
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue()

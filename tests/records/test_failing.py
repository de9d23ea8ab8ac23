import errno

import pytest
from django.core.management import CommandError

from records.management.failing import plain_errors


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (OSError(errno.ENOENT, "No such file", "a.csv"), "a.csv: No such file."),
        (OSError(errno.ENOSPC, "No space left on device"), "No space left on device."),
        (OSError("The disk is gone"), "The disk is gone."),
    ],
)
def test_a_command_gives_the_cause_with_or_without_a_file_to_name(error, said):
    with pytest.raises(CommandError) as raised, plain_errors():
        raise error
    assert str(raised.value) == said

"""A new recording's trials, with start and end marks from the file's own messages."""

from eyetracking.engine.gaze import Gaze
from eyetracking.engine.marks import messages_by_trial, start_and_end
from eyetracking.models import RecordedTrial, Recording
from records.errors import Refused

MOST_MESSAGES = 30


def rows_for(recording: Recording, gaze: Gaze) -> list[RecordedTrial]:
    if len(gaze.trials) > Recording.MOST_TRIALS:
        count = len(gaze.trials)
        raise Refused(f"It has {count:,} trials, and the limit is {Recording.MOST_TRIALS}.")
    rows = []
    for number, (trial, found) in enumerate(zip(gaze.trials, messages_by_trial(gaze), strict=True)):
        messages = [(at - float(trial.seconds[0]), text) for at, text in found]
        start, end = start_and_end(messages)
        row = RecordedTrial(
            organisation_id=recording.organisation_id,
            recording=recording,
            number=number,
            name=_storable(trial.name),
            start=start,
            end=end,
            messages=[(at, _storable(text)) for at, text in messages[:MOST_MESSAGES]],
        )
        rows.append(row)
    return rows


def _storable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:200])

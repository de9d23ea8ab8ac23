"""A live recording, and the sending of its batches."""

import json
import math

from eyetracking.live import services
from tests.eyetracking.recorded import LAYOUT, a_setup, reader
from tests.visiting import Visitor, run_jobs, url


def batch_of(trial, first, last, number, **changes):
    x, y = (
        [None if math.isnan(value) else value for value in axis[first:last].tolist()]
        for axis in (trial.x, trial.y)
    )
    source = {"format": "Table", "units": "pixels"}
    seconds = trial.seconds[first:last].tolist()
    return {"number": number, "source": source, "seconds": seconds, "x": x, "y": y} | changes


class Live:
    def __init__(self, clinic, format="Table"):
        self.staff = clinic.staff
        setup = a_setup(clinic, format=format, layout=LAYOUT)
        self.recording = services.start(reader(clinic), setup, by=self.staff)
        self.token = services.bridge_command(self.recording, by=self.staff).split()[-1]
        self.sender = Visitor(enforce_csrf_checks=True)

    def send(self, batch):
        body = batch if isinstance(batch, bytes) else json.dumps(batch)
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.sender.post(url("gaze_samples"), body, "application/json", headers=headers)

    def finish(self):
        services.finish(self.recording, by=self.staff)
        run_jobs()
        self.recording.refresh_from_db()
        return self.recording

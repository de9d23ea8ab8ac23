import numpy as np

from eyetracking.engine.gaze import Gaze, Trial
from tests.eyetracking.recorded import recorded


def test_a_stored_recording_gives_back_its_samples(clinic):
    seconds = np.arange(600) / 60
    recording = recorded(clinic, Gaze("table", (Trial(seconds, seconds * 2, seconds * 3),)))
    assert np.array_equal(recording.gaze().trials[0].y, seconds * 3)
    recording.trials.update(start=1, end=2)
    assert len(recording.sitting.recording.reading().trials[0].x) == 61

"""Which reader a file needs."""

from pathlib import Path

from eyetracking.engine.formats import (
    eyelink,
    gazepoint,
    jspsych,
    plain,
    pupil_cloud,
    pupil_core,
    smi,
    tobii,
)
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.sheet import find_sheet
from eyetracking.engine.formats.source import open_source
from eyetracking.engine.gaze import Gaze

_TABLES = (jspsych, tobii, smi, gazepoint, pupil_core, pupil_cloud)


def read(path: Path, stated: Columns) -> Gaze:
    source = open_source(path)
    if jspsych.is_json(source):
        return jspsych.read_json(source, stated)
    if eyelink.recognises(source):
        return eyelink.read(source, stated)
    sheet = find_sheet(source)
    fitting = (reader for reader in _TABLES if reader.recognises(sheet) and not stated.names_any)
    gaze: Gaze = next(fitting, plain).read(sheet, stated)
    return gaze

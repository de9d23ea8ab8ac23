import openpyxl
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from eyetracking.engine.formats import GazeError, SeveralPeople, read_gaze

HEADER = [
    "Recording timestamp [ms]",
    "Sensor",
    "Participant name",
    "Recording name",
    "Recording resolution height [px]",
    "Recording resolution width [px]",
    "Eyetracker timestamp [μs]",
    "Event",
    "Gaze point X [MCS norm]",
    "Gaze point Y [MCS norm]",
    "Gaze point X [DACS px]",
    "Gaze point Y [DACS px]",
    "Presented Stimulus name",
]


def recording(person="Ana"):
    def row(ms, sensor, x="", stimulus="", event=""):
        own = 5_000_000 + ms * 1000 + 250 if sensor == "Eye Tracker" else ""
        about = [person, f"{person} 1", 1080, 1920]
        return [ms, sensor, *about, own, event, "0,5", "0,5", x, x and 300, stimulus]

    return [
        row(0, "Eye Tracker", 100),
        row(4, "Mouse"),
        row(10, "Eye Tracker"),
        row(15, "", event=f"{person} begins"),
        row(20, "Eye Tracker", "120,5", '24" page'),
        row(30, "Eye Tracker", 130, '24" page'),
    ]


def check(gaze):
    before, page = gaze.trials
    assert (gaze.format, gaze.units, gaze.screen) == ("Tobii Pro Lab", "pixels", (1920, 1080))
    assert_allclose([before.x, page.x], [[100, nan], [120.5, 130]])
    assert_allclose(page.seconds, [5.02025, 5.03025])
    assert_allclose([gaze.rate_hz, gaze.seconds, gaze.lost_share], [100, 0.03, 0.25])
    assert (page.name, gaze.marks) == ('24" page', ((page.seconds[0], "Ana begins"),))


def test_only_the_trackers_rows_are_samples_and_stimuli_are_trials(read):
    check(read(HEADER, *recording(), separator="\t", encoding="utf-8-sig", newline="\r\n"))


def test_a_workbook_gives_the_same(tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER, *recording()):
        book.active.append(row)
    book.save(tmp_path / "export.xlsx")
    check(read_gaze(tmp_path / "export.xlsx"))


def test_one_of_several_people_must_be_chosen(read):
    rows = [HEADER, *recording("Ben"), *recording()]
    with pytest.raises(SeveralPeople) as raised:
        read(*rows, separator="\t")
    assert raised.value.people == ("Ben", "Ana")
    check(read(*rows, separator="\t", person="Ana"))
    with pytest.raises(GazeError, match='no person "Cy"'):
        read(*rows, separator="\t", person="Cy")


@pytest.mark.parametrize("step", [20, 20_000])
def test_glasses_without_units_or_a_sensor_column(read, step):
    gaze = read(
        "Recording timestamp,Gaze point X,Gaze point Y,Gyro X,Event",
        [0, 10, 10, "", ""],
        [step // 2, "", "", 0.3, ""],
        [step, "", "", "", ""],
        [step, "", "", "", "SyncPortOutHigh"],
        [2 * step, 10, 10, "", ""],
    )
    assert_allclose([gaze.samples, gaze.rate_hz, gaze.lost_share], [3, 50, 1 / 3])
    assert gaze.units == "unknown"


@pytest.mark.parametrize(("good", "bad"), [("Valid", "Invalid"), (0, 4)])
def test_separate_eyes_are_averaged_where_valid(read, good, bad):
    points = [f"GazePoint{side}{axis} (ADCSpx)" for side in ("Left", "Right") for axis in "XY"]
    gaze = read(
        ["RecordingTimestamp", *points, "ValidityLeft", "ValidityRight", "GazeEventType"],
        [0, 10, 1, 20, 1, good, good, "Fixation"],
        [5, "", "", "", "", "", "", "Fixation"],
        [8, -1, -1, 20, 1, bad, good, "Fixation"],
        [16, -1, -1, -1, -1, bad, bad, "Unclassified"],
    )
    assert gaze.format == "Tobii Studio"
    assert_allclose(gaze.trials[0].x, [15, 20, nan])


def test_an_old_studio_export_below_its_properties(read):
    gaze = read(
        "Data properties:",
        "Recording resolution:\t1280 x 1024",
        "Timestamp\tGazePointXLeft\tValidityLeft\tValidityRight\tGazePointX\tGazePointY\tEvent",
        [0, 5, 0, 0, 6, 7, ""],
        [17, -1280, 4, 4, 0, 0, ""],
        separator="\t",
    )
    assert_allclose(gaze.trials[0].x, [6, nan])


def test_fixations_alone_are_refused(read):
    with pytest.raises(GazeError, match="only events"):
        read("Recording timestamp,Eye movement type,Fixation point X", "0,Fixation,5")

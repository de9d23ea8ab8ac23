import csv
import json

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from eyetracking.engine.formats import GazeError, SeveralPeople, read_gaze


def test_iview_uses_the_point_of_regard_of_the_valid_eyes(read):
    points = [f"{eye} POR {axis} [px]" for eye in "LR" for axis in "XY"]
    gaze = read(
        "## [iView]",
        "## Calibration Area:\t1680\t1050",
        *(f"## Calibration Point {n}:\tPosition(84;52)" for n in range(60)),
        ["Time", "Type", "Trial", "L Raw X [px]", *points, "L Validity", "R Validity", "Aux1"],
        [1_000_000, "MSG", 1, "# Message: page.bmp"],
        [1_000_000, "SMP", 1, 77, 10, 20, 900, 900, 1, 0],
        [1_004_000, "SMP", 1, 77, "0.00", "0.00", "0.00", "0.00", 1, 0],
        [1_008_000, "SMP", 1, 77, 12, 20, 900, 900, 1, 0],
        separator="\t",
    )
    assert_allclose(gaze.trials[0].x, [10, nan, 12])
    assert gaze.rate_hz == pytest.approx(250)
    assert (gaze.format, gaze.screen, gaze.marks) == ("SMI", (1680, 1050), ((1.0, "page.bmp"),))


def test_begaze_raw_data_is_in_milliseconds(read):
    points = [f"Point of Regard Right {axis} [px]" for axis in "XY"]
    gaze = read(
        ["RecordingTime [ms]", "Trial", "Stimulus", "Participant", "Category Group", *points],
        [500.0, "Trial001", "a.png", "P1", "Information", "-", "-"],
        [500.0, "Trial001", "a.png", "P1", "Eye", 5.5, 6.5],
        [520.0, "Trial001", "a.png", "P1", "Eye", "-", "-"],
    )
    assert_allclose([gaze.samples, gaze.rate_hz, gaze.lost_share], [2, 50, 0.5])
    assert gaze.trials[0].name == "a.png"


GAZEPOINT = (
    "MEDIA_ID,MEDIA_NAME,TIME(2024/01/31 09:30:00.000),TIMETICK(f=10000000),"
    "FPOGX,FPOGY,FPOGID,FPOGV,BPOGX,BPOGY,BPOGV,USER,"
)


def test_gazepoint_is_lost_by_the_best_points_flag(read):
    gaze = read(
        GAZEPOINT,
        "0,one,0.00,1,0.9,0.9,1,0,0.1,0.2,1,,",
        "0,one,0.02,2,0.9,0.9,1,1,0.3,0.4,0,go,",
        "1,two,0.00,3,0.9,0.9,1,1,1.5,0.6,1,go,",
        "1,two,0.02,4,0.9,0.9,1,1,0.7,0.8,1,go,",
    )
    assert_allclose([trial.x for trial in gaze.trials], [[0.1, nan], [1.5, 0.7]])
    assert (gaze.units, gaze.marks, gaze.trials[1].name) == ("screen", ((0.02, "go"),), "two")


def test_gazepoints_filtered_points_are_a_last_resort(read):
    gaze = read("TIME,FPOGX,FPOGY,FPOGV,", "0.00,0.1,0.2,1,", "0.02,0.3,0.4,0,", "0.04,0,0,0,")
    assert_allclose(gaze.trials[0].x, [0.1, 0.3, nan])
    assert "smoothed" in gaze.notes[0]


def test_gazepoints_time_may_be_headed_with_its_unit(read):
    gaze = read("Time (in secs),BPOGX,BPOGY,BPOGV", "0.00,0.1,0.2,1", "0.02,0.3,0.4,0")
    assert (gaze.format, gaze.rate_hz, gaze.lost_share) == ("Gazepoint", 50, 0.5)


CORE = "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y,base_data"


@pytest.mark.parametrize("time", ["gaze_timestamp", "world_timestamp", "timestamp"])
def test_pupil_core_is_sorted_turned_over_and_lost_by_confidence(read, time):
    gaze = read(
        CORE.replace("gaze_timestamp", time),
        "-5.00,0,0.9,0.1,0.9,-5.0-0 -5.0-1",
        "-4.98,0,0.6,0.3,0.7,-4.98-0 -4.98-1",
        "-4.99,0,0.59,0.2,0.8,-4.99-0",
    )
    assert_allclose(gaze.trials[0].y, [0.1, nan, 0.3])
    assert "head-worn" in gaze.notes[0]


def test_pupil_cores_eyes_taking_turns_make_no_zigzag(read):
    rows = [[n / 240, 0, 1, 0.5, 0.4 + 0.2 * (n % 2), f"{n / 240}-{n % 2}"] for n in range(20)]
    assert_allclose(read(CORE, *rows).trials[0].y, np.full(20, 0.5))


def test_pupil_core_on_a_surface(read):
    header = "world_timestamp,gaze_timestamp,x_norm,y_norm,x_scaled,y_scaled,on_surf,confidence"
    gaze = read(header, "1,1.00,0.2,0.9,2,9,True,1", "1,1.01,1.2,0.9,12,9,False,1")
    assert gaze.units == "screen"
    assert_allclose([gaze.trials[0].x, gaze.trials[0].y], [[0.2, 1.2], [0.1, 0.1]])


def test_pupil_cloud_is_lost_when_not_worn(read):
    at = 1_700_000_000_123_456_789
    gaze = read(
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,blink id",
        ["s", "r", at, 1, 2, "1.0", 7],
        ["s", "r", at + 5_000_000, 1, 2, "0.0", ""],
    )
    assert_allclose([gaze.rate_hz, gaze.lost_share], [200, 0.5], rtol=1e-3)


def test_pupil_clouds_recordings_are_kept_apart_and_can_be_chosen(read):
    points = [f"gaze position on surface {axis} [normalized]" for axis in "xy"]
    rows = [["recording id", "timestamp [ns]", "gaze detected on surface", *points]]
    for name, hour in (("b", 9), ("a", 2)):
        rows += [[name, hour * 3600 * 10**9 + n * 10**7, "false", -25, 0.5] for n in range(3)]
    gaze = read(*rows)
    assert_allclose([len(gaze.trials), gaze.seconds, gaze.lost_share], [2, 0.04, 0])
    assert "several recordings" in gaze.notes[0]
    assert read(*rows, recording="a").trials[0].seconds[0] == 7200


def run(subject):
    points = [{"x": 1, "y": 2, "t": 0}, {"x": None, "y": None, "t": 40}, {"x": 3, "y": 4, "t": 80}]
    trial = {"trial_type": "html", "subject": subject, "stimulus": '<p id="a">One,\n two</p>'}
    return [
        {**trial, "trial_index": 0, "raw_gaze": [points]},
        {**trial, "trial_index": 1, "webgazer_data": points},
        {**trial, "trial_index": 2, "webgazer_data": []},
        {**trial, "trial_index": 3, "webgazer_data": points},
    ]


def as_csv(records, stream):
    writer = csv.DictWriter(stream, [*records[0], "webgazer_data"], quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for record in records:
        writer.writerow({k: json.dumps(v) if isinstance(v, list) else v for k, v in record.items()})


def as_lines(records, stream):
    stream.writelines(json.dumps([record]) + "\n" for record in records)


@pytest.mark.parametrize("write", [as_csv, json.dump, as_lines])
def test_jspsych(tmp_path, write):
    def saved(records):
        with (tmp_path / "data").open("w", newline="") as stream:
            write(records, stream)
        return tmp_path / "data"

    gaze = read_gaze(saved(run("ana")))
    assert [trial.name for trial in gaze.trials] == ["html 1", "html 3"]
    assert_allclose(
        [gaze.samples, gaze.rate_hz, gaze.seconds, gaze.lost_share], [6, 25, 0.16, 1 / 3]
    )
    with pytest.raises(SeveralPeople):
        read_gaze(saved(run("ana") + run("ben")))
    with pytest.raises(GazeError, match="no trial has webgazer_data"):
        read_gaze(saved(run("ana")[:1]))


def test_a_slow_webcams_samples_are_not_taken_for_fixations(read):
    points = [{"x": 1, "y": 2, "t": 200 * n} for n in range(9)]
    assert read(json.dumps([{"webgazer_data": points}])).rate_hz == pytest.approx(5)


@pytest.mark.parametrize(
    "lines",
    [
        [GAZEPOINT, *(f"0,a,{n / 9},1,0.9,0.9,{n},1,0.1,0.2,1,," for n in range(1, 5))],
        ["id,start_timestamp,duration,norm_pos_x,norm_pos_y", "1,5.5,200,0.1,0.1"],
        ["recording id,fixation id,start timestamp [ns],fixation x [px]", "r,1,170000,5"],
        [
            "Table Header for Fixations:",
            "Event Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y",
            "Fixation L\t1\t1\t100\t300\t200\t5.5\t6.5",
        ],
        ["start,end,duration,x,y", "0,200,200,5,6"],
    ],
)
def test_files_of_events_are_refused(read, lines):
    with pytest.raises(GazeError, match="only events"):
        read(*lines)

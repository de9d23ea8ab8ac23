import pytest
from numpy import nan
from numpy.testing import assert_allclose

from eyetracking.engine.formats import GazeError, read_gaze

PREAMBLE = [
    "** CONVERTED FROM p1.edf using edfapi 4.2",
    "MSG\t10 DISPLAY_COORDS 0 0 1279 1023",
    "MSG\t11 !CAL Gains:",
    "\t  -66     6   -50    12",
    "   4096  12  -3  7",
]


def start(at, eyes="LEFT", kind="GAZE", more=""):
    return [f"START\t{at} \t{eyes}\tSAMPLES\tEVENTS", f"SAMPLES\t{kind}\t{eyes}\t{more}RATE\t500"]


def one_eye(at, x="  100.0", y="  200.0", more=""):
    return f"{at}\t{x}\t{y}\t  900.0\t{more}..."


TWO_BLOCKS = [
    *PREAMBLE,
    "MSG\t90 TRIALID first",
    *start(100, more="VEL\tRES\t"),
    one_eye(100, more="   3.0\t   4.0\t  37.1\t  37.2\t"),
    "SBLINK L 102",
    one_eye(102, "   .", "   .", "   .\t   .\t  37.1\t  37.2\t"),
    'MSG\t105 2 page "one',
    one_eye(104, "  110.5", more="   3.0\t   4.0\t  37.1\t  37.2\t"),
    "EFIX L   100\t104\t6\t  105.0\t  200.0\t    900",
    "END\t105 \tSAMPLES\tEVENTS",
    *start(9000, "LEFT\tRIGHT"),
    "MSG\t9000 TRIALID second",
    "9000\t  10.0\t  20.0\t 900.0\t  30.0\t  40.0\t 900.0\t.....",
    "9002\t   .\t   .\t   0.0\t  30.0\t  40.0\t 900.0\t.C...",
]


@pytest.mark.parametrize(
    ("change", "saved"),
    [
        (str, {}),
        (str, {"newline": "\r\n", "encoding": "utf-16"}),
        (str.expandtabs, {}),
        (lambda line: line.replace(".0", ",0").replace(".5", ",5"), {}),
    ],
)
def test_blocks_are_trials_each_with_its_own_eyes(read, change, saved):
    gaze = read(*map(change, TWO_BLOCKS), **saved)
    first, second = gaze.trials
    assert (first.name, second.name) == ("TRIALID first", "TRIALID second")
    assert_allclose(first.x, [100, nan, 110.5])
    assert_allclose([second.x, second.y], [[20, 30], [30, 40]])
    assert_allclose(
        [gaze.samples, gaze.rate_hz, gaze.seconds, gaze.lost_share], [5, 500, 0.006, 0.2]
    )
    assert (gaze.units, gaze.screen) == ("pixels", (1280, 1024))
    assert (0.103, 'page "one') in gaze.marks


def test_the_remote_target_is_not_a_second_eye(read):
    rows = [one_eye(at) + " \t 5000.0\t 4000.0\t  600.0 ............." for at in (0, 2)]
    assert_allclose(read(*start(0, "RIGHT", more="HTARGET\t"), *rows).trials[0].x, [100, 100])


def test_whole_milliseconds_written_twice_are_spread(read):
    gaze = read(*start(0), *(one_eye(at) for at in (7, 7, 8, 8, 9, 9)))
    assert_allclose(gaze.trials[0].seconds * 1000, [7, 7.5, 8, 8.5, 9, 9.5])


def test_samples_alone_show_their_eyes_by_their_flags(read):
    rows = [f"{at}\t  10.0\t  20.0\t 900.0\t  30.0\t  40.0\t 900.0\t....." for at in (1, 2)]
    assert_allclose(read(*rows).trials[0].x, [20, 20])


def test_coordinates_from_the_centre_upwards_are_turned(read):
    gaze = read(
        "MSG\t0 GAZE_COORDS -960.00 540.00 960.00 -540.00", *start(0), one_eye(0), one_eye(2)
    )
    assert (gaze.trials[0].x[0], gaze.trials[0].y[0], gaze.screen) == (1060, 340, (1920, 1080))


def test_head_referenced_positions_are_not_pixels(read):
    gaze = read(*PREAMBLE, *start(0, kind="HREF"), one_eye(0), one_eye(2))
    assert (gaze.units, gaze.screen) == ("unknown", None)


def test_half_a_last_sample_is_dropped(tmp_path):
    (path := tmp_path / "cut.asc").write_text(
        "\n".join([*start(0), *map(one_eye, (0, 2, 4))])[:-17]
    )
    assert_allclose(read_gaze(path).trials[0].y, [200, 200])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([*PREAMBLE, "EFIX L   100\t104\t6\t  105.0\t  200.0\t    900"], "only events"),
        ([*start(0, kind="PUPIL"), one_eye(0), one_eye(2)], "raw pupil"),
        ([*start(0), one_eye(0, ".", "."), one_eye(2, ".", ".")], "no valid gaze"),
        (["SR_RESEARCH_COMBFILE"], "edf2asc"),
    ],
)
def test_refusals(read, lines, cause):
    with pytest.raises(GazeError, match=cause):
        read(*lines)

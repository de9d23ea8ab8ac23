import numpy as np
import pytest

from psychometrics.game.table import read_game_file
from records.tables import TableError

PUBLISHED = (
    "Gender;Nativelang;Age;Clicks1;Hits1;Misses1;Score1;Accuracy1;Missrate1;"
    "Clicks3;Hits3;Misses3;Dyslexia\n"
    "Male;No;7;8;3;5;8;375;625;NULL;NULL;NULL;Yes\n"
    "Female;Yes;13;0;0;0;0;0;0;4;4;0;\n"
)


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "game.csv").write_text(text)
        return read_game_file(tmp_path / "game.csv", **options)

    return read


def test_ratios_come_from_the_counts_and_null_is_not_given(read):
    file = read(PUBLISHED)
    measures = file.plays.measures()
    assert measures[:, 0].tolist() == [[8, 3, 5, 0.375, 0.625], [0, 0, 0, 0, 0]]
    assert np.argwhere(file.plays.given).tolist() == [[0, 0], [1, 0], [1, 2]]
    assert (file.names, file.labels, file.ignored_columns) == (["1", "2"], [True, None], ())
    assert file.groups == {"sex": ["male", "female"], "Nativelang": ["no", "yes"]}
    assert len(file.sample().plays) == 1


def test_columns_may_be_in_any_order_and_case(read):
    lines = [",".join(line.split(";")[::-1]) for line in PUBLISHED.upper().splitlines()]
    mirrored, clean = read("\n".join(lines)), read(PUBLISHED)
    np.testing.assert_array_equal(mirrored.plays.counts, clean.plays.counts)
    assert mirrored.labels == clean.labels


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("7;8;3", "7;7;3", "row 2, column D .*: 7 is fewer clicks"),
        ("7;8;3", "7;8;2.5", "row 2, column E .*: 2.5 is not a count"),
        ("7;8;3", "7;999;3", "999 is not a count"),
        ("7;8;3", "7;8;-1", "-1 is not a count"),
        ("7;8;3", "7;8;", "row 2, column E .* Give all three"),
        ("7;8;3", "7;8;x", '"x" is not a number.$'),
        ("7;8;3", "107;8;3", "107 is not a plausible age"),
        ("NULL;Yes", "NULL;2", 'row 2, column M .*"2" is not yes or no'),
        ("Female", "Total", "row 3, column A .* summary of the rows"),
        ("Misses3", "Errors3", 'no "Misses3" column'),
        ("Misses3", "Hits 03", "repeats column K"),
        ("Age", "Year", 'no "Age" column'),
    ],
)
def test_a_wrong_cell_is_named(read, right, wrong, message):
    with pytest.raises(TableError, match=message):
        read(PUBLISHED.replace(right, wrong))


def test_scoring_does_not_read_the_label(read):
    assert read(PUBLISHED.replace("NULL;Yes", "NULL;maybe"), to_score=True).labels == [None, None]

import csv
import io
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.tables import Layout, NumberReader, TableError, limits, open_table, write_csv

LAYOUT = Layout('"id"', lambda column: column.key == "id", frozenset(["name", "score"]))
seeded = settings(max_examples=150)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "class.csv"


def read(path, content, **options):
    """Each row's number and cells."""
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with open_table(path, LAYOUT, **options) as table:
        return [
            row
            for block in table.blocks()
            for row in zip(block.rows, *map(block.text, table.columns), strict=True)
        ]


def numbers(path, cells, separator="\t"):
    path.write_text(
        "".join(f"{separator}".join(["id", c]) + "\n" for c in ["score", *cells]), "utf-8"
    )
    with open_table(path, LAYOUT) as table:
        reader = NumberReader(table)
        values = [reader.read(block, table.columns[1:]) for block in table.blocks()]
        reader.finish()
    return [value for block in values for value in block[:, 0].tolist()]


western = st.text("abZ09 ëñÉÅß€“”',;|\"", max_size=8).map(str.strip)


@seeded
@given(
    names=st.lists(western, min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.lists(st.sampled_from([[], ["Class 4, spring; v1.2"], ["", ""]]), max_size=3),
    padding=st.integers(0, 2),
    declared=st.booleans(),
)
def test_every_way_of_saving_gives_the_same_rows(
    path, names, separator, encoding, ending, quoting, titles, padding, declared
):
    rows = [[f"00{i}", f"é {name}".strip()] for i, name in enumerate(names)]
    stream = io.StringIO(newline="")
    stream.write(f"sep={separator}{ending}" * declared)
    writer = csv.writer(stream, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(titles)
    writer.writerows(row + [""] * padding for row in [[" ID", "Name "], ["", ""], *rows])
    expected = [(len(titles) + 3 + i, *row) for i, row in enumerate(rows)]
    assert read(path, stream.getvalue().encode(encoding)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€", "ÉÈÀ", "µ²", "Þórður", "Zoë O'Neil-Nuñez"])
@pytest.mark.parametrize("rows_before", [0, 2000])
def test_one_odd_name_is_not_garbled(path, encoding, name, rows_before):
    text = "id,name\n" + "1,a\n" * rows_before + f"2,{name}\n"
    assert read(path, text.encode(encoding))[-1][2] == name


@seeded
@given(
    st.binary(max_size=60) | st.text('id,;"\n\r\t1.\0é', max_size=40).map(str.encode),
    st.sampled_from([b"", b"id,name\n", b"sep=", b"PK\x03\x04", b"\xff\xfe", b"\xd0\xcf\x11\xe0"]),
)
def test_any_bytes_are_read_or_refused_in_one_line(path, content, start):
    message = "class.csv"
    try:
        read(path, start + content)
    except TableError as error:
        message = str(error)
    assert message.startswith("class.csv")
    assert message.isprintable()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "class.csv: the file is empty"),
        ("\ufeff\n,,\n", "the file is empty"),
        ("id,name\n", "no rows below the header"),
        ("1,Ann\n2,Bo\n", 'no header row was found.*"id"'),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not a table"),
        (b"\xef\xbb\xbfname,id\nZo\xeb,1\n", "mixes UTF-8"),
        ("id,name\n1,A\0\n", "null characters"),
        ("id,name, NAME\n1,a,b\n", r'row 1, column C \("NAME"\): this repeats column B'),
        ("id,name,score\n1,a,2\n2,b", "row 3: the row has 2 cells but the header has 3"),
        ("id,name\n1,a\n2,b,c\n", "row 3: the row has 3 cells"),
        ("id,score,name\n1,7,\n2,7,5,\n", "row 3: the row has 4 cells"),
        ("id,score,name\n2,7,5,\n", "row 2: the row has 4 cells"),
        ("id,score,name,\n1,7,a,\n2,b,\n", "row 3: the row has 3 cells"),
        ('id,name\n1,a\n2,"b\n3,c\n', "row 3: a quotation mark"),
        ('id,name\n1,"a\n2,b\n3,c"\n', "row 2: a stray quotation mark"),
        ("1,Ann,4\nid,name,score\n2,Bo,5\n", "row 1: this looks like data"),
    ],
)
def test_a_broken_file_is_refused_with_row_and_cause(path, content, message):
    with pytest.raises(TableError, match=message):
        read(path, content)


def test_an_id_exported_as_a_formula_is_its_text(path):
    rows = read(path, 'id,name\n="007",a\n"=""008""",b\n')
    assert [row[1] for row in rows] == ["007", "008"]


def test_a_cell_of_several_lines_is_one_row(path):
    assert read(path, 'id,name\n1,"a, b\nc"\n2,d\n') == [(2, "1", "a, b\nc"), (3, "2", "d")]


def test_a_separator_at_the_end_of_every_row_is_harmless(path):
    assert read(path, "id,name\n1,a,\n2,b,\n") == [(2, "1", "a"), (3, "2", "b")]


def test_a_missing_file_is_called_by_its_given_name(tmp_path):
    with (
        pytest.raises(TableError, match=r"^Year 4: the file cannot be read"),
        open_table(tmp_path / "gone", LAYOUT, name="Year 4"),
    ):
        pass


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_BYTES", "MB"),
        ("MAX_COLUMNS", "2 columns"),
        ("MAX_CELLS", "rows"),
        ("LAST_ROW", "blank"),
    ],
)
def test_limits_refuse(path, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(TableError, match=f"over the limit of .*{message}"):
        read(path, "id,name,score\n1,a,2\n\n")


def test_the_row_limit_counts_only_rows_of_data(path):
    assert len(read(path, "Title\nid\n1\n\n2\n", max_rows=2)) == 2
    with pytest.raises(TableError, match=r"row 4: .* limit of 2 rows"):
        read(path, "id\n1\n2\n3\n", max_rows=2)


def test_faults_are_counted_and_the_first_twenty_listed(path):
    with pytest.raises(TableError) as caught:
        numbers(path, ["1"] + ["x"] * 30)
    first = 'class.csv, row 3, column B ("score"): "x" is not a number.'
    assert str(caught.value) == f"{first} There are 29 more faults."
    assert len(caught.value.problems) == 20
    assert caught.value.problems[0] == first


@seeded
@given(st.lists(st.floats(-1e6, 1e6, width=32), max_size=8), st.sampled_from(".,"))
def test_numbers_read_the_same_with_either_decimal_mark(path, values, mark):
    values = [0.5, *values]
    assert numbers(path, [repr(value).replace(".", mark) for value in values]) == values


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "#N/A", "NULL", "nan", "-", "."])
def test_a_missing_cell_is_nan(path, cell):
    assert math.isnan(numbers(path, [cell])[0])


@pytest.mark.parametrize("cell", ["inf", "1e99", "1_0", "1 0", "1²", "5%", "1,234.5", "yes", "1/2"])
def test_what_is_nearly_a_number_is_refused(path, cell):
    with pytest.raises(TableError, match="is not a number"):
        numbers(path, [cell])


@pytest.mark.parametrize(
    ("cells", "separator"), [(["1.250"], "\t"), (["1,250"], ";"), (["1,250", "0,5"], "\t")]
)
def test_three_decimals_are_read_where_the_file_shows_its_mark(path, cells, separator):
    assert numbers(path, cells, separator)[0] == 1.25


@pytest.mark.parametrize(
    "cells", [["1,250"], ["1,250", "0.5"], ["1.250"] + ["0"] * 12_000 + ["0,5"]]
)
def test_a_mark_that_may_separate_thousands_is_refused(path, cells):
    with pytest.raises(TableError, match=r"row 2, .* could be a decimal or a number in the thou"):
        numbers(path, cells)


@seeded
@given(st.lists(st.text("=+-@'\",;\n\r 1a李", max_size=6).map(str.strip), min_size=1, max_size=4))
def test_what_was_written_is_read_back(path, names):
    names = [name.replace(",", ", ").strip() for name in names]
    stream = io.StringIO(newline="")
    write_csv(stream, ["id", "name"], [("007", name) for name in names])
    assert [row[1:] for row in read(path, stream.getvalue())] == [("007", name) for name in names]

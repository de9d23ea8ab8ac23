from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.tables import AmbiguousDates, Column, DateOrder, Faults, read_dates

BORN = date(2015, 3, 14)


def read(*cells, order=None):
    rows = range(2, len(cells) + 2)
    return read_dates(cells, rows, Column(2, "DOB"), Faults("4b.csv"), last_year=2026, order=order)


def test_every_everyday_spelling_gives_the_same_day():
    spellings = (
        "2015-03-14|2015/3/14|2015.03.14|20150314|14032015|3142015|14/03/2015|3/14/2015|14.3.15|"
        "14-03-15|14. 3. 2015|14 March 2015|March 14, 2015|Mar. 14th '15|14-Mar-15|14MAR2015|"
        "the 14th of March, 2015|Saturday, March 14, 2015|Sat 14 Mar 2015|2015-Mar-14|"
        "14 de marzo de 2015|sábado, 14 de marzo del 2015|14-mar.-15|2015年3月14日|42077|42077.0|"
        "2015-03-14 00:00:00|2015-03-14T00:00:00.000Z|2015-03-14T00:00:00+13:00|"
        "3/14/2015 12:00:00 AM|14/03/2015 0:00"
    )
    for cell in spellings.split("|"):
        assert read(cell).values == [BORN], cell
    assert read("mar, 1º sept 2015", "1 ENE 2015", "Mar 3 2015").values == [
        date(2015, 9, 1),
        date(2015, 1, 1),
        date(2015, 3, 3),
    ]


def test_one_date_settles_the_order_for_the_whole_column():
    assert read("03/04/2015", "25/04/2015").values == [date(2015, 4, 3), date(2015, 4, 25)]
    assert read("03/04/2015", "04/25/2015").values == [date(2015, 3, 4), date(2015, 4, 25)]
    assert read("04/04/2015").values == [date(2015, 4, 4)]


def test_an_unsettled_order_is_named_and_can_be_stated():
    with pytest.raises(AmbiguousDates, match=r"row 3.*could be 3 April 2015 or 4 March 2015"):
        read("25 April 2015", "03/04/2015")
    assert read("03/04/2015", order=DateOrder.MONTH_FIRST).values == [date(2015, 3, 4)]


def test_a_column_with_both_orders_is_not_guessed():
    cells = ("25/04/2015", "04/26/2015", "03/04/2015")
    with pytest.raises(AmbiguousDates, match='"25/04/2015" has the day first, but "04/26/2015"'):
        read(*cells)
    dates = read(*cells, order=DateOrder.DAY_FIRST)
    assert dates.values == [date(2015, 4, 25), None, date(2015, 4, 3)]
    assert dates.wrong == {3: '"04/26/2015" is not a date with the day first.'}


def test_a_two_digit_year_is_the_latest_that_is_allowed():
    assert [day.year for day in read("14/3/26", "14/3/27", "14/3/00").values] == [2026, 1927, 2000]


def test_what_is_no_date_is_wrong_and_an_empty_cell_is_not():
    cells = (
        "31/02/2015",
        "2015",
        "March 2015",
        "140315",
        "40315",
        "2015-03-13T23:00:00Z",
        "9" * 50,
    )
    dates = read(*cells, "", "n/a")
    assert dates.values == [None] * 9
    assert list(dates.wrong) == [2, 3, 4, 5, 6, 7, 8]


def test_dates_that_a_spreadsheet_half_converted_are_not_trusted():
    text = ("25/04/2015", "13/01/2015", "30/06/2015")
    dates = read(*text, "2015-03-04", "2015-11-02", "2015-05-05")
    assert list(dates.wrong) == [5, 6]
    assert not read(*text, "2015-03-04", "2015-11-22", "2015-05-05").wrong


@settings(max_examples=60)
@given(
    st.lists(st.dates(date(1930, 1, 1), date(2026, 12, 31)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d%m%Y", "%Y%m%d", "%d-%b-%y", "%A %B %d %Y"]),
)
def test_a_column_is_read_rightly_or_questioned(days, spelling):
    try:
        assert read(*(day.strftime(spelling) for day in days)).values == days
    except AmbiguousDates:
        assert all(day.day <= 12 for day in days)

import pytest

import leastline
from leastline import LeastlineError, Question
from leastline.table.source import COLUMN_OVERRIDES
from tests.unit.reader.helpers import get_skipped_lines, read_points, read_xs

# Each is a word of `read_as`, the cells of a column, and their values. Dates count days from the earliest.
COLUMN_CASES = [
    ("point", "1,250|2,500", [1250, 2500]),
    ("comma", "1.250|2.500", [1250, 2500]),
    ("scaled", "700|1.1K|1.6K", [700, 1100, 1600]),
    ("unscaled", "700|1.1k|1.6k", [700, 1.1, 1.6]),
    ("missing", "410|-999|1250|2300", [410, 1250, 2300]),
    ("measured", "12|-9999|15|17", [12, -9999, 15, 17]),
    ("labels", "12.0|13.0 b|14.0|15.0 p", [12, 14]),
    ("dates", "20240130|20240131|20240202", [0, 1, 3]),
    ("dates", "1/4|1/13|2/1", [0, 9, 28]),
    ("fractions", "1/4|1/2|3/4", [0.25, 0.5, 0.75]),
    ("years", "2008-09|2009-10|2010-11", [2008, 2009, 2010]),
    ("months", "2008-09|2009-10|2010-11", [0, 395, 791]),
    ("days", "Jan-05|Jan-12|Jan-19", [0, 7, 14]),
    ("dmy", "01/02/2026|01/03/2026", [0, 28]),
    ("mdy", "01/02/2026|01/03/2026", [0, 1]),
    ("ymd", "24-01-15|24-01-16|24-01-20", [0, 1, 5]),
    ("leap", "27-Feb|5-Mar", [0, 7]),
    ("common", "27-Feb|5-Mar", [0, 6]),
    ("hours", "24:30|31:10", [88200, 112200]),
    ("hours", "9.30|9.45|10.00", [34200, 35100, 36000]),
    ("minutes", "24:30|31:10", [1470, 1870]),
    ("continued", "22:00|23:00|8:00|9:00", [79200, 82800, 115200, 118800]),
    ("restarted", "23:00|23:30|00:00|00:30", [82800, 84600, 0, 1800]),
]
# The same for words that need a header or other columns, with a table and its x values.
TABLE_CASES = [
    ("numbers", "Date,v\n46023,1\n46025,4\n", [46023, 46025]),
    ("values", "Student,Hours,Score\n1,2,61\n2,5,78\n3,1,55\n4,7,90\n", [1, 2, 3, 4]),
    ("text", "a,b,c\n1.5,2,61\n2.5,5,78\n4.5,1,55\n", [2, 5, 1]),
    ("joined", "Year,Month,T\n2023,3,20.1\n2023,12,20.9\n2024,1,21.8\n2024,4,22.9\n", [0, 275, 306, 397]),
    ("apart", "Hour,Minute,T\n9,0,20.1\n9,30,20.9\n10,0,21.8\n10,45,22.9\n", [9, 9, 10, 10]),
]


@pytest.mark.parametrize(("word", "cells", "expected"), COLUMN_CASES)
def test_read_as_sets_column_format(word, cells, expected):
    assert read_xs(cells, read_as=f"1={word}") == expected


@pytest.mark.parametrize(("word", "text", "expected"), TABLE_CASES)
def test_read_as_changes_default_x(word, text, expected):
    assert leastline.read(text, read_as=f"1={word}").xs == expected


def test_read_as_empty_stops_forward_fill_of_groups():
    text = "Group,x,y\nA,1,2\n,2,4\n,3,7\nB,1,3\n,2,6\n,3,8\n"
    assert leastline.read(text, where=("Group", "A")).ys == [2, 4, 7]
    assert leastline.read(text, where=("Group", "A"), read_as="1=empty").ys == [2]


def test_every_read_as_word_has_case():
    assert {word for word, _, _ in COLUMN_CASES + TABLE_CASES} | {"empty"} == set(COLUMN_OVERRIDES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"read_as": "2=furlongs"}, "2=minutes"),
        ({"skip_lines": "0"}, "line numbers"),
        ({"keep_lines": "a"}, "line numbers"),
        ({"header": 9}, "Line 9"),
    ],
)
def test_invalid_override_is_refused(options, message):
    with pytest.raises(LeastlineError, match=message):
        leastline.read("1,2\n3,4\n", **options)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,5\n2,5\n", {"separator": "none"}, [(1, 1.5), (2, 2.5)]),
        ("10,20\n1,2\n3,4\n", {"header": 1}, [(1, 2), (3, 4)]),
        (",9\n1,2\n3,4\n", {"header": 0, "x": 2, "y": 2}, [(9, 9), (2, 2), (4, 4)]),
        ("1\t1,250\n2\t2,500\n", {"decimal": "comma"}, [(1, 1.25), (2, 2.5)]),
        ("01/02/2026,1\n01/03/2026,2\n", {"dates": "mdy"}, [(0, 1), (1, 2)]),
        ("1,2,4\n5,7,8\n3,9,6\n", {"orientation": "rows"}, [(1, 5), (2, 7), (4, 8)]),
        ("1 2 4 5\n5 7 8 9\n", {"orientation": "columns"}, [(1, 2), (5, 7)]),
        ("x,y\n1,2\n2,9\n3,6\n5,7\n", {"skip_lines": [2, 4]}, [(2, 9), (5, 7)]),
        ("x,y\n1,2\n2,1e999\n3,6\n", {"skip_lines": "3"}, [(1, 2), (3, 6)]),
        ("x,y\n1,2\n#2,9\n3,6\n", {"keep_lines": [3]}, [(1, 2), (2, 9), (3, 6)]),
        ("n,x,y\nA,1,2\nB,3,7\nTotal,4,9\n", {"keep_lines": "4"}, [(1, 2), (3, 7), (4, 9)]),
        ("n,x,y\nA,1,2\nB,3,7\nTotal,4,9\n", {"sums": "all"}, [(1, 2), (3, 7), (4, 9)]),
        ("n,x,y\nA,1,2\nB,3,7\nTotal,4,9\n", {"sums": "keep"}, [(1, 2), (3, 7)]),
    ],
)
def test_option_overrides_inference(text, options, expected):
    assert read_points(text, **options) == expected


def test_skipped_line_is_listed_and_counts_in_total():
    data = leastline.read("n,x,y\nA,1,2\nB,3,7\nC,5,8\nTotal,9,17\n", skip_lines=[3])
    assert (data.xs, get_skipped_lines(data)) == ([1, 5], [3, 5])


@pytest.mark.parametrize(
    ("text", "option", "lines"),
    [
        ("x\ty\n1\t\n2\t1,250\n3\t2,500\n", "decimal", [3]),
        ("d,v\n01/02/2026,1\n01/03/2026,2\n", "dates", [2]),
        ("1,2\n2,3\n3,5\n4,4\n5,6\n15,20\n", "sums", [6]),
        ("t,v\n1,2\n2,4\n3,7\nRun 2\n1,3\n2,5\n3,9\n", "tables", [5]),
        ("Spring\n1,5\n2,7\n", "separator", [2]),
    ],
)
def test_question_names_its_lines(text, option, lines):
    with pytest.raises(Question) as raised:
        leastline.read(text)
    assert (raised.value.option, list(raised.value.lines)[:1]) == (option, lines)

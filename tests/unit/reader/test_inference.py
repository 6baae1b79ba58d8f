from datetime import date, timedelta
from fractions import Fraction

import pytest

import leastline
from leastline import Question
from tests.unit.reader.helpers import (
    get_points,
    get_reversals,
    read_points,
    read_xs,
    read_ys,
)


@pytest.mark.parametrize(
    ("cells", "expected", "answer"),
    [
        ("870|990|1,180|1,540", [870, 990, 1180, 1540], ""),
        ("1|1.125|2|2.375", [1, 1.125, 2, 2.375], ""),
        ("1.250 €|2.500 €|3.100 €", [1250, 2500, 3100], "comma"),
        ("1,250|2,5|3.5", [1.25, 2.5, 3.5], "comma"),
        ("$1.2k|$1.5k|$2k", [1200, 1500, 2000], ""),
        ("800|1,2k|1,5k|2k", [800, 1200, 1500, 2000], ""),
        ("950K|1.2M|1.9M", [950000.0, 1200000.0, 1900000.0], ""),
        ("290|300 K|310 K", [290, 300, 310], ""),
        ("$800k|$1.2M|$2bn", [800000.0, 1200000.0, 2000000000.0], ""),
        ("$900|$1.2k|$1.5k", [900, 1200, 1500], ""),
        ("1.2k|1.5k|2k", [1.2, 1.5, 2], ""),
        ("500 mM|1 M|1.5 M", [0.5, 1, 1.5], ""),
        ("250 g|750 g|1,2 kg", [250, 750, 1200], ""),
        ("80 cm|1.2 m|1.5 m", [0.8, 1.2, 1.5], ""),
        ("500 ml|750 mL|1 L", [500, 750, 1000], ""),
        ("470 Ω|1 kΩ|2.2 kΩ|1 MΩ", [0.47, 1, 2.2, 1000], ""),
        ("470|1 kΩ|2.2 kΩ", [470, 1000, 2200], "=scaled"),
        ("0|1 mV|2.2 mV", [0, 1, 2.2], ""),
        ("30 s|2 min|5 min|1 h", [0.5, 2, 5, 60], ""),
        ("8000|1.2万|3万", [8000, 12000, 30000], ""),
        ("⅛|1¼|2 ½|3-3/4|-1/2", [0.125, 1.25, 2.5, 3.75, -0.5], ""),
        ("1/4 in|1/2 in|1 in", [0.25, 0.5, 1], ""),
        ("0.5|3/4|1.5", [0.5, 0.75, 1.5], ""),
        ("1.5|2.05(3)|3.5|4|5", [1.5, 2.05, 3.5, 4, 5], ""),
        ("1,50(2)|2,05(3)|3,1(1)", [1.5, 2.05, 3.1], ""),
        ("12|-9999|15|-999|17", [12, 15, 17], ""),
        ("1012|1013|9999|1011", [1012, 1013, 1011], ""),
        ("3,5|-99,9|4,5|5", [3.5, 4.5, 5], ""),
        ("-3.5|2|-999.00|4", [-3.5, 2, 4], ""),
        ("20|45|70|99", [20, 45, 70, 99], ""),
        ("399|599|999", [399, 599, 999], ""),
        ("870|990|1.180|1.540", [870, 990, 1180, 1540], "comma"),
        ("700|1.1K|1.6K", [700, 1100, 1600], "=scaled"),
        ("410|-999|1250|2300", [410, 1250, 2300], "missing"),
        ("1|9|99|999", [1, 9, 99, 999], "measured"),
    ],
)
def test_number_column_format(cells, expected, answer):
    assert read_ys(cells, answer=answer) == expected


@pytest.mark.parametrize(
    ("cells", "expected", "answer"),
    [
        ("0:45|1:30|2:15", [2700, 5400, 8100], ""),
        ("24:30|31:10|45:00", [1470, 1870, 2700], "minutes"),
        ("2026-01-01T12:00|2026-01-01T24:00|2026-01-02 24:00:00", [0, 0.5, 1.5], ""),
        ("08:00|09:00|10:30", [28800, 32400, 37800], ""),
        ("1h 30m|2h15|45m", [5400, 8100, 2700], ""),
        ("11/23|12/23|01/24", [0, 30, 61], ""),
        ("2019-20|2020-21|2022-23", [2019, 2020, 2022], ""),
        ("1999/00|2000/01|2001/02", [1999, 2000, 2001], ""),
        ("2019–2020|2020–2021|2022–2023", [2019, 2020, 2022], ""),
        ("2009-10|2009-11|2010-01", [0, 31, 92], ""),
        ("Nov-23|Dec-23|Jan-24", [0, 30, 61], ""),
        ("Jan-05|Jan-12|Jan-19", [0, 7, 14], "days"),
        ("Apr 3|Apr 10|May 1", [0, 7, 28], ""),
        ("28-Dec|4-Jan|11-Jan", [0, 7, 14], ""),
        ("11-Jan|4-Jan|28-Dec", [14, 7, 0], ""),
        ("20-Feb|27-Feb|5-Mar", [0, 7, 14], "leap"),
        ("20-Feb|27-Feb|5-Mar", [0, 7, 13], "common"),
        ("22-Feb|29-Feb|7-Mar", [0, 7, 14], ""),
        ("1.4.|8.4.|6.5.|7.5.", [0, 7, 35, 36], ""),
        ("04/28|05/05|05/12", [0, 7, 14], ""),
        ("4/28|5/5|5/12", [0, 7, 14], "dates"),
        ("1/4|1/2|3/4", [0.25, 0.5, 0.75], "fractions"),
        ("lun. 6 janv. 2025|mar. 4 mars 2025|mer. 5 mars 2025", [0, 57, 58], ""),
        ("Mon 1/13/2025|Tue 1/14/2025|Mon 2/3/2025", [0, 1, 21], ""),
        ("Monday, January 6, 2025|Tuesday, January 7, 2025|Monday, February 3, 2025", [0, 1, 28], ""),
        ("2025/1/6(月)|2025/1/7(火)|2025/2/3(月)", [0, 1, 28], ""),
        ("3 de abril de 2025|5 de mayo de 2025|6 de mayo de 2025", [0, 32, 33], ""),
        ("24-01-15|24-01-16|24-01-20", [0, 1, 5], "ymd"),
        ("gennaio|febbraio|maggio", [1, 2, 5], ""),
        ("1月|2月|5月", [1, 2, 5], ""),
        ("Nov|Dec|Jan|Feb", [11, 12, 13, 14], ""),
        ("Oct|Jan|Apr|Jul", [10, 13, 16, 19], ""),
        ("58:30|59:45|1:01:00", [3510, 3585, 3660], "minutes"),
        ("8:30|9:15:30|10:00", [30600, 33330, 36000], "hours"),
    ],
)
def test_time_column_format(cells, expected, answer):
    assert read_xs(cells, answer=answer) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\t1,250\n2\t2,5\n", "1.25"),
        ("1\t1,250\n2\t0,125\n", "1.25"),
        ("1\t1,250\n2\t1,000,000\n", "1250"),
        ("0.5\t1,250\n2\t2,500\n", "1250"),
        ("0,5\t1,250\n2\t2,500\n", "1.25"),
        ("0,5\t1,250\n2\t2,500.5\n", "1250"),
        ("1\t1.250\n2\t2.500\n", "1.25"),
        ("1;1.250\n2,5;2.500\n", "1250"),
        ("1\t1.250\n2\t1.000.000\n", "1250"),
        ("1,250\n2,500\n", "250"),
    ],
)
def test_decimal_separator_follows_evidence(text, expected):
    assert leastline.read(text).ys[0] == Fraction(expected)


@pytest.mark.parametrize(
    ("usual_cell", "late_cell", "usual_value", "late_value"),
    [
        ("1.250", "950,5", 1250, 950.5),
        ("1.250", "1.000.000", 1250, 1000000.0),
        ("1,250", "950.5", 1250, 950.5),
        ("900", "1.2k", 900, 1200),
        ("1.2k", "900", 1200, 900),
        ("3 mA", "900 µA", 3, 0.9),
        ("1:30", "2:05.5", 90, 125.5),
    ],
)
def test_evidence_in_late_block_applies_to_whole_column(usual_cell, late_cell, usual_value, late_value):
    ys = read_ys("|".join([usual_cell] * 9000 + [late_cell] + [usual_cell] * 700))
    assert (ys[0], ys[9000]) == (usual_value, late_value)


def test_ambiguous_column_raises_question_only_when_selected():
    text = "a\tb\tc\n1\t2\t1,250\n2\t3\t2,500\n"
    assert read_points(text) == [(1, 2), (2, 3)]
    with pytest.raises(Question) as raised:
        leastline.read(text, y="c")
    assert raised.value.answers == {"comma": "1.25", "point": "1250"}


def test_file_option_does_not_override_evidence_of_column():
    assert leastline.read("a\tb\n1,250\t1.5\n2,500\t1.750\n", decimal="comma").ys == [1.5, 1.75]
    assert leastline.read("1/25/2026,1\n2/3/2026,2\n", dates="dmy").xs == [0, 9]


def test_date_order_follows_other_column():
    assert read_points("a,b,v\n01/02/2026,25/02/2026,1\n01/03/2026,02/03/2026,2\n") == [(0, 1), (28, 2)]


@pytest.mark.parametrize("date_format", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_formatted_dates_round_trip(date_format):
    offsets = [7, 400, 19_999, 36, 0]
    days = (date(1980, 1, 25) + timedelta(offset) for offset in offsets)
    assert leastline.read("".join(f"{day:{date_format}};1\n" for day in days)).xs == offsets


@pytest.mark.parametrize(
    ("cells", "expected"), [("46023|46024.5", [0, 1.5]), ("20231230|20231231|20240102", [0, 1, 3])]
)
def test_digits_are_dates_only_under_date_header(cells, expected):
    assert read_xs(cells, "Date") == expected
    assert read_xs(cells, "Salary") == list(map(float, cells.split("|")))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("c", "120|130|140|150|200"),
        ("Period", "1.01|1.05|1.10|1.12"),
        ("Year", "2020.5|2021.5|2022.1"),
        ("Year", "5|60|8|70"),
        ("Time (s)", "9.05|9.20|9.47|10.02|10.31"),
        ("Time", "1.05|2.20|3.47|4.02"),
        ("Time", "10.12|10.25|10.41|10.65"),
        ("Time", "10.25|10.12|10.41|10.55"),
        ("Mass", "10.12|10.25|10.41|10.55"),
        ("m", "5.02|10.05|15.01|20.03"),
        ("Clock", "1000|1200|1400|1600"),
        ("Mass", "9.30|9.45|10.00|10.15"),
        ("Count", "10|11|12|1|2"),
        ("Year", "98|99|0|1"),
        ("Units", "1950|2010|20055|2050"),
        ("T", "20.1|20.4|-127|20.9"),
    ],
)
def test_plain_numbers_stay_numbers(name, cells):
    assert read_xs(cells, name) == list(map(float, cells.split("|")))


def test_header_unit_applies_to_bare_numbers():
    assert read_ys("900 µA|1.9|2.7", "I (mA)") == [0.9, 1.9, 2.7]


@pytest.mark.parametrize(
    "comment", ["# -1 = missing", "Fehlwert: -1", "NODATA_value -1", "# Missing values are given as -1."]
)
def test_declared_sentinel_is_missing(comment):
    data = leastline.read(f"{comment}\nx,y\n1,0.5\n2,-1\n3,-0.5\n")
    assert (get_points(data), get_reversals(data)) == ([(1, 0.5), (3, -0.5)], [("read_as", "2=measured")])


def test_count_of_missing_values_declares_no_sentinel():
    assert read_points("# 2 values missing\nx,y\n1,1\n2,2\n3,4\n") == [(1, 1), (2, 2), (3, 4)]


@pytest.mark.parametrize("row_count", [30, 9000])
def test_clock_continues_through_midnight(row_count):
    minutes = range(1430, 1430 + row_count)
    text = "a,b,clock\n" + "".join(f"{m % 5},{m % 3},{m // 60 % 24}:{m % 60:02}\n" for m in minutes)
    assert leastline.read(text, "clock", "a").xs == [60 * minute for minute in minutes]


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        ("22:00|23:00|8:00|9:00", [22, 23, 8, 9]),
        ("23:00|23:30|24:00|00:30", [23, 23.5, 24, 24.5]),
        ("0:00|12:00|24:00|0:00|12:00|24:00", [0, 12, 24] * 2),
    ],
)
def test_midnight_is_distinguished_from_restart(cells, hours):
    assert read_xs(cells, "Clock") == [3600 * hour for hour in hours]


@pytest.mark.parametrize(
    ("header", "missing_cell"),
    [("t,v\n", ""), ("t,v\n", "NA"), ("t,v\n", "no reading"), ("", "NA"), ("", "no reading")],
)
def test_sparse_column_is_numeric(header, missing_cell):
    text = header + "".join(f"{x},{2 * x if x % 100 == 57 else missing_cell}\n" for x in range(5000))
    assert read_points(text) == [(x, 2 * x) for x in range(57, 5000, 100)]


@pytest.mark.parametrize("cell", ["12.3 bad"])
def test_single_cell_with_unit_or_word_is_skipped(cell):
    assert read_ys(f"10.1|{cell}|4.5|7.1") == [10.1, 4.5, 7.1]

from fractions import Fraction

import pytest

import leastline
from leastline import LeastlineError
from tests.unit.reader.helpers import build_y_table, get_skipped_lines, read_points, read_xs, read_ys

NUMBER_FORMATS = {
    "-.19": "-0.19",
    "+5.": "5",
    "−2": "-2",
    "–2,5": "-2.5",
    "1 200": "1200",
    "1\u202f200,5": "1200.5",
    "1'200.50": "1200.5",
    "1,234,567": "1234567",
    "1.234.567,8": "1234567.8",
    "12,34,567": "1234567",
    "0,125": "0.125",
    "5.25E-2": "0.0525",
    "1,5e3": "1500",
    "1.5D+03": "1500",
    "4.2×10⁻³": "0.0042",
    "4.2 x 10^3": "4200",
    "3*10**2": "300",
    "10^-2": "0.01",
    "(1,200.5)": "-1200.5",
    "12.5-": "-12.5",
    "１２．５": "12.5",
    '="7"': "7",
    "0.30000000000000004": "0.30000000000000004",
    "1e-300": "1e-300",
    "1e300": "1e300",
}


@pytest.mark.parametrize(("cell", "expected"), NUMBER_FORMATS.items())
def test_number_format_is_parsed_exactly(cell, expected):
    assert leastline.read(build_y_table(f"{cell}|{cell}")).ys == [Fraction(expected)] * 2


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "<0.05",
        "> 100",
        "NA",
        "NaN",
        "inf",
        "#DIV/0!",
        ".",
        "-",
        "1.2.3",
        "1,23,4",
        "1 2",
        "1-2",
        "0x1F",
        "1_0",
        "--1",
        "(1",
        "1e",
        "o",
        "2²",
    ],
)
def test_cell_that_is_not_a_number_is_skipped(cell):
    data = leastline.read(build_y_table(f"7|{cell}|8|9|11|12"))
    assert (data.ys, get_skipped_lines(data)) == ([7, 8, 9, 11, 12], [3])


@pytest.mark.parametrize("cell", ["1e999999999", "1e-999999999", "2e300", "1e-301", "9" * 101])
def test_number_beyond_limits_is_refused(cell):
    with pytest.raises(LeastlineError, match="limit"):
        leastline.read(build_y_table(f"1|{cell}"))


@pytest.mark.parametrize(("cell", "expected"), [("2", 2), ("2e3", 2000), ("2D+03", 2000), ("2E0", 2)])
def test_zero_exponent_does_not_scale_other_cells(cell, expected):
    assert read_ys(f"1.250e0|{cell}") == [1.25, expected]


def test_accounting_dash_is_zero():
    assert read_points("1\t $5.00 \n2\t $ -   \n3\t-\n4\t $(2.00)\n") == [(1, 5), (2, 0), (4, -2)]


@pytest.mark.parametrize(
    ("later", "earlier", "difference"),
    [
        ("2026-03-01", "2026-01-30", 30),
        ("2026/3/1", "2026/1/30", 30),
        ("01/03/2026", "30/01/2026", 30),
        ("3/1/26", "1/30/26", 30),
        ("01.03.2026", "01.02.2026", 28),
        ("01-Mar-26", "30-Jan-26", 30),
        ("March 1st, 2026", "Jan 30, 2026", 30),
        ("Sun, 1 Mar 2026", "Fri, 30 Jan 2026", 30),
        ("2026-03", "2026-01", 59),
        ("Mar 2026", "Jan 2026", 59),
        ("2026-01-01T18:00:00.000", "2026-01-01 06:00", 0.5),
        ("1/13/2026 6:00:00 PM", "1/13/2026 12:00 AM", 0.75),
        ("2026-01-01T12:00:00+06:00", "2026-01-01T00:00:00Z", 0.25),
        ("2026 Q2", "2026Q1", 90),
        ("2026年3月1日", "2026年1月30日", 30),
        ("1/13/69", "12/31/68", 13),
        ("1 days 00:00:02", "0 days 00:00:00", 86402),
        ("25:00:01.5", "0:00:00", 90001.5),
    ],
)
def test_dates_are_days_and_durations_are_seconds(later, earlier, difference):
    assert read_points(f"{later}\t1\n{earlier}\t2\n") == [(difference, 1), (0, 2)]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("t", "11am|12pm|1pm|3pm", [39600, 43200, 46800, 54000]),
        ("t", "11:30 a.m.|1:00 p.m.|2 p.m.", [41400.0, 46800, 50400]),
        ("t", "9.05am|11.47am|1.31pm", [32700, 42420, 48660]),
        ("d", "3/16 in|5/16 in|11/16 in", [0.1875, 0.3125, 0.6875]),
        ("Year", "2019|2020¹|2021 1)|2022*", [2019, 2020, 2021, 2022]),
    ],
)
def test_format_is_identified_by_syntax(name, cells, expected):
    assert read_xs(cells, name) == expected


def test_iso_weeks_continue_into_next_year():
    assert read_xs("2024-W50|2024-W51|2024-W52|2025-W01") == [0, 7, 14, 21]

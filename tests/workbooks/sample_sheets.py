"""Typical workbooks, each with its expected points."""

import json
from pathlib import Path
from typing import NamedTuple

from tests.workbooks.sheet_writers import FormattedNumber, SheetSpec, make_date, make_percentage, make_time


class Sample(NamedTuple):
    sheets: list[SheetSpec]
    points: str  # the fitted points, as "x,y x,y"; dates in days and times in seconds
    labels: tuple[str, ...] = ()
    excluded_count: int = 0
    assumed_options: tuple[str, ...] = ()


_ = None
XY_ROWS = [["x", "y"], [1, 2], [2, 4.5], [4, 7]]
XY_POINTS = "1,2 2,4.5 4,7"
DATA_SHEET = SheetSpec(XY_ROWS)
MARCH_DATES = [make_date(46082 + i, f"2026-03-0{i + 1}") for i in range(5)]


def make_sheets(*rows, **options):
    return [SheetSpec(list(rows), **options)]


def make_sheets_with_x(x_cells, x_name="t"):
    return make_sheets([x_name, "v"], *zip(x_cells, (2, 4.5, 7), strict=True))


def make_sheets_with_format(format_code, *cells, names=("t", "v")):
    return make_sheets(
        names,
        *(
            [x, FormattedNumber(value, format_code, text)]
            for x, (value, text) in zip((1, 2, 4), cells, strict=True)
        ),
    )


SAMPLES = {
    "hidden first and last rows": Sample(
        make_sheets(["x", "y"], [0, 90], *XY_ROWS[1:], [5, -90], hidden_rows=(2, 6)),
        XY_POINTS,
        excluded_count=2,
    ),
    "hidden row below a title and a margin": Sample(
        make_sheets(
            [],
            [_, "Run A"],
            [],
            [_, "x", "y"],
            [_, 1, 2],
            [_, 3, 61],
            [_, 2, 4.5],
            [_, 4, 7],
            hidden_rows=(6,),
        ),
        XY_POINTS,
        excluded_count=1,
    ),
    "hidden note and hidden empty row": Sample(
        make_sheets(["Note"], [], *XY_ROWS, hidden_rows=(1, 2)), XY_POINTS
    ),
    "hidden first column": Sample(
        make_sheets(["key", "a", "b"], [9, 1, 2], [3, 2, 4.5], [7, 4, 7], hidden_columns=(1,)),
        XY_POINTS,
        ("a", "b"),
    ),
    "hidden columns past a margin": Sample(
        make_sheets(
            [_, _, "a", "x", "y", "b"],
            [_, _, 1, 5, 8, 2],
            [_, _, 2, 3, 1, 4.5],
            [_, _, 4, 9, 6, 7],
            hidden_columns=(4, 5),
        ),
        XY_POINTS,
        ("a", "b"),
    ),
    "a hidden column is the last choice": Sample(
        make_sheets(["helper", "mass"], [9, 2], [3, 4.5], [7, 8], hidden_columns=(1,)),
        "9,2 3,4.5 7,8",
        ("helper", "mass"),
    ),
    "hidden point of a transposed table": Sample(
        make_sheets(["x", 1, 2, 3, 4], ["y", 2, 4.5, 61, 7], hidden_columns=(4,)), XY_POINTS, excluded_count=1
    ),
    "hidden series of a transposed table": Sample(
        make_sheets(
            ["Run A"], ["Load", 1, 2, 4, 5], ["Raw", 8, 1, 6, 3], ["Length", 2, 4.5, 7, 9], hidden_rows=(3,)
        ),
        XY_POINTS + " 5,9",
        ("Load", "Length"),
        assumed_options=("orientation",),
    ),
    "percentages with more digits than shown": Sample(
        make_sheets(
            ["t", "Yield"],
            [1, make_percentage(0.07, "7%")],
            [2, make_percentage(0.12345, "12%")],
            [4, make_percentage(-1.1, "-110%")],
        ),
        "1,7 2,12.345 4,-110",
        ("t", "Yield (%)"),
    ),
    "percentages as x": Sample(
        make_sheets_with_x(
            [make_percentage(v, t, "0.0%") for v, t in ((0.005, "0,5 %"), (0.29, "29,0 %"), (0.57, "57,0 %"))]
        ),
        "0.5,2 29,4.5 57,7",
    ),
    "a percentage without its format": Sample(
        make_sheets(
            ["t", "v"], [1, 0.11], [2, make_percentage(0.2, "20%")], [4, make_percentage(0.42, "42%")]
        ),
        "1,11 2,20 4,42",
    ),
    "one percentage among fractions": Sample(
        make_sheets(["t", "v"], [1, 0.11], [2, make_percentage(0.2, "20%")], [4, 0.42]), "1,0.11 2,0.2 4,0.42"
    ),
    "percentages under numbered columns": Sample(
        make_sheets(
            ["t", 1],
            [1, make_percentage(0.11, "11%")],
            [2, make_percentage(0.2, "20%")],
            [4, make_percentage(0.42, "42%")],
        ),
        "1,11 2,20 4,42",
        assumed_options=("header",),
    ),
    "a percent sign that is only text": Sample(
        make_sheets_with_format('0"%"', (11, "11%"), (20, "20%"), (42, "42%")),
        "1,11 2,20 4,42",
        ("t", "v (%)"),
    ),
    "a unit in the format": Sample(
        make_sheets_with_format('0.0 "ms"', (1.5, "1.5 ms"), (2.125, "2.1 ms"), (-4, "-4.0 ms")),
        "1,1.5 2,2.125 4,-4",
        ("t", "v (ms)"),
    ),
    "accounting format": Sample(
        make_sheets_with_format(
            '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
            (1250.5, " $1,250.50 "),
            (0, " $-   "),
            (-3.125, " $(3.13)"),
        ),
        "1,1250.5 2,0 4,-3.125",
    ),
    "euros": Sample(
        make_sheets_with_format(
            "#,##0.00\\ [$€-407]", (1200, "1.200,00 €"), (1.125, "1,13 €"), (990, "990,00 €")
        ),
        "1,1200 2,1.125 4,990",
        ("t", "v (€)"),
    ),
    "thousands shown as k": Sample(
        make_sheets_with_format('0.0,"k"', (1200, "1.2k"), (2500, "2.5k"), (4100, "4.1k")),
        "1,1200 2,2500 4,4100",
        ("t", "v"),
    ),
    "scientific and coloured": Sample(
        make_sheets_with_format(
            "[Red]0.00E+00", (1.5e-7, "1.50E-07"), (2, "2.00E+00"), (6.02e23, "6.02E+23")
        ),
        "1,1.5e-7 2,2 4,6.02e23",
    ),
    "fractions": Sample(
        make_sheets_with_format("# ?/?", (0.5, "1/2"), (1.25, "1 1/4"), (3, "3")), "1,0.5 2,1.25 4,3"
    ),
    "three decimals beside hundreds": Sample(
        make_sheets(["t", "v"], [1, 990], [2, 1.181], [4, 850]), "1,990 2,1.181 4,850"
    ),
    "numbers stored as text": Sample(make_sheets(["x", "y"], ["1", "2"], [2, " 4.5 "], ["4", 7]), XY_POINTS),
    "a clock past 24 hours": Sample(
        make_sheets_with_x([make_time(23, 30), make_time(24), make_time(49, 15)]),
        "84600,2 86400,4.5 177300,7",
    ),
    "elapsed hours": Sample(
        make_sheets_with_x([make_time(h, format_code="[h]:mm") for h in (0, 36, 1500)]),
        "0,2 129600,4.5 5400000,7",
    ),
    "minutes and seconds": Sample(
        make_sheets_with_x([make_time(0, m, s, "mm:ss.0") for m, s in ((0, 30.5), (24, 30), (78, 5))]),
        "30.5,2 1470,4.5 4685,7",
    ),
    "timestamps that show only the clock": Sample(
        make_sheets_with_x(
            [
                make_date(46082 + d, t, "h:mm")
                for d, t in (
                    (0.75, "2026-03-01T18:00:00"),
                    (1, "2026-03-02T00:00:00"),
                    (1.5, "2026-03-02T12:00:00"),
                )
            ]
        ),
        "0,2 0.25,4.5 0.75,7",
    ),
    "dates with an ambiguous display format": Sample(
        make_sheets_with_x([MARCH_DATES[0], MARCH_DATES[1], MARCH_DATES[4]]), "0,2 1,4.5 4,7"
    ),
    "months by name": Sample(
        make_sheets_with_x(
            [
                make_date(s, t, "mmmm")
                for s, t in ((46023, "2026-01-01"), (46054, "2026-02-01"), (46082, "2026-03-01"))
            ]
        ),
        "0,2 31,4.5 59,7",
    ),
    "a merged title": Sample(
        make_sheets(["Calibration 2026"], [], *XY_ROWS, merged_ranges=("A1:B2",)), XY_POINTS, ("x", "y")
    ),
    "a merged title and no header names the first column": Sample(
        make_sheets(["Calibration"], *XY_ROWS[1:], merged_ranges=("A1:B1",)),
        XY_POINTS,
        ("Calibration", "Column 2"),
        assumed_options=("header",),
    ),
    "a number merged across": Sample(
        make_sheets(*XY_ROWS[:3], [3], XY_ROWS[3], merged_ranges=("A4:B4",)), XY_POINTS
    ),
    "replicates under a merged x": Sample(
        make_sheets(["c", "A"], [1, 2], [_, 2.2], [3, 6], [_, 6.4], merged_ranges=("A2:A3", "A4:A5")),
        "1,2 1,2.2 3,6 3,6.4",
    ),
    "a merged x whose first row is hidden": Sample(
        make_sheets(
            ["c", "A"], [1, 9], [_, 2.2], [3, 6], [_, 6.4], merged_ranges=("A2:A3", "A4:A5"), hidden_rows=(2,)
        ),
        "1,2.2 3,6 3,6.4",
        excluded_count=1,
    ),
    "a merged date": Sample(
        make_sheets(
            ["Day", "h"],
            [MARCH_DATES[0], 2],
            [_, 3],
            [MARCH_DATES[2], 6],
            [_, 8],
            merged_ranges=("A2:A3", "A4:A5"),
        ),
        "0,2 0,3 2,6 2,8",
    ),
    "rows merged only for height": Sample(
        make_sheets(
            XY_ROWS[0],
            XY_ROWS[1],
            [],
            XY_ROWS[2],
            [],
            XY_ROWS[3],
            merged_ranges=[f"{c}{r}:{c}{r + 1}" for c in "AB" for r in (2, 4, 6)],
        ),
        XY_POINTS,
    ),
    "a merge over cells that keep their values": Sample(
        make_sheets(["c", "A"], [1, 2], [77, 2.2], [3, 6], merged_ranges=("A2:A3",)), "1,2 1,2.2 3,6"
    ),
    "a header of two rows": Sample(
        make_sheets(
            ["Conc", "Abs"],
            [_, 1, 2],
            [1, 2, 2.1],
            [2, 4.5, 4.4],
            [4, 7, 7.2],
            merged_ranges=("A1:A2", "B1:C1"),
        ),
        "1,2 1,2.1 2,4.5 2,4.4 4,7 4,7.2",
        ("Conc", "Abs"),
        assumed_options=("y",),
    ),
    "a header with units beside a vertically merged name": Sample(
        make_sheets(
            ["Tube", "Conc", "Abs"],
            [_, "(mM)", "(AU)"],
            ["a", 1, 2],
            ["b", 2, 4.5],
            ["c", 4, 7],
            merged_ranges=("A1:A2",),
        ),
        XY_POINTS,
        ("Conc (mM)", "Abs (AU)"),
    ),
    "merged group names": Sample(
        make_sheets(["Set", "x", "y"], ["A", 1, 2], [_, 2, 4.5], ["B", 4, 7], merged_ranges=("A2:A3",)),
        XY_POINTS,
    ),
    "an empty sheet and prose first": Sample(
        [
            SheetSpec([], "Empty"),
            SheetSpec([["Read me"], ["Measured on 3 days in room 12."]], "Notes"),
            DATA_SHEET,
        ],
        XY_POINTS,
    ),
    "a cover sheet first": Sample(
        [
            SheetSpec(
                [["Project", "Springs"], ["Version", 3], ["Date", MARCH_DATES[0]], ["Samples", 12]], "Cover"
            ),
            DATA_SHEET,
        ],
        XY_POINTS,
    ),
    "an empty form first": Sample([SheetSpec([["x", "y"], [1], [2], [3]], "Form"), DATA_SHEET], XY_POINTS),
    "an ambiguous single column first": Sample(
        [SheetSpec([["Budget"], ["1,250"], ["2,500"]], "Costs"), DATA_SHEET], XY_POINTS
    ),
    "a log with ambiguous dates first": Sample(
        [SheetSpec([["Date", "Who"], ["03/04/2026", "A"], ["05/04/2026", "B"]], "Log"), DATA_SHEET], XY_POINTS
    ),
    "a log of dates and times first": Sample(
        [
            SheetSpec([["Date", "Time"], *([MARCH_DATES[i], make_time(9 + i % 2)] for i in range(3))], "Log"),
            DATA_SHEET,
        ],
        XY_POINTS,
    ),
    "a numbered log and no other table": Sample(
        [
            SheetSpec([["v"], [5], [8], [6], [9], [3], [4], [7]], "Few"),
            SheetSpec([["Date", "Count"], *([MARCH_DATES[2 * i], i + 1] for i in range(3))]),
        ],
        "0,1 2,2 4,3",
    ),
    "a sheet with every row hidden first": Sample(
        [SheetSpec([[1, 9], [2, 3], [3, 5]], "Old", hidden_rows=(1, 2, 3)), DATA_SHEET], XY_POINTS
    ),
    "a hidden row of uncertainties without a header": Sample(
        make_sheets([1, "2 ± 0.1"], [3, "61 ± 0.1"], [2, "4.5 ± 0.2"], [4, "7 ± 0.1"], hidden_rows=(2,)),
        XY_POINTS,
        excluded_count=1,
    ),
    "a hidden column after uncertainties": Sample(
        make_sheets(
            ["t", "h", "v"], ["1 ± 0.1", 9, 2], ["2 ± 0.1", 3, 4.5], ["4 ± 0.1", 5, 7], hidden_columns=(2,)
        ),
        XY_POINTS,
    ),
    "dates with times beside them": Sample(
        make_sheets(
            ["Date", "Time", "v"],
            [MARCH_DATES[0], make_time(18), 2],
            [MARCH_DATES[1], make_time(0), 4.5],
            [_, make_time(6), 7],
            merged_ranges=("A3:A4",),
        ),
        "0,2 0.25,4.5 0.5,7",
    ),
    "a hidden sheet first": Sample(
        [SheetSpec([[1, 9], [2, 3], [3, 5]], "Lookup", is_visible=False), DATA_SHEET], XY_POINTS
    ),
    "a single column and a hidden table": Sample(
        [SheetSpec([["v"], [2], [4.5], [8]]), SheetSpec(XY_ROWS, "Lookup", is_visible=False)], "1,2 2,4.5 3,8"
    ),
    "a note far to the right": Sample(
        make_sheets(["x", "y", *[_] * 200, "checked"], *XY_ROWS[1:]), XY_POINTS
    ),
    "names with line breaks and quotes": Sample(
        make_sheets(["Load\n(N)", 'Length\t(")'], *XY_ROWS[1:]), XY_POINTS, ("Load (N)", 'Length (")')
    ),
}

# Workbook files, with the fit that each must give.
SAVED_WORKBOOK_DIRECTORY = Path(__file__).parent
EXPECTED_FITS = json.loads((SAVED_WORKBOOK_DIRECTORY / "expected.json").read_text(encoding="utf-8"))

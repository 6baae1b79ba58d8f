"""Workbooks through `leastline.read`."""

from datetime import date, datetime, timedelta
from fractions import Fraction

import pytest

import leastline
from leastline import LeastlineError, Question
from tests.workbooks.loading import for_each_format
from tests.workbooks.raw_xml import make_ods, make_ods_cell, make_ods_row, make_xlsx
from tests.workbooks.sample_sheets import (
    DATA_SHEET,
    EXPECTED_FITS,
    SAMPLES,
    SAVED_WORKBOOK_DIRECTORY,
    XY_ROWS,
    make_sheets_with_format,
)
from tests.workbooks.sheet_writers import SheetSpec, make_percentage, write_xlsx


def get_assumed_options(data):
    return [assumption["option"] for assumption in data.assumptions]


def read_with_assumption_reversed(workbook, assumption):
    return leastline.read(workbook, **{assumption["option"]: assumption["answer"]})


def format_y_cells(workbook):
    table = leastline.read(workbook).document.table
    (block,) = table.blocks
    return [table.format_cell(block, row, table.selection.y) for row in range(len(block))]


@pytest.mark.parametrize("file_name", EXPECTED_FITS)
def test_saved_workbook_gives_expected_fit(file_name):
    fit, expected = leastline.read(SAVED_WORKBOOK_DIRECTORY / file_name).fit(), EXPECTED_FITS[file_name]
    assert (fit.n, fit.slope, fit.intercept) == (expected["n"], expected["slope"], expected["intercept"])


@for_each_format
@pytest.mark.parametrize("name", SAMPLES)
def test_sample_gives_expected_points(write, name):
    sample = SAMPLES[name]
    data = leastline.read(write(*sample.sheets))
    expected_points = [tuple(map(Fraction, point.split(","))) for point in sample.points.split()]
    assert list(zip(data.xs, data.ys, strict=True)) == expected_points
    if sample.labels:
        assert (data.x_label, data.y_label) == sample.labels
    assert sum(len(block.excluded) for block in data.document.table.blocks) == sample.excluded_count
    hidden_options = ["hidden_rows"] if sample.excluded_count else []
    assert get_assumed_options(data) == [*hidden_options, *sample.assumed_options]


@for_each_format
def test_skipped_lines_are_sheet_row_numbers(write):
    rows = [["Title"], [], ["t", "v"], [1, 1.234], [2, None], [3, 0.1 + 0.2], [4, "#DIV/0!"], [5, -7]]
    data = leastline.read(write(SheetSpec(rows)))
    assert (data.xs, data.ys) == ([1, 3, 5], [Fraction("1.234"), Fraction("0.3"), -7])
    assert [row["line"] for row in data.skipped] == [5, 7]


@for_each_format
def test_summary_names_the_selected_sheet(write):
    workbook = write(SheetSpec([["Version", 3]], "Cover"), DATA_SHEET)
    assert leastline.read(workbook).summary.startswith("3 points from x and y on sheet data")


@for_each_format
def test_hidden_rows_are_excluded_reversibly(write):
    workbook = write(SheetSpec(XY_ROWS, hidden_rows=(3,)))
    data = leastline.read(workbook)
    assert (data.xs, get_assumed_options(data)) == ([1, 4], ["hidden_rows"])
    included = read_with_assumption_reversed(workbook, data.assumptions[0])
    assert (included.xs, included.assumptions) == ([1, 2, 4], [])


@for_each_format
def test_total_of_visible_rows_is_a_summary_row(write):
    workbook = write(SheetSpec([*XY_ROWS[:3], [3, 61], XY_ROWS[3], ["Total", 13.5]], hidden_rows=(4,)))
    assert leastline.read(workbook).ys == [2, 4.5, 7]


@for_each_format
def test_unlabelled_total_of_visible_rows_is_excluded(write):
    workbook = write(SheetSpec([*XY_ROWS[:3], [3, 61], XY_ROWS[3], [7, 13.5]], hidden_rows=(4,)))
    assert leastline.read(workbook).ys == [2, 4.5, 7]


@for_each_format
def test_sums_option_keeps_total_of_visible_rows(write):
    workbook = write(SheetSpec([*XY_ROWS[:3], [3, 61], XY_ROWS[3], [7, 13.5]], hidden_rows=(4,)))
    assert leastline.read(workbook, sums="keep").ys == [2, 4.5, 7, 13.5]


@for_each_format
def test_hidden_rows_of_a_long_sheet_are_excluded(write):
    rows = [["x", "y"], *([x, 2 * x + (0 if x % 7 else 1000)] for x in range(1, 5000))]
    fit = leastline.read(write(SheetSpec(rows, hidden_rows=set(range(8, 5001, 7))))).fit()
    assert (fit.n, fit.slope, fit.intercept) == (4999 - 714, 2, 0)


@for_each_format
def test_hidden_columns_and_sheets_can_be_named(write):
    workbook = write(
        SheetSpec([["a", "helper", "b"], [1, 9, 2], [2, 3, 5]], hidden_columns=(2,)),
        SheetSpec(XY_ROWS, "Lookup", is_visible=False),
    )
    assert leastline.read(workbook, y="helper").ys == [9, 3]
    assert leastline.read(workbook, sheet="lookup").ys == [2, 4.5, 7]


@for_each_format
def test_filter_applies_to_merged_labels(write):
    rows = [["Set", "x", "y"], ["A", 1, 2], [None, 2, 5], ["B", 1, 3], [None, 2, 8]]
    workbook = write(SheetSpec(rows, merged_ranges=("A2:A3", "A4:A5")))
    assert leastline.read(workbook, where=("Set", "B")).ys == [3, 8]


@for_each_format
def test_decimal_places_follow_the_number_format(write):
    sheets = make_sheets_with_format("0.000", (0.2, "0.200"), (1.234, "1.234"), (1 / 3, "0.333"))
    assert format_y_cells(write(*sheets)) == ["0.200", "1.234", "0.333333333333333"]
    sheets = make_sheets_with_format("#,##0", (1200, "1,200"), (1.5, "2"), (30, "30"))
    assert format_y_cells(write(*sheets)) == ["1200", "1.5", "30"]
    rows = [[1, make_percentage(0.2, "20.0%", "0.0%")], [2, make_percentage(0.425, "42.5%", "0.0%")]]
    assert format_y_cells(write(SheetSpec(rows))) == ["20.0", "42.5"]


@for_each_format
def test_fifteen_digits_are_exact(write):
    texts = ["0.123456789012345", "987654321098765", "-1.00000000000001e-200"]
    data = leastline.read(write(SheetSpec([[x, float(text)] for x, text in enumerate(texts)])))
    assert data.ys == list(map(Fraction, texts))


@for_each_format
def test_percentage_without_its_sign_raises_a_question(write):
    rows = [["t", "v"], [1, make_percentage(0.11, "11%")], [2, 20], [4, make_percentage(0.42, "42%")]]
    with pytest.raises(Question, match="“20”"):
        leastline.read(write(SheetSpec(rows)))


@for_each_format
def test_ambiguous_text_dates_raise_a_question(write):
    workbook = write(SheetSpec([["Day", "v"], ["03/04/2026", 1], ["05/04/2026", 3]], "First"), DATA_SHEET)
    with pytest.raises(Question):
        leastline.read(workbook)
    assert leastline.read(workbook, dates="dmy").xs == [0, 2]


@for_each_format
def test_numeric_cells_are_no_evidence_for_the_decimal_separator_of_text(write):
    workbook = write(SheetSpec([["x", "y"], [-0.5, "1,250"], [2.125, "2,500"], [30.25, "3,750"]]))
    with pytest.raises(Question):
        leastline.read(workbook)
    data = leastline.read(workbook, decimal="comma")
    assert (data.xs, data.ys) == ([-0.5, 2.125, 30.25], [1.25, 2.5, 3.75])


@for_each_format
@pytest.mark.parametrize("options", [{}, {"language": "de"}, {"decimal": "comma"}], ids=str)
def test_numeric_cell_has_no_thousands_separator(write, options):
    data = leastline.read(write(SheetSpec([["0,5", 1.234], ["1,5", 2.345]])), **options)
    assert (data.xs, data.ys) == ([0.5, 1.5], [Fraction("1.234"), Fraction("2.345")])


@for_each_format
def test_typed_point_does_not_reach_names_or_labels(write):
    rows = [["Dose", "t", 2.5], [0.5, 1, 2], [0.5, 2, 5], [1.5, 1, 3], [1.5, 2, 8]]
    data = leastline.read(write(SheetSpec(rows)), "t", "2.5", where=("Dose", "1.5"))
    assert (data.y_label, data.ys) == ("2.5", [3, 8])


@for_each_format
def test_quotes_and_comment_characters_in_cells_are_literal(write):
    rows = [["# id", "x", "y"], ['"a', 1, 2], ["#b", 2, 4.5], ['c"', 4, 7]]
    data = leastline.read(write(SheetSpec(rows)))
    assert (data.x_label, data.ys) == ("x", [2, 4.5, 7])


@for_each_format
def test_single_column_is_read_when_no_sheet_has_a_table(write):
    assert leastline.read(write(SheetSpec([["Version", 3]], "Cover"), SheetSpec([[5], [8], [9]]))).ys == [
        5,
        8,
        9,
    ]


@for_each_format
def test_empty_workbook_is_refused(write):
    with pytest.raises(LeastlineError):
        leastline.read(write(SheetSpec([])))


def test_date_and_duration_cells():
    dates = SheetSpec([[date(2026, 2, 1), 1], [datetime(2026, 3, 1, 12), 2]])
    assert leastline.read(write_xlsx(dates)).xs == [0, 28.5]
    durations = SheetSpec([[timedelta(seconds=90), 1], [timedelta(hours=30), 2]])
    assert leastline.read(write_xlsx(durations)).xs == [90, 108000]


def test_uncalculated_formula_is_the_reason_for_a_skipped_row():
    data = leastline.read(SAVED_WORKBOOK_DIRECTORY / "placeholder-zeros.xlsx")
    assert [(row["line"], "UNCALCULATED" in row["reason"]) for row in data.skipped] == [(4, True), (6, True)]


def test_translated_ods_error_is_missing():
    cells = [make_ods_cell(2), make_ods_cell(0, "Fehler:502"), make_ods_cell(0, "#WERT!"), make_ods_cell(7)]
    data = leastline.read(make_ods("".join(make_ods_row(make_ods_cell(x), y) for x, y in enumerate(cells))))
    assert (data.ys, [row["line"] for row in data.skipped]) == ([2, 7], [2, 3])


def test_cell_in_the_last_row_and_column_does_not_change_the_points():
    rows = "".join(f"<row><c><v>{x}</v></c><c><v>{y}</v></c></row>" for x, y in XY_ROWS[1:])
    workbook = make_xlsx(rows + '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    assert leastline.read(workbook).ys == [2, 4.5, 7]

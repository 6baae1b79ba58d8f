import pytest

from leastline import LeastlineError
from tests.workbooks.loading import for_each_format, load_cells, load_lines
from tests.workbooks.sample_sheets import DATA_SHEET, MARCH_DATES, XY_ROWS
from tests.workbooks.sheet_writers import SheetSpec, make_time, write_xlsx

LOG_SHEET = SheetSpec([["Date", "Time"], *([date, make_time(9)] for date in MARCH_DATES)], "Log")


@for_each_format
def test_lines_are_sheet_rows_of_equal_width(write):
    rows = [[], [None, "Title"], [], [None, "x", None, "y"], [None, None, None, 2.5], [None, 1]]
    assert load_cells(write(SheetSpec(rows))).text == "\nTitle\t\t\n\nx\t\ty\n\t\t2\x015\n1\t\t\n"


@for_each_format
@pytest.mark.parametrize(("gap", "expected_gap"), [(25, 25), (26, 1)])
def test_wide_gap_becomes_one_empty_column(write, gap, expected_gap):
    assert load_lines(write(SheetSpec([[1, *[None] * gap, 2]]))) == [
        "|".join(["1", *[""] * expected_gap, "2"])
    ]


@for_each_format
def test_hidden_lines_and_columns_refer_to_the_text(write):
    rows = [[], *([None, None, index, 5, 6] for index in range(4))]
    cells = load_cells(write(SheetSpec(rows, hidden_rows=(3, 4), hidden_columns=(1, 4))))
    assert (cells.hidden_lines, cells.hidden_columns) == ({3, 4}, {1})


@for_each_format
def test_empty_sheet_has_no_text(write):
    assert load_cells(write(SheetSpec([]))).text == ""


@for_each_format
@pytest.mark.parametrize(
    "first_sheet",
    [
        SheetSpec([], "Empty"),
        SheetSpec([["1. Aim", "2 springs were loaded"], ["2. Method", "3 days in room 12"]], "Notes"),
        SheetSpec([["Version", 3], ["Date", MARCH_DATES[0]], ["Samples", 12]], "Cover"),
        SheetSpec([["x", "y"], [1, 2], [2], [3]], "Form"),
        SheetSpec([["01.03.2026", "9:30"], ["03/04/2026", "9:45"]], "Text log"),
        LOG_SHEET,
        SheetSpec(XY_ROWS, "Hidden rows", hidden_rows=(2, 3, 4)),
        SheetSpec(XY_ROWS, "Hidden", is_visible=False),
    ],
    ids=lambda sheet: sheet.name,
)
def test_sheet_without_visible_measurements_is_skipped(write, first_sheet):
    assert load_cells(write(first_sheet, DATA_SHEET)).name == "data"


@for_each_format
@pytest.mark.parametrize(
    "rows",
    [[[1, 2], [2, 3]], [["1,5", "2"], ["2,5", "3"]], [MARCH_DATES, [1, 2, 3, 4, 5]]],
    ids=["numbers", "numbers as text", "transposed"],
)
def test_first_sheet_with_measurements_is_selected(write, rows):
    assert load_cells(write(SheetSpec(rows, "First"), DATA_SHEET)).name == "First"


@for_each_format
def test_fallback_prefers_a_log_and_then_the_most_numbers(write):
    cover, column = SheetSpec([["Version", 3]], "Cover"), SheetSpec([[5]] * 20, "Column")
    assert load_cells(write(cover, column, LOG_SHEET)).name == "Log"
    assert load_cells(write(cover, column, cover._replace(name="Last"))).name == "Column"


@for_each_format
def test_sheet_name_is_case_insensitive_and_may_be_hidden(write):
    workbook = write(SheetSpec([[9]], "Lookup", is_visible=False), DATA_SHEET)
    cells = load_cells(workbook, "lookup")
    assert (cells.text, cells.name, cells.sheet_names) == ("9\n", "Lookup", ("data", "Lookup"))
    with pytest.raises(LeastlineError, match="no sheet “Third”; the sheets are “Lookup”, “data”"):
        load_cells(workbook, "Third")


def test_sheet_of_uncalculated_formulas_is_refused():
    with pytest.raises(LeastlineError, match="Formulas on sheet “data” have no results"):
        load_cells(write_xlsx(SheetSpec([["x", "y"], [1, "=A2*2"], [2, "=A3*2"]])))


@for_each_format
@pytest.mark.parametrize("fraction", [0.01, 0.3, 0.6])
def test_truncated_workbook_is_refused(write, fraction):
    workbook = write(SheetSpec([[index, index] for index in range(900)]))
    with pytest.raises(LeastlineError, match="cannot be opened"):
        load_cells(workbook[: int(len(workbook) * fraction)])

import pytest

from tests.workbooks.loading import for_each_format, load_lines
from tests.workbooks.sheet_writers import SheetSpec

# The rows, the merged ranges and the expected lines.
CASES = {
    "down": ([[1, 2], [None, 3], [4, 5]], ["A1:A2"], ["1|2", "1|3", "4|5"]),
    "across": ([[1, 2], [3]], ["A2:B2"], ["1|2", "3|"]),
    "down over an empty row": ([[1, 2], [], [4, 5]], ["A1:A2", "B1:B2"], ["1|2", "", "4|5"]),
    "over an earlier value": ([[1, 2], [77, 3]], ["A1:A2"], ["1|2", "1|3"]),
    "over a row of earlier values": ([[1, 2], [77, 88], [4, 5]], ["A1:A2", "B1:B2"], ["1|2", "", "4|5"]),
    "group label": ([["A", 1], [None, 2], ["B", 3]], ["A1:A2"], ["A|1", "A|2", "B|3"]),
    "header": (
        [["Conc", "Abs"], [None, 1, 2.5], [7, 8, 9]],
        ["A1:A2", "B1:C1"],
        ["", "Conc|Abs 1|Abs 2.5", "7|8|9"],
    ),
    "header with a label column": (
        [["Tube", "Conc", "Abs"], [None, None, 1, 2], ["a", 7, 8, 9]],
        ["A1:A2", "B1:B2", "C1:D1"],
        ["", "Tube|Conc|Abs 1|Abs 2", "a|7|8|9"],
    ),
}


@for_each_format
@pytest.mark.parametrize(("rows", "merged_ranges", "expected"), CASES.values(), ids=CASES)
def test_merged_cells_are_resolved(write, rows, merged_ranges, expected):
    assert load_lines(write(SheetSpec(rows, merged_ranges=merged_ranges))) == expected

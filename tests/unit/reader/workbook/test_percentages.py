import pytest

from tests.workbooks.loading import for_each_format, load_lines
from tests.workbooks.sheet_writers import SheetSpec, make_percentage

PERCENT_20, PERCENT_42 = make_percentage(0.2, "20%"), make_percentage(0.42, "42%")
# A column's cells, and their expected text.
CASES = {
    "most are percentages": ([0.11, PERCENT_20, PERCENT_42], "11% 20% 42%"),
    "most are fractions": ([0.11, PERCENT_20, 0.42], "0·11 0·2 0·42"),
    "a tie gives percentages": ([0.11, PERCENT_20], "11% 20%"),
    "the sign was omitted": ([11, PERCENT_20, PERCENT_42], "11 20% 42%"),
    "a missing value lies between": ([0.11, "n/a", PERCENT_20, PERCENT_42], "11% n/a 20% 42%"),
}


@for_each_format
@pytest.mark.parametrize(("cells", "expected"), CASES.values(), ids=CASES)
def test_mixed_column_takes_scale_of_majority(write, cells, expected):
    lines = load_lines(write(SheetSpec([[7, cell] for cell in cells])))
    assert lines == [f"7|{cell}" for cell in expected.split()]


@for_each_format
def test_numeric_header_is_not_rescaled(write):
    assert load_lines(write(SheetSpec([["t", 1], [1, PERCENT_20], [2, PERCENT_42]]))) == [
        "t|1",
        "1|20%",
        "2|42%",
    ]


@for_each_format
@pytest.mark.parametrize("separator", [[], ["t", "v"]], ids=["empty row", "header"])
def test_separate_tables_keep_their_scales(write, separator):
    lines = load_lines(write(SheetSpec([[1, PERCENT_20], [2, PERCENT_42], separator, [1, 0.5]])))
    assert lines == ["1|20%", "2|42%", "|".join(separator), "1|0·5"]

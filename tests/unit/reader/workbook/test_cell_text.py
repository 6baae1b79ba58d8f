import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from leastline.reader.workbook.cell_text import format_number, format_numbers, is_numeric
from tests.workbooks.loading import for_each_format, load_lines
from tests.workbooks.sheet_writers import FormattedNumber, SheetSpec, make_date, make_percentage, make_time

STORED_NUMBERS = st.from_regex(r"-?[0159]{0,9}[0159](\.[0019]{1,9})?([eE][-+]?[0129]{1,2})?", fullmatch=True)


@given(st.lists(STORED_NUMBERS, min_size=1))
@example(["0.0001", "0.00001", "-0", "1.50", "01", "1.", ".5", "+1", " 1", "999999999999999", "1" + "0" * 15])
def test_bulk_formatting_equals_formatting_each_float(stored_values):
    assert format_numbers(stored_values) == [format_number(float(value)) for value in stored_values]


@pytest.mark.parametrize("text", ["5%", "%d", "%%", "%s and more than sixteen"])
def test_bulk_formatting_rejects_text(text):
    with pytest.raises(ValueError, match="could not convert"):
        format_numbers(["0.30000000000000004", text, "2"])


@pytest.mark.parametrize(
    "cell", ["7", "-1\x015e-07", "4\x012%", "1,5", "2 ± 0.1", "$5", "3 ms", "2026-03-01 12:00"]
)
def test_numbers_dates_and_quantities_are_numeric(cell):
    assert is_numeric(cell)


@pytest.mark.parametrize("cell", ["", "Run 3", "1. Introduction", "3 days in room 12", "#N/A"])
def test_labels_and_sentences_are_not_numeric(cell):
    assert not is_numeric(cell)


@for_each_format
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1.25, "1·25"),
        (1.234, "1·234"),
        (1e-7, "1e-07"),
        (0.1 + 0.2, "0·3"),
        (0.123456789012345, "0·123456789012345"),
        (987654321098765, "987654321098765"),
        (-1.00000000000001e-200, "-1·00000000000001e-200"),
        (FormattedNumber(0.2, "0.000", "0.200"), "0·200"),
        (FormattedNumber(1 / 3, "0.000", "0.333"), "0·333333333333333"),
        (FormattedNumber(1200, "#,##0", "1,200"), "1200"),
        (FormattedNumber(1200, '0.0,"k"', "1.2k"), "1200"),
        (FormattedNumber(2, '0.0 "in."', "2.0 in."), "2·0 in."),
        (FormattedNumber(1200, "#,##0.00\\ [$€-407]", "1.200,00 €"), "1200·00 €"),
        (FormattedNumber(7, '"#"0', "#7"), "7"),
        (make_percentage(0.425, "42.5%", "0.0%"), "42·5%"),
        (make_percentage(0.2, "20.0%", "0.0%"), "20·0%"),
        (make_date(46082, "2026-03-01"), "2026-03-01"),
        (make_date(46082.75, "2026-03-01T18:00:00", "h:mm"), "2026-03-01 18:00:00"),
        (make_time(49, 15), "49:15:00"),
        (make_time(0, 0, 30.5, "mm:ss.0"), "0:00:30.5"),
        ("1.25", "1.25"),
        ('Length\t(")\n in', 'Length (") in'),
        ("x" * 500, "x" * 400),
    ],
    ids=lambda value: str(value)[:20],
)
def test_cell_text(write, value, expected):
    assert load_lines(write(SheetSpec([[value]]))) == [expected]

from datetime import date
from fractions import Fraction

import pytest

from leastline import LeastlineError
from leastline.reader.typed_input import parse_typed_cells, parse_typed_number, parse_typed_numbers
from leastline.table.column import Column

YEARLESS_COLUMN = Column("Day", "date", spelling="no_year")


def to_timestamp(year, month, day):
    return Fraction((date(year, month, day) - date(1970, 1, 1)).days * 86400)


@pytest.mark.parametrize(
    ("text", "reference", "expected"),
    [
        ("15 Apr", (1905, 4, 1), (1905, 4, 15)),
        ("Apr 15", (1904, 4, 1), (1904, 4, 15)),
        ("2024-04-15", (1905, 4, 1), (1905, 4, 15)),
        ("15/4", (1905, 4, 1), (1905, 4, 15)),
        ("2 Jan", (1905, 12, 30), (1906, 1, 2)),
        ("30 Dec", (1906, 1, 2), (1905, 12, 30)),
        ("29 Feb", (1904, 3, 2), (1904, 2, 29)),
    ],
)
def test_yearless_date_takes_nearest_year(text, reference, expected):
    assert parse_typed_numbers([text], YEARLESS_COLUMN, to_timestamp(*reference)) == [to_timestamp(*expected)]


def test_yearless_date_may_have_time():
    timestamp = to_timestamp(1905, 4, 15)
    assert parse_typed_numbers(["15 Apr 6:00"], YEARLESS_COLUMN, timestamp) == [timestamp + 6 * 3600]


@pytest.mark.parametrize("text", ["29 Feb", "31 Apr", "3/4", "15 Apr 2024"])
def test_invalid_or_ambiguous_yearless_date_is_refused(text):
    with pytest.raises(LeastlineError):
        parse_typed_numbers([text], YEARLESS_COLUMN, to_timestamp(1905, 3, 1))


@pytest.mark.parametrize(
    ("text", "expected"), [("3/4", "3/4"), ("1/3", "1/3"), ("1½", "1.5"), ("2.05(3)", "2.05"), ("2,5", "2.5")]
)
def test_typed_number_is_exact(text, expected):
    assert parse_typed_number(text) == Fraction(expected)


@pytest.mark.parametrize(
    ("text", "message"), [("1/0", "denominator"), ("1,250", "1.25 or 1250"), ("six", "not a number")]
)
def test_invalid_or_ambiguous_number_is_refused(text, message):
    with pytest.raises(LeastlineError, match=message):
        parse_typed_number(text)


def test_typed_cells_are_converted_to_column_unit():
    numbers = parse_typed_cells(["0.200 mA", "900 µA", "0.0120 A", "1/8", "2.50(3)"], Column("I", unit="mA"))
    assert [numbers[row] for row in range(5)] == list(map(Fraction, ["0.2", "0.9", "12", "0.125", "2.5"]))

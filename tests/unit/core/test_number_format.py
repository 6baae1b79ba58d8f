from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leastline.core.number_format import format_correlation, format_number, round_for_display


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("3", "3"),
        ("0.1", "0.1"),
        ("1.2345678", "1.2345678"),
        ("1.23456789", "1.235"),
        ("2/3", "0.6667"),
        ("-2/3", "−0.6667"),
        ("0.999999999", "1.000"),
        ("9999.999999", "10000"),
        ("123456789.25", "123456789"),
        ("123456789012345678", "123456789012345678"),
        ("0.00003", "0.00003"),
        ("4e-15", "4e-15"),
        ("1e300", "1e300"),
    ],
)
def test_format_number_rounds_to_four_digits_unless_exact(value, text):
    assert format_number(Fraction(value)) == text


def test_halves_round_away_from_zero():
    assert [round_for_display(Fraction(v), 2, 2).text for v in ("0.125", "-0.125", "0.135")] == [
        "0.13",
        "-0.13",
        "0.14",
    ]


@given(st.fractions(-999, 999), st.integers(-40, 0), st.integers(4, 20))
def test_rounding_matches_decimal_module(value, exponent, digits):
    value *= Fraction(10) ** exponent
    rounded = round_for_display(value, digits, digits)
    oracle = Context(prec=digits, rounding=ROUND_HALF_UP).divide(value.numerator, value.denominator)
    assert Fraction(rounded.text) == rounded.value == Fraction(oracle)
    assert rounded.is_exact == (rounded.value == value)


def test_correlation_below_one_never_formats_as_one():
    assert format_correlation(1 - Fraction(1, 3 * 10**9)) == "0.99999999967"


def test_p_value_below_float_range_keeps_its_digits():
    assert format_number(Decimal("1.23456e-5000000"), 3) == "1.23e-5000000"

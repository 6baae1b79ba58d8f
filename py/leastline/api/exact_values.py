"""Conversion of Python numbers to exact decimal arrays. A float has the value of its `repr`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import repeat
from operator import mul, truediv
from typing import Any

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import MAX_DIGITS, MAX_MAGNITUDE
from leastline.core.number_format import format_exact
from leastline.reader.parsers.numbers import parse_numbers
from leastline.table.decimal_array import BLOCK_ROWS, DecimalArray, mark_missing

# The `str` of each missing value of Python, NumPy and pandas.
MISSING_VALUE_TEXTS = frozenset({"nan", "NaN", "None", "<NA>", "NaT", "masked", "--"})
_MAX_DIVISOR_BITS = 100_000


def split_into_blocks(values: Any) -> list[Any]:
    return [values[start : start + BLOCK_ROWS] for start in range(0, len(values), BLOCK_ROWS)]


def _convert_short_floats(values: Sequence[float]) -> DecimalArray | None:
    """Return `values` as decimals without calling `repr` on each, or None if they need over 15 digits.

    A decimal of up to 15 digits that rounds to a float is that float's `repr`.
    """
    decimal_places = max(len(repr(value).partition(".")[2]) for value in values[:: len(values) // 16 + 1])
    scale = 10.0**decimal_places
    if decimal_places > 12 or not math.hypot(*values) * scale < 1e15:
        return None
    mantissas = list(map(round, map(mul, values, repeat(scale))))
    return (
        DecimalArray(mantissas, -decimal_places)
        if list(map(truediv, mantissas, repeat(scale))) == values
        else None
    )


def convert_block(values: Sequence[Any], name: str) -> DecimalArray:
    """Return `values` as a decimal array, in which anything but a finite number is a missing cell."""
    value_types = set(map(type, values))
    if value_types <= {int, Fraction}:
        largest = max(map(abs, values))
        if largest > 10**MAX_MAGNITUDE or (
            Fraction in value_types and max(value.denominator for value in values) > 10**MAX_MAGNITUDE
        ):
            raise LeastlineError(
                f"{name} has a number that exceeds the limit of {MAX_DIGITS} digits and 1e±{MAX_MAGNITUDE}."
            )
        numbers = DecimalArray.from_fractions(values) if Fraction in value_types else DecimalArray(values)
        if numbers.divisor.bit_length() > _MAX_DIVISOR_BITS:
            raise LeastlineError(f"The fractions in {name} have too large a common denominator: pass floats.")
        return numbers
    if Fraction in value_types:
        non_fractions = convert_block([0 if isinstance(value, Fraction) else value for value in values], name)
        fractions = [
            value if isinstance(value, Fraction) else non_fractions[i] for i, value in enumerate(values)
        ]
        return mark_missing(convert_block(fractions, name), dict(non_fractions.missing_cells))
    if value_types == {float} and (short_decimals := _convert_short_floats(values)):
        return short_decimals
    return parse_numbers(list(map(str, values)))


def format_value_error(label: str, text: str, kind: str = "number") -> str:
    return f"{label} is {quote_text(text)}, which is not a {'finite number' if kind == 'number' else kind}."


def to_fraction(value: Any, name: str) -> Fraction:
    """Return the exact value of the argument `name`, which must be a finite number."""
    numbers = convert_block([value], name)
    if numbers.missing_cells:
        raise LeastlineError(format_value_error(name, numbers.missing_cells[0]))
    return numbers[0]


def format_number_argument(value: Any, name: str) -> str:
    """Return `value` as exact text: a string as it is, and a number as a decimal or else as a ratio."""
    if isinstance(value, str):
        return value
    fraction = to_fraction(value, name)
    return format_exact(fraction) if 10**120 % fraction.denominator == 0 else str(fraction)

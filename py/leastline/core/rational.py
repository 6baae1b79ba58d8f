"""Arithmetic on `Fraction` that the standard library lacks, and bisection."""

import math
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

# Irrational results are carried with this many digits until they are rounded for output.
HIGH_PRECISION = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN)


# math.sumprod is exact for integers and fractions, which its type stub does not accept.
compute_dot_product: Callable[[Any, Any], Any] = math.sumprod


def get_power_of_ten(exponent: int) -> Fraction:
    return Fraction(10**exponent) if exponent >= 0 else Fraction(1, 10**-exponent)


def get_magnitude(value: Fraction) -> int:
    """Return floor(log10 |value|) exactly. `value` must not be zero."""
    numerator, denominator = abs(value.numerator), value.denominator
    # The estimate from bit lengths is never too high.
    exponent = math.floor((numerator.bit_length() - denominator.bit_length() - 1) * math.log10(2))
    numerator, denominator = (
        (numerator, denominator * 10**exponent) if exponent >= 0 else (numerator * 10**-exponent, denominator)
    )
    while numerator >= denominator * 10:
        denominator *= 10
        exponent += 1
    return exponent


def to_decimal(value: Fraction) -> Decimal:
    return HIGH_PRECISION.divide(Decimal(value.numerator), Decimal(value.denominator))


def compute_sqrt(value: Fraction) -> Fraction:
    """Return the square root of `value`: exact if it is rational, and otherwise to 60 digits."""
    numerator, denominator = math.isqrt(value.numerator), math.isqrt(value.denominator)
    if numerator * numerator == value.numerator and denominator * denominator == value.denominator:
        return Fraction(numerator, denominator)
    return Fraction(HIGH_PRECISION.sqrt(to_decimal(value)))


def to_float(value: Fraction | Decimal | float | None) -> float | None:
    """Return the nearest float, or None if `value` is None, not finite or too large."""
    try:
        return None if value is None or not math.isfinite(value) else float(value)
    except OverflowError:
        return None


def bisect_root(function: Callable[[float], float], start: float, stop: float) -> float:
    """Return a root of `function` between `start` and `stop`, at which its signs must differ."""
    is_positive_at_start = function(start) > 0
    for _ in range(120):
        middle = start / 2 + stop / 2
        if middle in (start, stop):
            break
        value = function(middle)
        if value == 0:
            break
        if (value > 0) == is_positive_at_start:
            start = middle
        else:
            stop = middle
    return middle

"""Vectorized computation of the shortest decimal (the `repr`) of each double in a NumPy array."""

from fractions import Fraction
from typing import Any

import numpy as np

MAX_EXPONENT = 200  # decimal; larger exponents would overflow the products below
_MAX_DECIMAL_PLACES = MAX_EXPONENT + 20
_TIE_TOLERANCE = 1e-6  # in units of the 17th digit, in which the arithmetic error is below 1e-14
_EXACT_POWERS = [Fraction(10) ** power for power in range(-_MAX_DECIMAL_PLACES, _MAX_DECIMAL_PLACES + 1)]
# Each power of ten as the sum of two doubles.
_POWERS_HIGH = np.array(list(map(float, _EXACT_POWERS)))
_POWERS_LOW = np.array([float(power - Fraction(float(power))) for power in _EXACT_POWERS])


def _split_double(values: Any) -> tuple[Any, Any]:
    """Return Dekker's split of `values` into high and low halves, whose products are exact."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _scale_by_power_of_ten(magnitudes: Any, decimal_places: Any) -> tuple[Any, Any, Any]:
    """Return magnitudes × 10^decimal_places as an integer and a remainder, and half an ulp on that scale."""
    power, power_low = (
        part.take(decimal_places + _MAX_DECIMAL_PLACES) for part in (_POWERS_HIGH, _POWERS_LOW)
    )
    product, (a, b), (c, d) = magnitudes * power, _split_double(magnitudes), _split_double(power)
    remainder = a * c - product + a * d + b * c + b * d + magnitudes * power_low
    carry = np.rint(remainder)
    next_double = (magnitudes.view(np.int64) + 1).view(np.float64)
    return (
        product.astype(np.int64) + carry.astype(np.int64),
        remainder - carry,
        (next_double - magnitudes) * power / 2,
    )


def compute_shortest_decimals(values: Any) -> tuple[Any, Any]:
    """Return digits and decimal_places such that `repr(value)` is digits × 10^−decimal_places.

    Each magnitude must be 0 or within 10^±MAX_EXPONENT. Scaled to 17 integer digits, the interval that
    rounds to one double is 1.1 to 22 units wide. So the shortest decimal is the nearest multiple of 100
    if that is in the interval, or else of 10, or else of 1.
    """
    is_zero = values == 0
    magnitudes = np.abs(values) + is_zero
    decimal_places = 16 - np.floor(np.log10(magnitudes)).astype(np.int64)
    integer_part, remainder, half_ulp = _scale_by_power_of_ten(magnitudes, decimal_places)
    hundreds = integer_part // 100 * 100
    offset = (integer_part - hundreds) + remainder
    nearest_one, nearest_ten, nearest_hundred = (np.rint(offset / step) * step for step in (1, 10, 100))
    ten_error, hundred_error = np.abs(nearest_ten - offset), np.abs(nearest_hundred - offset)
    is_short = hundred_error < half_ulp
    digits = hundreds + np.where(
        is_short, nearest_hundred, np.where(ten_error < half_ulp, nearest_ten, nearest_one)
    ).astype(np.int64)

    # Fall back to repr for ties, the interval's endpoints, and powers of two, whose interval is asymmetric.
    is_borderline = (np.abs(ten_error - half_ulp) < _TIE_TOLERANCE) | (
        np.abs(hundred_error - half_ulp) < _TIE_TOLERANCE
    )
    is_borderline |= (np.abs(remainder) > 0.5 - _TIE_TOLERANCE) | (np.abs(ten_error - 5) < _TIE_TOLERANCE)
    is_borderline |= magnitudes.view(np.int64) << 12 == 0
    for i in np.flatnonzero(is_borderline & (hundred_error > _TIE_TOLERANCE)).tolist():
        digits[i] = Fraction(repr(float(magnitudes[i]))) * Fraction(10) ** int(decimal_places[i]) // 1

    for zero_count in (16, 8, 4, 2, 1):
        truncated = digits // 10**zero_count
        ends_in_zeros = truncated * 10**zero_count == digits
        np.copyto(digits, truncated, where=ends_in_zeros)
        decimal_places -= zero_count * ends_in_zeros
    return digits * np.sign(values).astype(np.int64), decimal_places

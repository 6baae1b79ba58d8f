"""Formatting of a value with its uncertainty, which has two significant digits and sets the value's last."""

from fractions import Fraction
from typing import NamedTuple

from .number_format import MINUS, SUPERSCRIPTS, format_power_of_ten, round_to_significant
from .rational import get_magnitude, get_power_of_ten

_ERROR_DIGITS = 2
_MAX_DIGITS = 17
_UNSCALED_MAGNITUDES = range(-4, 6)  # the powers of ten that are written without ×10ⁿ


class RoundedMeasurement(NamedTuple):
    """(value ± error) × 10^power."""

    value: str
    error: str
    power: int = 0

    @property
    def power_suffix(self) -> str:
        return f"×10{str(self.power).translate(SUPERSCRIPTS)}" if self.power else ""


def _find_last_digit_exponent(value: Fraction, error: Fraction) -> int:
    last_exponent = get_magnitude(round_to_significant(error, _ERROR_DIGITS).value) - _ERROR_DIGITS + 1
    return max(last_exponent, get_magnitude(value) - _MAX_DIGITS + 1) if value else last_exponent


def _format_fixed(value: Fraction, last_exponent: int, power: int) -> str:
    """Return value / 10^power, rounded half away from zero at the digit for 10^last_exponent."""
    significand, decimal_places = (
        int(abs(value) / get_power_of_ten(last_exponent) + Fraction(1, 2)),
        power - last_exponent,
    )
    sign = MINUS if value < 0 and significand else ""
    if decimal_places <= 0:
        return f"{sign}{significand * 10**-decimal_places}"
    digits = str(significand).rjust(decimal_places + 1, "0")
    return f"{sign}{digits[:-decimal_places]}.{digits[-decimal_places:]}"


def round_measurement(value: Fraction, error: Fraction) -> RoundedMeasurement:
    """Round `value` to the precision of `error`, which must be positive."""
    last_exponent, magnitude = _find_last_digit_exponent(value, error), get_magnitude(max(abs(value), error))
    # Nor does a large value need a power of ten if its units digit is significant.
    power = 0 if magnitude in _UNSCALED_MAGNITUDES or (magnitude > 0 >= last_exponent) else magnitude
    is_below_last_digit = error < get_power_of_ten(last_exponent)
    error_text = (
        format_power_of_ten(round_to_significant(error / get_power_of_ten(power), _ERROR_DIGITS).text)
        if is_below_last_digit
        else _format_fixed(error, last_exponent, power)
    )
    return RoundedMeasurement(_format_fixed(value, last_exponent, power), error_text, power)


def format_to_error_precision(value: Fraction, error: Fraction) -> str:
    """Return `value` alone, rounded to the precision of `error`."""
    rounded = round_measurement(value, error)
    return rounded.value + rounded.power_suffix

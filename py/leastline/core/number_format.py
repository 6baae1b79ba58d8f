"""Number formatting. A value is rounded once, half away from zero."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple

from .rational import HIGH_PRECISION, get_magnitude, get_power_of_ten

MINUS = "−"
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
EXACT_DIGITS = 8
_MAX_INTEGER_DIGITS = 21
_MAX_PADDED_DIGITS = 6  # in a rounded integer that is padded with zeros, such as 15200


class Rounded(NamedTuple):
    value: Fraction
    text: str
    is_exact: bool


def format_decimal(digits: int, exponent: int, trim: bool = True) -> str:
    """Return digits × 10^exponent in ASCII, using scientific notation only for very large or small values.

    With `trim`, trailing zeros are not significant, and are dropped.
    """
    if digits == 0:
        return "0"
    sign, digit_text = "-" if digits < 0 else "", str(Decimal(abs(digits)))
    if trim:
        trimmed = digit_text.rstrip("0")
        digit_text, exponent = trimmed, exponent + len(digit_text) - len(trimmed)
    point_index = len(digit_text) + exponent
    # Padding a rounded value with zeros would make them look significant.
    if point_index < -5 or (exponent > 0 and (point_index > _MAX_INTEGER_DIGITS or not trim)):
        return f"{sign}{digit_text[0]}{'.' if digit_text[1:] else ''}{digit_text[1:]}e{point_index - 1}"
    if exponent >= 0:
        return sign + digit_text + "0" * exponent
    if point_index > 0:
        return f"{sign}{digit_text[:point_index]}.{digit_text[point_index:]}"
    return f"{sign}0.{'0' * -point_index}{digit_text}"


def _round_significand(value: Fraction, digits: int, magnitude: int) -> tuple[int, int, bool]:
    """Return the significand and exponent of `value` to `digits` digits, and whether they are exact."""
    exponent = magnitude - digits + 1
    numerator, denominator = abs(value.numerator), value.denominator
    numerator, denominator = (
        (numerator, denominator * 10**exponent) if exponent >= 0 else (numerator * 10**-exponent, denominator)
    )
    significand, remainder = divmod(numerator, denominator)
    significand += 2 * remainder >= denominator
    if significand == 10**digits and exponent != 0:
        significand, exponent = significand // 10, exponent + 1
    return (-significand if value.numerator < 0 else significand), exponent, remainder == 0


def round_for_display(
    value: Fraction, digits: int, exact_digits: int = EXACT_DIGITS, whole_digits: int = 15
) -> Rounded:
    """Round `value` to `digits` significant digits.

    Integers, values of at most `exact_digits` digits and integer parts of at most `whole_digits` are kept.
    """
    if not value:
        return Rounded(value, "0", True)
    magnitude = get_magnitude(value)
    if value.denominator == 1 and magnitude < _MAX_INTEGER_DIGITS:
        return Rounded(value, str(value.numerator), True)
    if magnitude < whole_digits:
        digits = max(digits, magnitude + 1)
    significand, exponent, is_exact = _round_significand(value, max(digits, exact_digits), magnitude)
    if is_exact:
        return Rounded(value, format_decimal(significand, exponent), True)
    significand, exponent, _ = _round_significand(value, digits, magnitude)
    return Rounded(
        significand * get_power_of_ten(exponent), format_decimal(significand, exponent, trim=False), False
    )


def round_to_significant(value: Fraction, digits: int) -> Rounded:
    """Round `value` to at most `digits` significant digits, even if it is an integer."""
    if not value:
        return Rounded(value, "0", True)
    significand, exponent, is_exact = _round_significand(value, digits, get_magnitude(value))
    is_padded = exponent > 0 and digits + exponent <= _MAX_PADDED_DIGITS
    text = format_decimal(significand, exponent, trim=is_padded or (is_exact and exponent <= 0))
    return Rounded(significand * get_power_of_ten(exponent), text, is_exact)


def format_power_of_ten(text: str) -> str:
    """Rewrite scientific notation such as 1.5e-7 as 1.5×10⁻⁷."""
    digits, _, exponent = text.partition("e")
    return f"{digits}×10{exponent.translate(SUPERSCRIPTS)}" if exponent else text


def format_minus_sign(text: str) -> str:
    return MINUS + text[1:] if text.startswith("-") else text


def format_number(value: Fraction | Decimal | float, digits: int = 4) -> str:
    """Return `value` for display, with `digits` significant digits and a typographic minus sign."""
    if isinstance(value, Decimal):
        # A p value can be far too small to turn into a fraction.
        if value and value.adjusted() < -6:
            mantissa = value.scaleb(-value.adjusted(), HIGH_PRECISION)
            rounded = mantissa.quantize(Decimal(1).scaleb(1 - digits), ROUND_HALF_UP)
            carry = rounded == 10
            return f"{rounded / 10 if carry else rounded:.{digits - 1}f}e{value.adjusted() + carry}"
        value = Fraction(value)
    if isinstance(value, float):
        return format_minus_sign(round_for_display(Fraction(f"{value:.14e}"), digits, digits).text)
    return format_minus_sign(round_for_display(value, digits, whole_digits=9).text)


def format_correlation(value: Fraction) -> str:
    """Return r or R² with enough digits that only a perfect fit shows as 1."""
    distance = 1 - abs(value)
    return format_number(value, max(4, min(17, 1 - get_magnitude(distance))) if distance > 0 else 4)


def format_exact(value: Fraction) -> str:
    """Return `value` in ASCII: exact if it is a decimal of up to 120 digits, and otherwise to 17."""
    return round_for_display(value, 17, 120).text


def format_percent(fraction: Fraction) -> str:
    return f"{format_exact(100 * fraction)}%"


def format_float(value: Fraction) -> str:
    """Return the shortest text of the nearest float, or 17 digits if `value` is outside the float range."""
    return (
        repr(float(value))
        if not value or abs(get_magnitude(value)) < 307
        else round_for_display(value, 17).text
    )


def format_display_number(value: Fraction | Decimal | float, digits: int = 4) -> str:
    """Return `value` rounded to `digits`, with any exponent written as ×10ⁿ."""
    return format_power_of_ten(format_number(value, digits))

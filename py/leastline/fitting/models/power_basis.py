"""Polynomials as lists of coefficients, in ascending order of power."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from leastline.core.number_format import round_to_significant
from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.fitting.points import Points
from leastline.formula.expression import Expression, X, make_group, make_linear_combination

from .fitted_function import LiteralFactory

_MAX_CANCELLATION = 100  # terms this many times larger than their sum lose two of a spreadsheet's 15 digits


def evaluate_polynomial(coefficients: Sequence[Any], x: Any) -> Any:
    """Return the value at `x` by Horner's method."""
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total


def shift_polynomial(coefficients: Sequence[Fraction], centre: Fraction) -> list[Fraction]:
    """Return the coefficients in powers of x − `centre`, by a Taylor shift in integer arithmetic."""
    scale, degree = lcm(*(c.denominator for c in coefficients)), len(coefficients) - 1
    numerator, denominator = centre.as_integer_ratio()
    shifted = [int(c * scale) * denominator ** (degree - k) for k, c in enumerate(coefficients)]
    for start in range(degree):
        for k in range(degree - 1, start - 1, -1):
            shifted[k] += numerator * shifted[k + 1]
    return [Fraction(c, scale * denominator ** (degree - k)) for k, c in enumerate(shifted)]


def build_polynomial(terms: Iterable[tuple[int, Expression]], variable: Expression) -> Expression:
    """Return the sum of `terms`, each a power of `variable` and its coefficient."""
    return make_linear_combination(
        [(coefficient, variable**k if k > 1 else variable if k else None) for k, coefficient in terms]
    )


def build_centred_polynomial(
    coefficients: Sequence[Fraction], points: Points, make_literal: LiteralFactory
) -> Expression | None:
    """Return the polynomial about a round x among `points`, or None if the powers of x do not cancel."""
    (low, high), (y_low, y_high) = points.x_bounds, points.y_bounds
    absolute_term_sum = evaluate_polynomial(list(map(abs, coefficients)), max(-low, high))
    if low == high or absolute_term_sum <= _MAX_CANCELLATION * max(-y_low, y_high):
        return None
    step = get_power_of_ten(get_magnitude(high - low) - 1)
    centre = round_to_significant(round((low + high) / 2 / step) * step, 15).value
    variable = make_group(make_linear_combination([(X, None), (make_literal(-centre), None)]))
    terms = list(enumerate(map(make_literal, shift_polynomial(coefficients, centre))))
    return build_polynomial(reversed(terms), variable)

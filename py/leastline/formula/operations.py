"""The one table of operators, constants and functions, from which every evaluator works."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from leastline.core.limits import MAX_MAGNITUDE
from leastline.core.rational import HIGH_PRECISION, compute_sqrt, to_decimal

from .expression import LITERAL_1, LITERAL_2, PI, Expression, make_call, make_integer

MAX_EXACT_BITS = 40_000
_PI_VALUE = Fraction("3.14159265358979323846264338327950288419716939937510582097494")

type _Partials = Callable[..., list[Expression]]


class Operation(NamedTuple):
    """Each function takes one argument for each operand."""

    evaluate_fractions: Callable[..., Fraction]
    evaluate_floats: Callable[..., float]
    get_partials: _Partials  # the partial derivative with respect to each operand
    python_template: str = ""  # if Python has an operator for it


def to_bounded_fraction(value: Decimal) -> Fraction:
    """Return `value` as a fraction, or raise OverflowError: 10^(10^9) would exhaust the memory."""
    if value and abs(value.adjusted()) > 3 * MAX_MAGNITUDE:
        raise OverflowError
    return Fraction(value)


def _compute_power(base: Fraction, exponent: Fraction) -> Fraction:
    bit_count = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bit_count * abs(exponent) <= MAX_EXACT_BITS:
        return base**exponent.numerator
    return to_bounded_fraction(HIGH_PRECISION.power(to_decimal(base), to_decimal(exponent)))


def _get_power_partials(base: Expression, exponent: Expression) -> list[Expression]:
    power = base**exponent
    by_exponent = power if base.kind == "euler" else power * make_call("ln", base)
    return [exponent * base ** (exponent - LITERAL_1), by_exponent]


def _wrap_decimal_function(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    """Return `function` for fractions, cached: 60 digits are slow, and a drag needs ln 2 in every frame."""
    return lru_cache(maxsize=16)(lambda value: to_bounded_fraction(function(to_decimal(value))))


def _define_float_function(function: Callable[[float], float], get_partials: _Partials) -> Operation:
    return Operation(lambda value: Fraction(function(float(value))), function, get_partials)


def _define_logarithm(
    base: int, decimal_function: Callable[[Decimal], Decimal], float_function: Callable[[float], float]
) -> Operation:
    return Operation(
        _wrap_decimal_function(decimal_function),
        float_function,
        lambda u: [LITERAL_1 / (u * make_call("ln", make_integer(base)))],
    )


FUNCTIONS = {
    "sqrt": Operation(compute_sqrt, math.sqrt, lambda u: [LITERAL_1 / (LITERAL_2 * make_call("sqrt", u))]),
    "ln": Operation(_wrap_decimal_function(HIGH_PRECISION.ln), math.log, lambda u: [LITERAL_1 / u]),
    "log": _define_logarithm(10, HIGH_PRECISION.log10, math.log10),
    "log10": _define_logarithm(10, HIGH_PRECISION.log10, math.log10),
    "log2": _define_logarithm(
        2, lambda value: HIGH_PRECISION.divide(HIGH_PRECISION.ln(value), HIGH_PRECISION.ln(2)), math.log2
    ),
    "exp": Operation(_wrap_decimal_function(HIGH_PRECISION.exp), math.exp, lambda u: [make_call("exp", u)]),
    "abs": Operation(abs, abs, lambda u: [u / make_call("abs", u)]),
    "sin": _define_float_function(math.sin, lambda u: [make_call("cos", u)]),
    "cos": _define_float_function(math.cos, lambda u: [-make_call("sin", u)]),
    "tan": _define_float_function(math.tan, lambda u: [LITERAL_1 / make_call("cos", u) ** 2]),
    "asin": _define_float_function(math.asin, lambda u: [LITERAL_1 / make_call("sqrt", LITERAL_1 - u**2)]),
    "acos": _define_float_function(math.acos, lambda u: [-LITERAL_1 / make_call("sqrt", LITERAL_1 - u**2)]),
    "atan": _define_float_function(math.atan, lambda u: [LITERAL_1 / (LITERAL_1 + u**2)]),
    "sinh": _define_float_function(math.sinh, lambda u: [make_call("cosh", u)]),
    "cosh": _define_float_function(math.cosh, lambda u: [make_call("sinh", u)]),
    "tanh": _define_float_function(math.tanh, lambda u: [LITERAL_1 - make_call("tanh", u) ** 2]),
    "erf": _define_float_function(
        math.erf, lambda u: [LITERAL_2 / make_call("sqrt", PI) * make_call("exp", -(u**2))]
    ),
}

OPERATIONS = FUNCTIONS | {
    "add": Operation(operator.add, operator.add, lambda u, v: [LITERAL_1, LITERAL_1], "({0} + {1})"),
    "subtract": Operation(operator.sub, operator.sub, lambda u, v: [LITERAL_1, -LITERAL_1], "({0} - {1})"),
    "multiply": Operation(operator.mul, operator.mul, lambda u, v: [v, u], "({0} * {1})"),
    "divide": Operation(
        operator.truediv, operator.truediv, lambda u, v: [LITERAL_1 / v, -(u / v / v)], "({0} / {1})"
    ),
    "negate": Operation(operator.neg, operator.neg, lambda u: [-LITERAL_1], "(-{0})"),
    "group": Operation(operator.pos, operator.pos, lambda u: [LITERAL_1], "{0}"),
    "power": Operation(_compute_power, math.pow, _get_power_partials),
    "pi": Operation(lambda: _PI_VALUE, lambda: math.pi, list),
    "euler": Operation(lambda: FUNCTIONS["exp"].evaluate_fractions(Fraction(1)), lambda: math.e, list),
}

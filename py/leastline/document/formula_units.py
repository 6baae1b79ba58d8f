"""Dimensional analysis of an axis formula, and conversion of angles in degrees."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.unit_powers import Powers, format_unit, multiply_powers
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import PI, Expression, find_symbol_names, make_integer

DEGREE_UNITS = ("°", "º", "deg", "degree", "degrees")
PRODUCT_KINDS = ("multiply", "divide")
_TEMPERATURE_UNITS = ("K", "°F", "°C", "ºC", "℃", "C", "deg·C")
_TEMPERATURE_OFFSETS = (273, 32, 460)  # rounded, between the Celsius, Kelvin, Fahrenheit and Rankine scales
_TEMPERATURE_CONVERSIONS = {("°C", "add", 273): "K", ("K", "subtract", 273): "°C"}
_ANGLE_FACTOR_RANGES = ((0.017, 0.018), (3.1, 3.2), (57, 58))  # around π/180, π and 180/π


def _evaluate_constant(expression: Expression) -> Fraction | None:
    """Return the value of `expression`, or None if it has symbols or is undefined."""
    with suppress(Undefined):
        return None if find_symbol_names(expression) else evaluate_expression(expression)
    return None


def _infer_sum_unit(expression: Expression, units: Mapping[str, Powers | None]) -> Powers | None:
    first, *others = (infer_unit(term, units) for term in expression.children if find_symbol_names(term))
    offset = round(next(filter(None, map(_evaluate_constant, expression.children)), 0))
    if first and (unit := format_unit(first)) in _TEMPERATURE_UNITS and offset in _TEMPERATURE_OFFSETS:
        new_unit = _TEMPERATURE_CONVERSIONS.get(
            (unit if unit in ("K", "°F") else "°C", expression.kind, offset)
        )
        return {new_unit: Fraction(1)} if new_unit else None
    return first if all(other == first for other in others) else None


def infer_unit(expression: Expression, units: Mapping[str, Powers | None]) -> Powers | None:
    """Return the unit of `expression` from the `units` of its symbols, or None if it is unknown.

    A constant factor makes it unknown, since that may be a conversion, as in x/100.
    """
    kind, children = expression.operation, expression.children
    if kind == "symbol":
        return units[expression.text]
    if not find_symbol_names(expression):
        return {} if _evaluate_constant(expression) == 1 else None
    if kind in ("add", "subtract", "negate", "group", "abs"):
        return _infer_sum_unit(expression, units)
    if kind not in (*PRODUCT_KINDS, "power", "sqrt"):
        return {}
    if (first := infer_unit(children[0], units)) is None:
        return None
    if kind in PRODUCT_KINDS:
        second = infer_unit(children[1], units)
        return None if second is None else multiply_powers(first, second, -1 if kind == "divide" else 1)
    exponent = Fraction(1, 2) if kind == "sqrt" else _evaluate_constant(children[1])
    return None if exponent is None or exponent.denominator > 4 else multiply_powers({}, first, exponent)


def _has_angle_conversion(expression: Expression) -> bool:
    is_factor = any(low < expression.value < high for low, high in _ANGLE_FACTOR_RANGES)
    return expression.kind == "pi" or is_factor or any(map(_has_angle_conversion, expression.children))


def convert_degrees_to_radians(expression: Expression, angles: Collection[str]) -> Expression:
    """Multiply by π/180 each trigonometric argument that uses one of `angles` and does not convert it."""
    children = [convert_degrees_to_radians(child, angles) for child in expression.children]
    if expression.kind == "call" and expression.text in ("sin", "cos", "tan"):
        (argument,) = children
        if any(name in angles for name in find_symbol_names(argument)) and not _has_angle_conversion(
            argument
        ):
            children = [argument * PI / make_integer(180)]
    return Expression(expression.kind, *children, text=expression.text, value=expression.value)

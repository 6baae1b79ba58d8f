"""Evaluate an expression: exactly if it is rational, else to about 60 digits (15 for trigonometry)."""

import decimal
from collections.abc import Mapping
from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.rational import to_decimal

from .expression import Expression
from .operations import MAX_EXACT_BITS, OPERATIONS, to_bounded_fraction


def _evaluate_node(node: Expression, values: Mapping[str, Fraction]) -> Fraction:
    if node.kind == "number":
        return node.value
    if node.kind == "symbol":
        return values[node.text]
    operands = (_evaluate_node(child, values) for child in node.children)
    result = OPERATIONS[node.operation].evaluate_fractions(*operands)
    is_too_long = result.numerator.bit_length() + result.denominator.bit_length() > 2 * MAX_EXACT_BITS
    return to_bounded_fraction(to_decimal(result)) if is_too_long else result


def evaluate_expression(expression: Expression, values: Mapping[str, Fraction] | None = None) -> Fraction:
    """Return the value of `expression` for the symbols' `values`, or raise `Undefined`."""
    try:
        return _evaluate_node(expression, values or {})
    except ZeroDivisionError:
        raise Undefined("It divides by zero.") from None
    except OverflowError, decimal.Overflow:
        raise Undefined("Its value is too large or too small to compute.") from None
    except ValueError, decimal.InvalidOperation:
        raise Undefined("It applies a root, power or function outside its domain.") from None

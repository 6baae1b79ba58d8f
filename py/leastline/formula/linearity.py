"""Detect linear parameters and polynomials in a simplified expression."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import reduce
from itertools import zip_longest

from .derivative import compute_derivative
from .evaluator import evaluate_expression
from .expression import LITERAL_0, Expression, find_symbol_names, is_literal
from .substitution import simplify_expression

_MAX_DEGREE = 20


def _compute_degree(expression: Expression, names: Collection[str]) -> int:
    """Return the total degree in `names`: 0, 1, or at least 2 for anything nonlinear."""
    if not expression.children:
        return int(expression.kind == "symbol" and expression.text in names)
    degrees = [_compute_degree(child, names) for child in expression.children]
    if expression.kind in ("add", "subtract", "negate"):
        return max(degrees)
    if expression.kind == "multiply":
        return sum(degrees)
    return degrees[0] + 2 * degrees[1] if expression.kind == "divide" else 2 * max(degrees)


def find_linear_parameters(expression: Expression, names: Sequence[str]) -> list[str]:
    """Return a maximal subset of `names` in which `expression` is jointly linear. For a·b·x it is [a]."""
    linear_names: list[str] = []
    for name in names:
        if _compute_degree(expression, [*linear_names, name]) <= 1:
            linear_names.append(name)
    return linear_names


def _remove_linear_terms(node: Expression, linear_names: Sequence[str]) -> Expression:
    """Return `node` with `linear_names` set to 0. 0/v becomes 0, as the basis functions still contain v."""
    if find_symbol_names(node).isdisjoint(linear_names):
        return node
    if not node.children:
        return LITERAL_0
    children = (_remove_linear_terms(child, linear_names) for child in node.children)
    offset = simplify_expression(Expression(node.kind, *children))
    unsigned = offset.children[0] if offset.kind == "negate" else offset
    return LITERAL_0 if unsigned.kind == "divide" and is_literal(unsigned.children[0], 0) else offset


def split_linear_terms(
    expression: Expression, linear_names: Sequence[str]
) -> tuple[list[Expression], Expression]:
    """Return (basis, offset) such that `expression` = Σ linear_names[i]·basis[i] + offset."""
    basis = [simplify_expression(compute_derivative(expression, name)) for name in linear_names]
    return basis, _remove_linear_terms(expression, linear_names)


def _multiply_polynomials(u: list[Fraction], v: list[Fraction]) -> list[Fraction]:
    product = [Fraction(0)] * (len(u) + len(v) - 1)
    for i, u_coefficient in enumerate(u):
        for j, v_coefficient in enumerate(v):
            product[i + j] += u_coefficient * v_coefficient
    return product


def extract_polynomial(expression: Expression) -> list[Fraction] | None:
    """Return the coefficients of an expression in x, constant first, or None if it is not a polynomial."""
    if not find_symbol_names(expression):
        return [evaluate_expression(expression)]
    match expression.kind, [extract_polynomial(child) for child in expression.children]:
        case "symbol", []:
            return [Fraction(0), Fraction(1)]
        case "negate", [list(u)]:
            return [-coefficient for coefficient in u]
        case "add" | "subtract" as kind, [list(u), list(v)]:
            sign = 1 if kind == "add" else -1
            return [a + sign * b for a, b in zip_longest(u, v, fillvalue=Fraction(0))]
        case "multiply", [list(u), list(v)] if len(u) + len(v) - 2 <= _MAX_DEGREE:
            return _multiply_polynomials(u, v)
        case "divide", [list(u), [divisor]] if divisor:
            return [coefficient / divisor for coefficient in u]
        case "power", [list(u), [exponent]] if exponent in range(_MAX_DEGREE // max(len(u) - 1, 1) + 1):
            return reduce(_multiply_polynomials, [u] * int(exponent), [Fraction(1)])
    return None

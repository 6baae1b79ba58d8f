"""Substitution of symbols, and the simplification that usually follows it."""

from collections.abc import Mapping

from .expression import LITERAL_0, LITERAL_1, Expression, is_literal, make_call


def substitute_symbols(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    """Return `expression` with each symbol in `values` replaced, and its structure otherwise unchanged."""
    if not expression.children:
        return values.get(expression.text, expression) if expression.kind == "symbol" else expression
    children = (substitute_symbols(child, values) for child in expression.children)
    return Expression(expression.kind, *children, text=expression.text)


def _simplify_negation(u: Expression) -> Expression:
    if u.kind == "negate":
        return u.children[0]
    return u if is_literal(u, 0) else -u


def _simplify_sum(u: Expression, v: Expression) -> Expression:
    if is_literal(u, 0) or is_literal(v, 0):
        return v if is_literal(u, 0) else u
    return u - v.children[0] if v.kind == "negate" else u + v


def _simplify_product(u: Expression, v: Expression) -> Expression:
    if is_literal(u, 0) or is_literal(v, 0):
        return LITERAL_0
    if is_literal(u, 1) or is_literal(v, 1):
        return v if is_literal(u, 1) else u
    for factor, other_factor in ((u, v), (v, u)):
        if factor.kind == "divide" and is_literal(factor.children[0], 1):
            return other_factor / factor.children[1]
    return u * v


def _simplify_binary(kind: str, u: Expression, v: Expression) -> Expression:
    if kind in ("add", "subtract"):
        return _simplify_sum(u, v if kind == "add" else _simplify_negation(v))
    if kind == "power":
        return LITERAL_1 if is_literal(v, 0) else u if is_literal(v, 1) else u**v
    if u.kind == "negate":
        return _simplify_negation(_simplify_binary(kind, u.children[0], v))
    if v.kind == "negate":
        return _simplify_negation(_simplify_binary(kind, u, v.children[0]))
    if kind == "divide":
        return u if is_literal(v, 1) else u / v
    return _simplify_product(u, v)


def simplify_expression(expression: Expression) -> Expression:
    """Return `expression` without groups or identity elements, and with each term's negation outermost."""
    match expression.kind, [simplify_expression(child) for child in expression.children]:
        case kind, [u, v]:
            return _simplify_binary(kind, u, v)
        case "group", [u]:
            return u
        case "negate", [u]:
            return _simplify_negation(u)
        case "call", [u]:
            return make_call(expression.text, u)
    return expression

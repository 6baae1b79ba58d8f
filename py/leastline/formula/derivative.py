"""Symbolic differentiation."""

from .expression import LITERAL_0, LITERAL_1, Expression, find_symbol_names
from .operations import OPERATIONS


def compute_derivative(expression: Expression, name: str) -> Expression:
    """Return the unsimplified derivative of `expression` with respect to the symbol `name`.

    An operand without `name` adds no term, so the derivative of x² has no ln(x), which fails for x < 0.
    """
    if not expression.children:
        return LITERAL_1 if name in find_symbol_names(expression) else LITERAL_0
    partials = OPERATIONS[expression.operation].get_partials(*expression.children)
    terms = [
        partial * compute_derivative(child, name)
        for partial, child in zip(partials, expression.children, strict=True)
        if name in find_symbol_names(child)
    ]
    return sum(terms[1:], terms[0]) if terms else LITERAL_0

"""The expression tree, built with Python's operators.

The tree holds structure only. `typography.py` adds the parentheses and multiplication signs for display.
"""

from collections.abc import Sequence
from fractions import Fraction

from leastline.core.number_format import Rounded

SUM_KINDS = ("add", "subtract")


class Expression:
    """A node of the tree.

    `kind` is one of:
    - "number", with its `value` (never negative) and its digits in `text`
    - "symbol" or "call", with the name of the symbol or function in `text`
    - an operator or constant in `operations.OPERATIONS`; "group" is a pair of explicit parentheses
    - "sum" (Σ), "mean" or "partial" (∂), which can only be rendered
    """

    __slots__ = ("children", "kind", "text", "value")

    def __init__(
        self, kind: str, *children: Expression, text: str = "", value: Fraction = Fraction(0)
    ) -> None:
        self.kind = kind
        self.children = children
        self.text = text
        self.value = value

    def __add__(self, other: Expression) -> Expression:
        return Expression("add", self, other)

    def __sub__(self, other: Expression) -> Expression:
        return Expression("subtract", self, other)

    def __neg__(self) -> Expression:
        return Expression("negate", self)

    def __mul__(self, other: Expression) -> Expression:
        return Expression("multiply", self, other)

    def __truediv__(self, other: Expression) -> Expression:
        return Expression("divide", self, other)

    def __pow__(self, exponent: Expression | int) -> Expression:
        return Expression("power", self, make_integer(exponent) if isinstance(exponent, int) else exponent)

    @property
    def operation(self) -> str:
        """The node's key in `operations.OPERATIONS`."""
        return self.text if self.kind == "call" else self.kind


def find_symbol_names(expression: Expression) -> set[str]:
    if expression.kind == "symbol":
        return {expression.text}
    return {name for child in expression.children for name in find_symbol_names(child)}


def is_literal(expression: Expression, value: int) -> bool:
    """Return whether `expression` is the integer literal `value`. A rounded 1.000 is not the literal 1."""
    return expression.kind == "number" and expression.text == str(value)


def make_group(expression: Expression) -> Expression:
    return Expression("group", expression)


def make_symbol(name: str) -> Expression:
    return Expression("symbol", text=name)


def make_call(function_name: str, argument: Expression) -> Expression:
    """Return a call of `function_name`, which is a key of `operations.FUNCTIONS`."""
    return Expression("call", argument, text=function_name)


def make_integer(value: int) -> Expression:
    return make_number(Rounded(Fraction(value), str(value), True))


def make_number(rounded: Rounded) -> Expression:
    magnitude = Expression("number", text=rounded.text.lstrip("-"), value=abs(rounded.value))
    return -magnitude if rounded.value < 0 else magnitude


def make_fraction(value: Fraction) -> Expression:
    if value.denominator == 1:
        return make_integer(value.numerator)
    magnitude = make_integer(abs(value.numerator)) / make_integer(value.denominator)
    return -magnitude if value < 0 else magnitude


def make_term(coefficient: Expression, factor: Expression | None) -> Expression:
    """Return `coefficient` × `factor`, with any negation outermost and without a coefficient of 1."""
    if coefficient.kind == "negate":
        return -make_term(coefficient.children[0], factor)
    if factor is None:
        return coefficient
    return factor if is_literal(coefficient, 1) else coefficient * factor


def make_linear_combination(pairs: Sequence[tuple[Expression, Expression | None]]) -> Expression:
    """Return the sum of (coefficient, factor) `pairs`, omitting zero terms and subtracting negative ones."""
    terms = [
        make_term(coefficient, factor) for coefficient, factor in pairs if not is_literal(coefficient, 0)
    ]
    total = terms[0] if terms else LITERAL_0
    for term in terms[1:]:
        total = total - term.children[0] if term.kind == "negate" else total + term
    return total


LITERAL_0, LITERAL_1, LITERAL_2 = make_integer(0), make_integer(1), make_integer(2)
X, Y = make_symbol("x"), make_symbol("y")
EULER, PI = Expression("euler"), Expression("pi")

"""The elements of a derivation, and substitution of numbers that keeps the printed arithmetic correct."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from leastline.core.errors import Undefined
from leastline.core.number_format import Rounded, format_number, round_for_display
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import Expression, make_fraction, make_number
from leastline.formula.renderer import render_expression
from leastline.table.block import RowPosition
from leastline.views.figure.illustration import Illustration

_SHOWN_DIGITS = 6
MAX_EXACT_DIGITS = 24  # the longest decimal that is printed without rounding
_NUMERATOR_LIMIT, _DENOMINATOR_LIMIT = 10**7, 10**4


# A function that builds a formula, and the values of its arguments.
type Substitution = tuple[Callable[..., Expression], Sequence[Fraction]]


class Formula(NamedTuple):
    """A chain of (relation, expression) pairs, such as m = … = … ≈ …. The first relation is ""."""

    sides: list[tuple[str, Expression]]
    is_symbolic: bool = False


class CalculationTable(NamedTuple):
    header: list[Expression]
    rows: Sequence[tuple[RowPosition | None, list[str]]]  # None marks omitted rows
    totals: list[str]


type Parts = list[str | Formula | CalculationTable]


class Parabola(NamedTuple):
    """A sketch of E against one unknown."""

    unknown: str
    vertex_label: str


class Step(NamedTuple):
    title: str
    parts: Parts
    illustration: Illustration | None = None
    parabola: Parabola | None = None


def state_identity(*sides: Expression) -> Formula:
    """Return the symbolic identity that equates `sides`."""
    return Formula([("=" if i else "", side) for i, side in enumerate(sides)], is_symbolic=True)


def to_exact_expression(value: Fraction, max_digits: int) -> Expression | None:
    """Return `value` as an exact decimal or fraction, or None if neither is short enough."""
    rounded = round_for_display(value, 1, max_digits)
    if rounded.is_exact:
        return make_number(rounded)
    return make_fraction(value) if is_short_fraction(value) else None


def _round_operand(value: Fraction, digits: int) -> Expression:
    """Return `value` rounded to `digits`, without trailing zeros: the formula's ≈ marks it as inexact."""
    rounded = round_for_display(value, digits)
    return make_number(rounded if "e" in rounded.text else round_for_display(rounded.value, digits, digits))


def is_short_fraction(value: Fraction) -> bool:
    return abs(value.numerator) < _NUMERATOR_LIMIT and value.denominator < _DENOMINATOR_LIMIT


def format_cell(value: Fraction, max_digits: int = MAX_EXACT_DIGITS) -> str:
    rounded = round_for_display(value, _SHOWN_DIGITS, max_digits)
    return ("" if rounded.is_exact else "≈ ") + render_expression(make_number(rounded))


def get_relation(rounded: Rounded) -> str:
    return "=" if rounded.is_exact else "≈"


def format_approximately(value: Fraction, digits: int) -> str:
    """Return `value` to `digits`, preceded by "about" if that is not exact."""
    return ("" if round_for_display(value, digits).is_exact else "about ") + format_number(value, digits)


def _format_result(value: Fraction, as_fraction: bool, max_digits: int) -> list[tuple[str, Expression]]:
    rounded = round_for_display(value, _SHOWN_DIGITS, max_digits)
    shows_fraction = (
        value.denominator > 1 and is_short_fraction(value) and (as_fraction or not rounded.is_exact)
    )
    decimal = (get_relation(rounded), make_number(rounded))
    return [("=", make_fraction(value)), decimal] if shows_fraction else [decimal]


def show_calculation(
    name: Expression,
    value: Fraction,
    *substitutions: Substitution,
    as_fraction: bool = False,
    max_digits: int = MAX_EXACT_DIGITS,
) -> Formula:
    """Return the chain `name` = each of `substitutions` = `value`.

    Long operands are rounded to the fewest digits at which the printed arithmetic is still correct.
    """
    sides, is_exact = [("", name)], True
    for formula, operands in substitutions:
        exact_operands = [to_exact_expression(operand, max_digits) for operand in operands]
        digits = _SHOWN_DIGITS
        while True:
            substituted = formula(
                *(
                    exact or _round_operand(operand, digits)
                    for exact, operand in zip(exact_operands, operands, strict=True)
                )
            )
            if all(exact_operands) or _is_close(substituted, value) or digits > 1500:
                break
            digits += 1 + digits // 4
        sides.append(("=" if is_exact and all(exact_operands) else "≈", substituted))
        is_exact = all(exact_operands)
    for relation, result in _format_result(value, as_fraction, max_digits):
        if render_expression(result) != render_expression(sides[-1][1]):
            sides.append((relation if is_exact else "≈", result))
            is_exact = True
    return Formula(sides)


def _is_close(expression: Expression, value: Fraction) -> bool:
    try:
        error = abs(evaluate_expression(expression) - value)
    except Undefined:
        return False
    return error <= abs(value) / 10**_SHOWN_DIGITS if value else error < Fraction(1, 10**_SHOWN_DIGITS)


def substitute_numbers(
    formula: Callable[..., Sequence[Expression]],
    operands: Sequence[Fraction],
    max_digits: int = MAX_EXACT_DIGITS,
) -> Formula:
    """Return an equation with `operands` substituted and its unknowns left, such as 55m + 15b = 69."""
    exact_operands = [to_exact_expression(operand, max_digits) for operand in operands]
    left, right = formula(
        *(
            exact or _round_operand(operand, min(max_digits, 12))
            for exact, operand in zip(exact_operands, operands, strict=True)
        )
    )
    return Formula([("", left), ("=" if all(exact_operands) else "≈", right)])

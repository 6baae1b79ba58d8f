import pytest

from leastline.formula.curve import parse_curve
from leastline.formula.expression import LITERAL_2, X, Y, make_integer, make_symbol
from leastline.formula.renderer import render_expression
from leastline.formula.substitution import substitute_symbols

A = make_symbol("a")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (A - (X + Y), "a − (x + y)"),
        (A + -X * Y, "a + (−xy)"),
        ((A + X) * Y, "(a + x)·y"),
        (LITERAL_2 * (X - A), "2(x − a)"),
        (LITERAL_2 * -LITERAL_2, "2·(−2)"),
        ((-X) ** 2, "(−x)²"),
    ],
)
def test_parentheses_and_dots_follow_from_the_structure(expression, expected):
    assert render_expression(expression) == expected


def test_explicit_products_separate_symbols_but_not_a_coefficient():
    assert render_expression(LITERAL_2 * X * Y, explicit_products=True) == "2x·y"


def test_only_a_curve_simplifies_after_substitution():
    curve, values = parse_curve("a*x + b"), {"a": make_integer(1), "b": make_integer(-3)}
    assert render_expression(substitute_symbols(curve.expression, values)) == "1x + (−3)"
    assert render_expression(curve.substitute(values)) == "x − 3"

import math
from fractions import Fraction

import pytest

from leastline import LeastlineError
from leastline.formula.derivative import compute_derivative
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.parser import MAX_DEPTH, MAX_LENGTH, FormulaError, parse_formula

X = 1.7
FORMULAS = {
    "2x": lambda x: 2 * x,
    "3x² - x⁻¹": lambda x: 3 * x**2 - 1 / x,
    "-x^2": lambda x: -(x**2),
    "2**x^2": lambda x: 2 ** (x**2),
    "4π²/x": lambda x: 4 * math.pi**2 / x,
    "√x + √(x+1)": lambda x: math.sqrt(x) + math.sqrt(x + 1),
    "ln2/x": lambda x: math.log(2) / x,
    "ln(x) × log(x)": lambda x: math.log(x) * math.log10(x),
    "(x+1)(x−1)": lambda x: x * x - 1,
    "1,5e-3*x": lambda x: 0.0015 * x,
    "e^(-x) + exp(2x)": lambda x: math.exp(-x) + math.exp(2 * x),
    "x^x": lambda x: x**x,
    "atan(x) - sin(x)cos(x)": lambda x: math.atan(x) - math.sin(x) * math.cos(x),
    "1 - x - 2/x/3": lambda x: 1 - x - 2 / x / 3,
}


@pytest.mark.parametrize(("text", "function"), FORMULAS.items())
def test_values_and_derivatives_match_python(text, function):
    tree, values = parse_formula(text, ["x"]), {"x": Fraction(str(X))}
    assert float(evaluate_expression(tree, values)) == pytest.approx(function(X), rel=1e-13)
    expected_derivative = (function(X + 1e-6) - function(X - 1e-6)) / 2e-6
    assert float(evaluate_expression(compute_derivative(tree, "x"), values)) == pytest.approx(
        expected_derivative, rel=1e-7
    )


@pytest.mark.parametrize(
    ("text", "span", "message"),
    [
        ("2*(x+1", "(", "not closed"),
        ("x+1)", ")", "closes nothing"),
        ("4*slpoe", "slpoe", "no “slpoe”"),
        ("x 2", "2", "missing"),
        ("1/2x", "x", "numerator or the denominator"),
        ("x*/2", "/", "belongs here"),
        ("1,250*x", "1,250", "comma"),
        ("__import__('os')", "__import__", "no “__import__”"),
        ("x.real", ".", "not belong"),
    ],
)
def test_syntax_error_reports_its_span(text, span, message):
    with pytest.raises(FormulaError, match=message) as raised:
        parse_formula(text, ["x"])
    assert text[raised.value.start : raised.value.stop] == span


@pytest.mark.parametrize(
    "text", ["x+" * MAX_LENGTH + "x", "(" * MAX_DEPTH + "x" + ")" * MAX_DEPTH, "-" * 99 + "x"]
)
def test_length_and_depth_are_limited(text):
    with pytest.raises(FormulaError, match="limit"):
        parse_formula(text, ["x"])


@pytest.mark.parametrize("text", ["9^9^9^9", "1/(x-x)", "ln(-x)", "√(-x)", "exp(10^99)", "(-8)^(1/3)"])
def test_undefined_value_raises(text):
    with pytest.raises(LeastlineError):
        evaluate_expression(parse_formula(text, ["x"]), {"x": Fraction(2)})

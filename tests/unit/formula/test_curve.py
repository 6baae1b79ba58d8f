import math
from fractions import Fraction

import pytest

from leastline.formula.compiler import CompiledExpressions
from leastline.formula.curve import parse_curve
from leastline.formula.derivative import compute_derivative
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.linearity import find_linear_parameters
from leastline.formula.parser import FormulaError, parse_formula
from leastline.formula.renderer import HTML_MARKUP, LATEX, MATHML, render_expression

FORMULAS = {
    "a*exp(-x/tau) + c": lambda x, a, tau, c: a * math.exp(-x / tau) + c,
    "Vmax x/(Km + x)": lambda x, Vmax, Km: Vmax * x / (Km + x),
    "y = mx + b": lambda x, m, b: m * x + b,
    "f(x) = A sin(ωx + p)": lambda x, A, ω, p: A * math.sin(ω * x + p),
    "b2^X*b1": lambda x, b1, b2: b1 * b2**x,
    "ax² + bx + e": lambda x, a, b, e: a * x * x + b * x + e,
    "Ae^(-kx) + Bcos(2πx)": lambda x, A, k, B: A * math.exp(-k * x) + B * math.cos(2 * math.pi * x),
    "a(x - x0)^2 - -(b + lnx)": lambda x, a, x0, b: a * (x - x0) ** 2 + b + math.log(x),
    "erf(a x) - tanh(b x)/cosh(x) + sinh(x)": lambda x, a, b: (
        math.erf(a * x) - math.tanh(b * x) / math.cosh(x) + math.sinh(x)
    ),
    "=a*10^-3*x + e^x/(b + e^x) + sinx/x*ln2/b": lambda x, a, b: (
        a * x / 1000 + math.exp(x) / (b + math.exp(x)) + math.sin(x) / x * math.log(2) / b
    ),
    "exit*x + zip - xs/p": lambda x, exit, zip, xs, p: exit * x + zip - xs / p,
}


@pytest.mark.parametrize(("text", "function"), FORMULAS.items())
def test_parameter_names_values_and_derivatives_match_python(text, function):
    expression, names = parse_curve(text)
    assert names == function.__code__.co_varnames[1:]
    values = [0.7 + k / 4 for k in range(len(names))]
    exact = dict(zip(("x", *names), map(Fraction, (1.3, *values)), strict=True))
    (value,), (derivative,) = CompiledExpressions([expression, compute_derivative(expression, "x")], names)(
        [1.3], values
    )
    assert [value, evaluate_expression(expression, exact)] == pytest.approx(
        [function(1.3, *values)] * 2, rel=1e-13
    )
    assert derivative == pytest.approx(
        (function(1.300001, *values) - function(1.299999, *values)) / 2e-6, rel=1e-6
    )


@pytest.mark.parametrize(
    ("text", "span", "message"),
    [
        ("a*exp(-t/tau)", "t", "write x in place of t"),
        ("a + b", "a + b", "has no x"),
        ("2x", "2x", "nothing to fit"),
        ("a*gamma(x)", "gamma", "no function"),
        ("a sech x", "sech", "no function"),
        ("a*f(x)", "f", "no function"),
        ("Asin(wx)", "Asin", r"A\*sin"),
        ("asin(bx) + c", "asin", r"a\*sin"),
        ("ax2 + bx", "ax2", r"x\^2"),
        ("sin(2pifx)", "pifx", "Is x a factor"),
        ("axe^(-bx)", "axe", "Is the e"),
        ("a*2^bx", "x", "part of the exponent"),
        ("a*(1 - e^-x/tau)", "tau", "part of the exponent"),
        ("a*e^-k*x", "x", "part of the exponent"),
        ("a*e^-0.5 x", "x", "part of the exponent"),
        ("a*2^-x/T", "T", "part of the exponent"),
        ("a*sin w*x", "x", "inside the sin"),
        ("a/bx", "x", "numerator or the denominator"),
        ("ax + b + ab", "ab", r"a\*b"),
        ("e^(ax) + e", "e", "Elsewhere"),
        ("ln(y) = a + bx", "ln(y) =", "Only y"),
        ("ax + y", "y", "dependent variable"),
        ("½ a x²", "½", "neither"),
        ("y = a*x + <b>", "<", "belongs here"),
        ("x+" + "+".join(f"a{k}" for k in range(21)), "a20", "limit"),
    ],
)
def test_ambiguous_notation_reports_its_span(text, span, message):
    with pytest.raises(FormulaError, match=f"(?i){message}") as raised:
        parse_curve(text)
    assert text[raised.value.start : raised.value.stop] == span


@pytest.mark.parametrize(
    ("text", "linear"), [("a*b*x + c", "ac"), ("(a + b x)/(1 + c x)", "ab"), ("a/s*exp(x/s) - b", "ab")]
)
def test_linear_parameters_are_detected(text, linear):
    assert find_linear_parameters(*parse_curve(text)) == list(linear)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a/x", [-1, math.inf]), ("a*ln(x)", [math.nan, -math.inf]), ("a/(1 + exp(-800x))", [0, 0.5])],
)
def test_compiled_code_returns_ieee_values_without_raising(text, expected):
    (actual,) = CompiledExpressions([parse_curve(text).expression], "a")([-1.0, 0.0], [1.0])
    assert actual == pytest.approx(expected, nan_ok=True)


def test_long_names_are_multiplied_with_a_dot():
    expression = parse_curve("Vmax x + k_on ln(x + 1)").expression
    assert render_expression(expression) == "Vmax·x + k_on·ln(x + 1)"
    assert (
        render_expression(expression, LATEX)
        == r"\mathit{Vmax} \cdot x + k_{\mathit{on}} \cdot \ln \left(x + 1\right)"
    )


def test_symbol_names_are_escaped():
    name = r"[<b>\input{a} & $]"
    expression = parse_formula(f"2{name}", [name])
    assert "<b>" not in render_expression(expression, MATHML) + render_expression(
        expression, markup=HTML_MARKUP
    )
    assert r"\input" not in render_expression(expression, LATEX)

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastline
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.parser import parse_formula
from leastline.views.spreadsheet import format_spreadsheet_formula
from tests.documents import make_analysis
from tests.random_problems import FAMILIES, generate_problem
from tests.reference import compile_printed_formula, generate_point_sets, load_nist_dataset, needs_data

XS, YS = [0, 2, 5], [1.5, 2.5, 4.5]  # slope 23/38, intercept 27/19


def assert_equation_reproduces_fit(result, xs, ys):
    curve = compile_printed_formula(result.equation.removeprefix("y = "))
    low, high = Fraction(min(xs)), Fraction(max(xs))
    for x in (low + (high - low) * Fraction(i, 16) for i in range(17)):
        expected = result.predict(x)["y"]
        assert abs(curve(x=x) - expected) <= float(max(ys) - min(ys)) / 1000 + 2e-16 * abs(expected)


@given(generate_point_sets())
def test_line_equation_reproduces_fit(points):
    assert_equation_reproduces_fit(leastline.fit(*points), *points)


@given(generate_point_sets(min_size=6, min_distinct_x=6), st.integers(2, 5))
def test_polynomial_equation_reproduces_fit(points, degree):
    assert_equation_reproduces_fit(leastline.fit(*points, model=f"poly{degree}"), *points)


@needs_data
def test_nist_filip_equation_reproduces_fit():
    xs, ys, _ = load_nist_dataset("Filip")
    assert_equation_reproduces_fit(leastline.fit(xs, ys, model="poly10"), xs, ys)


@pytest.mark.parametrize("model", ["exp", "power", "log", "deming", "theil-sen", "origin"])
def test_equation_reproduces_fit_with_years_as_x(model):
    xs = list(range(1990, 2021, 3))
    ys = [round(50 * math.exp(0.02 * (x - 1990)) + x % 5, 2) for x in xs]
    assert_equation_reproduces_fit(leastline.fit(xs, ys, model=model), xs, ys)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "y = 0.6053x + 1.421"),
        ({"digits": 8}, "y = 0.60526316x + 1.4210526"),
        ({"digits": "fraction"}, "y = (23/38)x + 27/19"),
        ({"notation": "a+bx"}, "y = 1.421 + 0.6053x"),
    ],
)
def test_equation_follows_digits_and_notation_options(options, text):
    assert leastline.fit(XS, YS, **options).equation == text


@pytest.mark.parametrize(("ys", "text"), [([1, 2], "y = x"), ([-1, -2], "y = −x"), ([0, 0], "y = 0")])
def test_unit_and_zero_coefficients_are_omitted(ys, text):
    assert leastline.fit([1, 2], ys).equation == text


def test_latex_equation_uses_fractions():
    assert leastline.fit(XS, YS, digits="fraction").latex == r"y = \frac{23}{38} x + \frac{27}{19}"


def test_spreadsheet_formula_negates_after_power():
    analysis = make_analysis("1,-1\n2,-4\n3,-9\n4,-16\n", model="poly2")
    assert format_spreadsheet_formula(analysis.fit, analysis.document) == "=-(A2^(2))"


def test_spreadsheet_formula_converts_date_serial():
    analysis = make_analysis("2026-01-01,1\n2026-01-02,25\n", time_unit="hours")
    assert (
        format_spreadsheet_formula(analysis.fit, analysis.document) == "=((A2-(46023))*24)+1"
    )  # 46023 is 1 January 2026 in Excel


@pytest.mark.parametrize("name", FAMILIES)
def test_custom_formula_equation_reproduces_fit(name):
    for seed in range(3):
        xs, ys, _ = generate_problem(name, seed)
        result = leastline.fit(xs, ys, formula=FAMILIES[name].formula)
        reparsed = parse_formula(result.equation.removeprefix("y = "), ["x"])
        for x, y, residual in list(zip(xs, ys, result.residuals, strict=True))[1::7]:
            assert (
                abs(evaluate_expression(reparsed, {"x": Fraction(x)}) - (y - residual))
                <= (max(ys) - min(ys)) / 1000
            )

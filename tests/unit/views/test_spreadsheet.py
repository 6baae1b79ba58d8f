import math
import re

import numpy as np
import pytest

from leastline.views.spreadsheet import format_spreadsheet_formula
from tests.documents import format_table, make_analysis

YEARS, VALUES = range(2015, 2025), [3.1, 4.7, 4.2, 5.9, 5.1, 6.3, 7.7, 6.9, 8.4, 9.0]


def build_formula(text, **settings):
    analysis = make_analysis(text, **settings)
    return format_spreadsheet_formula(analysis.fit, analysis.document)


def evaluate_formula(text, a2):
    """Evaluate in doubles, and check that no literal exceeds a spreadsheet's 15 digits."""
    for literal in re.findall(r"[\d.]+", text):
        assert len(literal.replace(".", "").strip("0")) <= 15
    return eval(text[1:].replace("^", "**"), {"A2": float(a2), "EXP": math.exp, "LN": math.log})


@pytest.mark.parametrize("degree", range(1, 7))
def test_polynomial_in_years_avoids_cancellation(degree):
    text = build_formula(format_table(YEARS, VALUES), model=f"poly{degree}" if degree > 1 else "line")
    curve = np.polynomial.Polynomial.fit(YEARS, VALUES, degree)
    assert [evaluate_formula(text, x) for x in YEARS] == pytest.approx(curve(np.array(YEARS)), rel=1e-10)


@pytest.mark.parametrize(
    ("model", "start"), {"line": 10**12, "exp": 10**9, "log": 10**7, "power": 100}.items()
)
def test_formula_is_accurate_for_large_x(model, start):
    xs = [float(start + i) for i in range(10)]
    analysis = make_analysis(format_table(xs, VALUES), model=model)
    text = format_spreadsheet_formula(analysis.fit, analysis.document)
    assert [evaluate_formula(text, x) for x in xs] == pytest.approx(analysis.fit.predict_y(xs), rel=1e-6)


def test_formula_takes_date_serial():
    text = build_formula("2026-01-01,1\n2026-01-03,2\n", time_unit="hours")
    assert evaluate_formula(text, 46023 + 4) == pytest.approx(3)


def test_decimal_separator_follows_source_or_option():
    german = "x;y\n1;1,5\n2;2,75\n"
    assert "1,25" in build_formula(german) and "." not in build_formula(german)
    assert "1.25" in build_formula(german, export_decimal="point")


def test_formula_handles_midnight_rollover():
    text = build_formula("t,T\n22:30,80\n23:30,79\n0:30,78\n1:30,77\n")
    assert [evaluate_formula(text, hours / 24) for hours in (22.5, 0.5, 25.5)] == pytest.approx([80, 78, 77])


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("A2*exp(-x^2/s)", "=3*EXP(-(A2^(2)/2))"),
        ("A2 - s log2(x) + sin(x)", "=3-2*(LN(A2)/LN(2))+SIN(A2)"),
    ],
)
def test_custom_formula_uses_spreadsheet_syntax(typed, text):
    assert build_formula("1,1\n2,3\n", model="formula", formula=typed, fix="A2=3\ns=2") == text

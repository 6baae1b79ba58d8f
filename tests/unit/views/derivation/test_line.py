import itertools
import re
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.regression.linear_model import WLS

from leastline import Undefined
from leastline.core.tasks import run_to_completion
from leastline.formula.renderer import render_expression
from leastline.views.derivation.builder import build_derivation
from leastline.views.derivation.elements import CalculationTable, Formula
from leastline.views.derivation.renderer import (
    render_derivation_html,
    render_derivation_latex,
    render_derivation_text,
)
from tests.documents import AS_WRITTEN, format_table, make_analysis
from tests.reference import compile_printed_formula, generate_point_sets

FORMS = ["sums", "averages", "deviations", "parabolas", "correlation"]
WEIGHTED_DATA = format_table([1, 2, 3, 6, 7], [2.5, 3, 5.25, 4, 9])


def build_steps(*args, **settings):
    return run_to_completion(build_derivation(make_analysis(*args, **settings)))


def filter_parts(steps, kind):
    return [part for step in steps for part in step.parts if isinstance(part, kind)]


@given(generate_point_sets(), st.sampled_from(FORMS), st.sampled_from(["line", "line", "origin"]))
def test_printed_arithmetic_is_correct(points, form, model):
    """Evaluate each printed side: = must hold exactly, and ≈ to the printed digits."""
    checked = 0
    for formula in filter_parts(
        build_steps(format_table(*points), read_options=AS_WRITTEN, steps_form=form, model=model), Formula
    ):
        sides = [(relation, render_expression(side)) for relation, side in formula.sides[1:]]
        if formula.is_symbolic or any(re.search(r"[A-Za-df-z]", text) for _, text in sides):
            continue
        for (_, before), (relation, after) in itertools.pairwise(sides):
            left, right = compile_printed_formula(before)(), compile_printed_formula(after)()
            tolerance = 1e-50 * (1 + abs(right)) if relation == "=" else 1e-5 * abs(right) or 1e-6
            assert abs(left - right) <= tolerance, f"{before} {relation} {after}"
            checked += 1
    assert checked >= 2


@given(generate_point_sets(), st.sampled_from(FORMS[:3]))
def test_printed_equations_hold_for_fitted_parameters(points, form):
    analysis = make_analysis(format_table(*points), read_options=AS_WRITTEN, steps_form=form)
    m, b = analysis.fit.slope_intercept
    xs, ys = ([Fraction(value) for value in column] for column in points)
    _, error, _, normal, solution, _ = run_to_completion(build_derivation(analysis))

    total = compile_printed_formula(render_expression(filter_parts([error], Formula)[-1].sides[1][1]))
    direct = sum((y - 2 * x - 3) ** 2 for x, y in zip(xs, ys, strict=True))
    assert float(total(m=2, b=3)) == pytest.approx(float(direct), rel=1e-9)
    eliminating = (
        f
        for f in filter_parts([solution], Formula)
        if render_expression(f.sides[0][1]).lstrip("−")[0].isdigit()
    )
    equations = [*filter_parts([normal], Formula), *eliminating]
    for equation in (f for f in equations if not f.is_symbolic and f.sides[1][0] == "="):
        left, right = (
            compile_printed_formula(render_expression(side))(m=m, b=b) for _, side in equation.sides
        )
        assert abs(left - right) < 1e-100
    results = {
        render_expression(f.sides[0][1]): f.sides[-1]
        for f in filter_parts([solution], Formula)
        if not f.is_symbolic
    }
    for name, value in (("m", m), ("b", b)):
        assert float(compile_printed_formula(render_expression(results[name][1]))()) == pytest.approx(
            float(value), rel=1e-5
        )


def test_five_point_derivation_text():
    text = render_derivation_text(build_steps())
    for line in (
        "E = Σy² − 2mΣxy − 2bΣy + m²Σx² + 2mbΣx + Nb²",
        "Σ  15  20  55  69  90",
        "55m + 15b = 69",
        "m = (5·69 − 15·20)/(5·55 − 15²) = 45/50 = 9/10 = 0.9",
        "y rises by 0.9 for each increase of 1 in x",
    ):
        assert line in text


def test_rounded_result_uses_approximation_sign():
    assert "= 23/38 ≈ 0.605263" in render_derivation_text(build_steps("0,1.5\n2,2.5\n5,4.5\n"))


def test_derivation_uses_selected_notation():
    text = render_derivation_text(build_steps(notation="a+bx"))
    assert "e = y − (a + bx)" in text
    assert "55b + 15a = 69" in text


@pytest.mark.parametrize("form", FORMS)
def test_constant_x_ends_at_zero_denominator(form):
    steps = build_steps("2,1\n2,3\n2,8\n", steps_form=form)
    assert len(steps) == 5
    assert re.search(r"= 0\nThe denominator is zero because every x is 2\.", render_derivation_text(steps))


def test_long_table_shows_first_and_last_rows():
    (sums_table,) = filter_parts(build_steps(format_table(range(5000), range(5000))), CalculationTable)
    assert [cells[0] for _, cells in sums_table.rows][5:8] == ["5", "⋮", "4994"]
    assert sums_table.totals[0] == str(sum(range(5000)))


def test_unsupported_fit_raises_with_reason():
    with pytest.raises(Undefined, match="Polynomial"):
        build_steps(model="poly2")
    with pytest.raises(Undefined, match="needs x > 0"):
        build_steps("0,1\n1,2\n2,4\n", weighting="1/x")


@pytest.mark.parametrize(
    ("form", "lines"),
    [
        ("sums", ["275m + 75b = 345", "225m + 75b = 300", "50m = 45", "50b = 65"]),
        ("parabolas", ["E = 5(b + 3m − 4)² + 10m² − 18m + 10", "E = 10(m − 0.9)² + 1.9"]),
        ("correlation", ["s_x = √(10/(5 − 1)) ≈ 1.58114", "m ≈ 0.9·(1.58114/1.58114)"]),
    ],
)
def test_each_form_prints_expected_steps(form, lines):
    text = render_derivation_text(build_steps(steps_form=form))
    assert [line for line in lines if line not in text] == []
    assert ("∂" in text) == (form == "sums")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("model", ["line", "origin"])
@pytest.mark.parametrize(("weighting", "power"), [("none", 0), ("1/x", -1), ("1/x2", -2)])
def test_printed_values_match_statsmodels(form, model, weighting, power):
    x, y = np.array([1.0, 2, 3, 6, 7]), np.array([2.5, 3, 5.25, 4, 9])
    w, is_line = x**power, model == "line"
    fit = WLS(y, np.column_stack([x, np.ones(5)][: 1 + is_line]), weights=w).fit()
    m, b = (*fit.params, 0)[:2]
    covariance = np.cov(x, y, aweights=w, ddof=0 if power else 1)
    expected = {
        "m": m,
        "b": b,
        "E": fit.ssr,
        "R²": fit.rsquared,
        "N": 5,
        "Σw": w.sum(),
        "Σe": 0,
        "Σwe": 0,
        "s_x": covariance[0, 0] ** 0.5,
        "s_y": covariance[1, 1] ** 0.5,
        "r": fit.rsquared**0.5,
        **{
            f"⟨{name}⟩": np.average(v, weights=w)
            for name, v in {"x": x, "y": y, "x²": x * x, "xy": x * y}.items()
        },
    }
    steps = build_steps(WEIGHTED_DATA, steps_form=form, model=model, weighting=weighting)
    for formula in (f for f in filter_parts(steps[1:], Formula) if not f.is_symbolic):
        name, *sides = (render_expression(side) for _, side in formula.sides)
        for side in sides:
            value = float(compile_printed_formula(side)(m=m, b=b))
            expected_value = (
                expected[name] if name in expected else float(compile_printed_formula(name)(m=m, b=b))
            )
            assert value == pytest.approx(expected_value, rel=1e-5, abs=1e-6), f"{name} = {side}"
    totals = [float(cell.lstrip("≈ ")) for cell in filter_parts(steps, CalculationTable)[0].totals[-5:]]
    assert totals == pytest.approx([w @ column for column in (x, y, x * x, x * y, y * y)], rel=1e-5)
    ElementTree.fromstring(render_derivation_html(steps))


def test_labels_are_escaped_in_html_and_latex():
    label = r"<b>\input{x}$&"
    steps = build_steps(y_label=label)
    assert label in "".join(ElementTree.fromstring(render_derivation_html(steps)).itertext())
    assert r"\textless{}b\textgreater{}\textbackslash{}input\{x\}\$\&" in render_derivation_latex(steps)


def test_date_axis_states_origin():
    dated = "day,y\n2024-01-01,1\n2024-01-05,2\n2024-02-01,5\n"
    assert "Here x is in days since 2024-01-01." in render_derivation_text(build_steps(dated))
    assert "Here" not in render_derivation_text(build_steps())

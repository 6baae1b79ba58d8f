"""Axis formulas. Expected values come from NumPy or are derived analytically."""

from fractions import Fraction

import numpy as np
import pytest

import leastline
from leastline.core.tasks import run_to_completion
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.views.export import export_data_chunks
from page.state import axis_actions, cell_actions, settings_actions
from page.state.quick_fixes import apply_quick_fix
from tests.page import Page

PENDULUM = "L (m),T (s),σT (s)\n0.2,0.91,0.03\n0.5,1.43,0.02\n0.8,1.81,0.04\n1.2,2.21,0.03\n"
L, T, SIGMA = np.array([[0.2, 0.5, 0.8, 1.2], [0.91, 1.43, 1.81, 2.21], [0.03, 0.02, 0.04, 0.03]])
WITH_BLANK_COLUMN = "Conc,Abs,Blank,Secret\n1,0.31,0.05,7\n2,0.50,0.04,9\n3,0.74,0.06,8\n5,1.13,0.05,3\n"


def get_slope_intercept(page):
    return tuple(map(float, page.fit.slope_intercept))


def open_link_of(page):
    recipient = Page()
    recipient.replace_document(
        run_to_completion(unpack_document(run_to_completion(pack_document(page.document_with_view, 32_000))))
    )
    return recipient


@pytest.mark.parametrize(
    ("formula", "values", "derivatives"),
    [
        ("y^2", T**2, 2 * T),
        ("1/T", 1 / T, 1 / T**2),
        ("ln(y)", np.log(T), 1 / T),
        ("log10(y)", np.log10(T), 1 / T / np.log(10)),
        ("√y", T**0.5, 0.5 / T**0.5),
        ("y/x", T / L, 1 / L),
        ("sin(pi*y/8)", np.sin(np.pi * T / 8), np.cos(np.pi * T / 8) * np.pi / 8),
    ],
)
def test_formula_transforms_values_and_propagates_uncertainties(formula, values, derivatives):
    data = leastline.read(PENDULUM)
    unweighted, weighted = data.fit(y_as=formula), data.fit(y_as=formula, sy=3)
    assert (unweighted.slope, unweighted.intercept) == pytest.approx(np.polyfit(L, values, 1), rel=1e-12)
    expected, covariance = np.polyfit(L, values, 1, w=1 / (derivatives * SIGMA), cov="unscaled")
    assert (weighted.slope, weighted.intercept) == pytest.approx(expected, rel=1e-11)
    assert weighted.parameters["slope"]["stderr"] == pytest.approx(covariance[0, 0] ** 0.5)


def test_sums_products_and_integer_powers_are_exact():
    fractions = leastline.fit(
        [0.1, 0.2, 0.4], [0.3, 0.6, 1.2], x_as="x*x/3 - 0.1", y_as="(y + 0)^2"
    ).fractions
    assert fractions == {"slope": 27, "intercept": Fraction("2.7")}


def test_operand_uncertainty_is_propagated_and_kept_in_link():
    page = Page().paste("c,A,σA,Blank,σBlank\n1,2,0.3,1,0.4\n2,4,0.3,1.5,0.4\n3,7,0.3,1,0.4\n")
    axis_actions.set_axis_formula(page, "y", "y - [blank]")
    for candidate in (page, open_link_of(page)):
        assert list(candidate.analysis.points.blocks[0].y_error.floats) == pytest.approx([0.5] * 3)


@pytest.mark.parametrize(
    ("header", "x_as", "y_as", "labels", "unit"),
    [
        ("L (m),T (s)", "", "y^2", ("L (m)", "T² / s²"), "s²/m"),
        ("T (K),k (1/s)", "1/x", "ln(y)", ("1/T / K⁻¹", "ln(k / (1/s))"), "K"),
        ("T (°C),k", "1/(x + 273.15)", "log10(y)", ("1/(T + 273.15) / K⁻¹", "log₁₀(k)"), "K"),
        ("h (m),v (m/s)", "", "v^2", ("h (m)", "v² / (m²/s²)"), "m/s²"),
        ("L (cm),T (s)", "x/100", "", ("(L / cm)/100", "T (s)"), "s per unit of (L / cm)/100"),
        ("L (m),T (s)", "sqrt(x)", "", ("√L / √m", "T (s)"), "s/√m"),
    ],
)
def test_formula_derives_label_and_unit(header, x_as, y_as, labels, unit):
    result = leastline.read(f"{header}\n1,2\n2,3\n4,7\n").fit(x_as=x_as, y_as=y_as)
    assert result.to_dict()["fitted"].startswith("{1} against {0},".format(*labels))
    assert result.quoted[0].endswith(f" {unit}")


def test_undefined_point_is_reported_and_quick_fix_excludes_it():
    page = Page().paste("t,N\n0,8\n1,4\n2,2\n3,0\n")
    axis_actions.set_axis_formula(page, "y", "ln(y)")
    assert "ln(N) has no value at the point (3, 0) on line 5" in page.fit_unavailable_reason
    apply_quick_fix(page)
    assert get_slope_intercept(page) == pytest.approx((-np.log(2), np.log(8)))


def test_formula_survives_swap_rename_and_revised_paste():
    page = Page().paste(WITH_BLANK_COLUMN)
    axis_actions.set_axis_formula(page, "y", "Abs - Blank")
    net = [0.26, 0.46, 0.68, 1.08]
    cell_actions.set_column_name(page, 2, "Cuvette")
    settings_actions.swap_axes(page)
    assert get_slope_intercept(page) == pytest.approx(np.polyfit(net, [1, 2, 3, 5], 1))
    settings_actions.swap_axes(page)
    settings_actions.set_read_option(page, "separator", "comma")
    assert (page.document.y_label, get_slope_intercept(page)) == (
        "Abs − Cuvette",
        pytest.approx(np.polyfit([1, 2, 3, 5], net, 1)),
    )
    page.paste(WITH_BLANK_COLUMN.replace("0.04", "0.10"))
    assert page.points[1][1] == Fraction("0.4")


def test_link_holds_used_measured_columns_and_viewport():
    page = Page().paste(WITH_BLANK_COLUMN)
    axis_actions.set_axis_formula(page, "y", "y - [Blank]")
    axis_actions.set_axis_limit(page, "to", "3")
    page.set_view(page.view._replace(x=page.view.x._replace(low=-2.5, high=40.0)))
    recipient = open_link_of(page)
    assert [column.name for column in recipient.table.columns] == ["Conc", "Abs", "Blank"]
    assert (recipient.cells[0], recipient.points, (recipient.view.x.low, recipient.view.x.high)) == (
        ("1", "0.31"),
        page.points,
        (-2.5, 40),
    )
    axis_actions.set_axis_formula(recipient, "x", "x^2")
    assert recipient.view.x.high < 30


def test_typed_label_names_quantity_in_formula_label():
    page = Page().paste("1,2\n2,3\n4,7\n")
    settings_actions.set_option(page, "y_label", "T (s)")
    axis_actions.set_axis_formula(page, "y", "y^2")
    assert page.document.y_label == "T² / s²"
    axis_actions.set_axis_formula(page, "y", "")
    assert page.document.y_label == "T (s)"


def test_error_bars_affect_fit_only_when_weighting():
    page = Page().paste(PENDULUM)
    assert page.analysis.points.has_column("y_error")
    assert get_slope_intercept(page) == pytest.approx(np.polyfit(L, T, 1))
    axis_actions.set_error_weighting(page, True)
    assert get_slope_intercept(page) == pytest.approx(np.polyfit(L, T, 1, w=1 / SIGMA))
    axis_actions.set_uncertainty(page, "y", "±5 %")
    assert (
        get_slope_intercept(page)
        == get_slope_intercept(open_link_of(page))
        == pytest.approx(np.polyfit(L, T, 1, w=1 / T))
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("formulas", [("", ""), ("1/x", ""), ("", "ln(y)")])
def test_reimported_export_gives_same_fit(formulas, weighted):
    page = Page().paste(PENDULUM)
    for axis, formula in zip("xy", formulas, strict=True):
        axis_actions.set_axis_formula(page, axis, formula)
    axis_actions.set_uncertainty(page, "x", "0.01")
    axis_actions.set_error_weighting(page, weighted)
    axis_actions.set_axis_limit(page, "to", "3" if formulas[0] else "1")
    reimported = Page().paste("".join(run_to_completion(export_data_chunks(page.analysis, as_csv=True))))
    assert (reimported.fit.n, get_slope_intercept(reimported)) == (
        3,
        pytest.approx(get_slope_intercept(page), rel=1e-13),
    )


def test_predictions_use_measured_scale():
    result = leastline.read(PENDULUM).fit(x_as="1/x", y_as="y^2")
    slope, intercept = np.polyfit(1 / L, T**2, 1)
    prediction = result.predict(0.4)
    assert (prediction["x"], prediction["y"]) == pytest.approx((0.4, (slope / 0.4 + intercept) ** 0.5))
    assert "not unique" in prediction["note"]
    result = leastline.read(PENDULUM).fit(x_as="ln(x)", y_as="ln(y)")
    slope, intercept = np.polyfit(np.log(L), np.log(T), 1)
    inverse = result.inverse([1.5, 1.6])
    assert inverse["x"] == pytest.approx(np.exp((np.log([1.5, 1.6]).mean() - intercept) / slope))
    assert inverse["interval"] == pytest.approx(np.exp(inverse["plotted"]["interval"]))


def test_inverse_returns_every_branch_that_has_data():
    result = leastline.fit([-2, -1, 0, 1, 3], [4.1, 0.9, 0, 1.1, 9], x_as="x^2")
    first, second = sorted(solution["x"] for solution in result.inverse(4)["solutions"])
    assert -first == second == pytest.approx(((4 - result.intercept) / result.slope) ** 0.5)


def test_measured_input_is_rejected_if_operand_column_varies():
    data = leastline.read(WITH_BLANK_COLUMN)
    with pytest.raises(leastline.LeastlineError, match="as plotted"):
        data.fit(y_as="y-[Blank]").inverse(0.5)
    result = data.fit(y_as="y-[Blank]", typed_as="plotted")
    assert result.inverse(0.5)["x"] == pytest.approx((0.5 - result.intercept) / result.slope)


def test_weighted_prediction_uses_branch_that_has_data():
    assert leastline.fit([1, 2, 3, 4], [-1, -1.42, -1.73, -2.01], y_as="y^2", sy=0.02).predict(2.5)["y"] < 0


def test_typed_label_does_not_affect_error_unit_conversion():
    page = Page().paste("L (m),T (s),dT (ms)\n0.2,0.91,20\n0.5,1.43,20\n0.8,1.81,20\n")
    settings_actions.set_option(page, "y_label", "Period")
    axis_actions.set_axis_formula(page, "y", "y^2")
    assert (page.document.y_label, page.analysis.points.blocks[0].y_error[0]) == (
        "Period² / s²",
        Fraction("0.0364"),
    )


def test_selecting_and_reverting_columns_preserves_formula():
    page = Page().paste(WITH_BLANK_COLUMN)
    axis_actions.set_axis_formula(page, "y", "y - [Blank]")
    before = page.points
    for role, column in (("x", 2), ("x", 0), ("y", 2), ("y", 1)):
        settings_actions.select_column(page, role, str(column))
    cell_actions.set_column_name(page, 2, "Abs")
    assert page.points == before


def test_bare_x_is_rejected_if_another_column_is_named_x():
    data = leastline.read("t (s),x (m)\n1,2\n2,4\n3,6\n")
    with pytest.raises(leastline.LeastlineError, match=r"Write \[x\] or \[t\]"):
        data.fit(y_as="x^2")
    assert data.fit(y_as="[x]^2").slope == 16


@pytest.mark.parametrize("formula", ["sin(x)", "sin(x*pi/180)", "cos(90 - x)"])
def test_angles_in_degrees_are_converted_once(formula):
    assert leastline.read("θ (°),s\n0,0\n30,1\n90,2\n").fit(x_as=formula).slope == pytest.approx(2)


def test_changing_time_unit_converts_range_and_uncertainty():
    page = Page().paste("Day,v\n" + "".join(f"2026-03-{day:02},{day * day}\n" for day in range(1, 10)))
    axis_actions.set_axis_limit(page, "from_", "2026-03-04")
    axis_actions.set_uncertainty(page, "x", "0.5")
    axis_actions.set_axis_formula(page, "x", "1/x")
    settings_actions.set_option(page, "time_unit", "hours")
    assert (page.fit.n, page.document.fit_settings.x_uncertainty) == (6, "12")

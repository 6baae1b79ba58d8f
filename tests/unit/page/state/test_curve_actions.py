"""Actions on nonlinear models. Expected values come from SciPy, NumPy or a closed form."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import curve_fit

from leastline.core.tasks import run_to_completion
from leastline.table.block import RowPosition
from leastline.views.export import export_data_chunks
from leastline.views.fit_description import describe_conditions
from page.state import axis_actions, curve_actions, row_actions, settings_actions
from tests.documents import format_table
from tests.page import Page

XS, YS = [1, 2, 4, 8, 16, 32], [2.1, 3.2, 5.1, 6.6, 8.1, 8.8]


def get_parameter_values(page):
    return [float(parameter.value) for parameter in page.fit.parameters]


def create_page_with_formula(formula):
    page = Page().paste(format_table(XS, YS))
    settings_actions.set_option(page, "model", "formula")
    curve_actions.set_curve_formula(page, formula)
    page.history.end_gesture()
    return page


def test_fixed_parameter_survives_formula_edit_and_export_but_not_model_change():
    page = create_page_with_formula("V x/(Km + x)")
    curve_actions.set_constraint(page, "fixed Km", "3,5")
    for text in ("V x/(K + x)", "V x/(Km + x) + 0"):
        curve_actions.set_curve_formula(page, text)
    (expected,), _ = curve_fit(lambda x, v: v * x / (3.5 + x), XS, YS)
    reimported = Page().paste("".join(run_to_completion(export_data_chunks(page.analysis, as_csv=True))))
    assert get_parameter_values(page) == get_parameter_values(reimported) == pytest.approx([expected, 3.5])
    settings_actions.set_option(page, "model", "michaelis-menten")
    assert get_parameter_values(page) == pytest.approx(
        curve_fit(lambda x, v, k: v * x / (k + x), XS, YS)[0], rel=1e-5
    )


def test_upper_bound_below_lower_bound_is_rejected():
    page = create_page_with_formula("V x/(Km + x)")
    curve_actions.set_constraint(page, "least Km", "5")
    curve_actions.set_constraint(page, "most Km", "1")
    assert (page.notification.is_error, get_parameter_values(page)[1]) == (True, 5)


def test_fit_after_drag_is_independent_of_drag_path():
    page, gesture = create_page_with_formula("A*sin(w*x + p) + c"), object()
    page.drag_gesture = gesture
    for y in (20, -7, 3):
        row_actions.move_point(page, RowPosition(0, 2), None, Fraction(y), gesture)
    page.end_drag()
    without_drag = create_page_with_formula("A*sin(w*x + p) + c").type_cell(2, 1, "3")
    assert get_parameter_values(page) == get_parameter_values(without_drag)


def test_curve_fits_transformed_y_and_equation_states_transform():
    page = create_page_with_formula("a + b*ln(x)")
    axis_actions.set_axis_formula(page, "y", "1/y")
    assert get_parameter_values(page) == pytest.approx(np.polyfit(np.log(XS), 1 / np.array(YS), 1)[::-1])
    assert page.equation.text.endswith(", where y is 1/y")


def test_exact_line_on_transformed_x_has_zero_standard_errors():
    page = Page().paste(format_table([1, 3, 6, 7], [43, 15, 8, 7]))
    axis_actions.set_axis_formula(page, "x", "1/x")
    assert (page.equation.text, page.fit.standard_errors) == ("y = 42x + 1, where x is 1/x", [0, 0])


def test_fixed_parameter_is_reported_and_cleared_by_axis_swap():
    page = create_page_with_formula("V x/(Km + x)")
    curve_actions.set_constraint(page, "fixed Km", "3")
    assert describe_conditions(page.analysis) == "with Km = 3 fixed"
    settings_actions.swap_axes(page)
    assert describe_conditions(page.analysis) == ""

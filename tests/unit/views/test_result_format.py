from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import leastline
from leastline.core.tasks import run_to_completion
from leastline.core.units import split_label
from leastline.document.analysis import analyse_document
from leastline.document.column_roles import set_weighting
from leastline.table.block import RowPosition
from leastline.table.edits import set_excluded
from leastline.views.fit_description import describe_conditions
from leastline.views.report.full_report import build_report
from leastline.views.report.table import render_table_text
from leastline.views.result_format import format_quantity, format_result_text
from tests.documents import apply_to_table, format_table, make_analysis, make_document


@pytest.mark.parametrize(
    ("value", "error", "unit", "text"),
    [
        ("100.36786", "0.01543", "V/A", "(100.368 ± 0.015) V/A"),
        ("100.4", "0.0996", "", "100.40 ± 0.10"),
        ("-0.004", "1.26", "", "0.0 ± 1.3"),
        ("12345.6", "789", "J", "(12350 ± 790) J"),
        ("6.6261e-34", "2.34e-37", "J s", "(6.6261 ± 0.0023) ×10⁻³⁴ J s"),
        ("-2.5", "0", "m", "−2.5 m"),
    ],
)
def test_value_is_rounded_to_its_error(value, error, unit, text):
    assert format_quantity("k", Fraction(value), Fraction(error), unit).text == f"k = {text}"


UNITS = {"U (V)": "V", "t [s]": "s", "U / mV": "mV", "m in kg": "kg", "Mass(g)": "g", "Mass (±0.01 g)": "g"}
UNITS |= {
    "m (g ± 0.01)": "g",
    "T (°C)": "°C",
    "N (cells/mL)": "cells/mL",
    "v / m s⁻¹": "m s⁻¹",
    "k (1/s)": "1/s",
}
UNITS |= {"Time (hours)": "h", "A (m²)": "m²", "Yield (%)": "%", "I (10^-3 A)": "10^-3 A", "Cost ($)": "$"}
NO_UNITS = (
    "ln(k), ln[A], log [H+], 1/[S], sin (θ), V(t), Sales (2024), Abs (595 nm), Abs (600nm), Voltage (DC), "
)
UNITS |= {"時間\uff08s\uff09": "s", "a \uff3bm\uff0fs²\uff3d": "m/s²"}
NO_UNITS += "Height (boys), Mass in air, Area / IS, SD (n=3), Mass (run 2)"


@pytest.mark.parametrize(("label", "unit"), (UNITS | dict.fromkeys(NO_UNITS.split(", "), "")).items())
def test_unit_is_extracted_from_label(label, unit):
    assert split_label(label).unit == unit


@pytest.mark.parametrize(
    ("x", "y", "model", "units"),
    [
        ("I (A)", "U (V)", "line", ["V/A", "V"]),
        ("t (s)", "v (m/s)", "line", ["m/s²", "m/s"]),
        ("c (mg/L)", "E (mV)", "origin", ["mV/(mg/L)"]),
        ("t (s)", "d (m)", "poly2", ["m", "m/s", "m/s²"]),
    ],
)
def test_parameters_take_their_units_from_the_labels(x, y, model, units):
    result = leastline.read(format_table([x, 1, 2, 3, 4, 5], [y, 2, 3, 5, 4, 7])).fit(model=model)
    assert sorted(line.rpartition(") ")[2] for line in result.quoted) == sorted(units)


def test_x_intercept_interval_for_standard_addition():
    result = leastline.fit(range(0, 35, 5), [0.32, 0.41, 0.52, 0.60, 0.70, 0.77, 0.89]).x_intercept
    # Reading back y = 0 would add the scatter of a new reading, and give ± 2.44.
    assert result["value"] == pytest.approx(-17.26, abs=0.005)
    assert result["interval"] == pytest.approx([-17.26 - 1.92, -17.26 + 1.92], abs=0.01)
    assert result["stderr"] == pytest.approx(1.92 / stats.t.ppf(0.975, 5), abs=0.002)


def test_derived_errors_propagate_covariance():
    xs, ys = [0.2, 0.4, 0.6, 0.8, 1.0], [0.83, 1.60, 2.44, 3.21, 4.05]
    (m, b), covariance = np.polyfit(xs, ys, 1, cov=True)
    result = leastline.fit(xs, ys, derive="g (m/s²) = 4*pi^2/slope\n-intercept/slope")
    gradients = np.array([[-4 * np.pi**2 / m**2, 0], [b / m**2, -1 / m]])
    assert [quantity["value"] for quantity in result.derived] == pytest.approx([4 * np.pi**2 / m, -b / m])
    assert [quantity["stderr"] for quantity in result.derived] == pytest.approx(
        np.sqrt(np.diag(gradients @ covariance @ gradients.T))
    )
    assert result.quoted[2].startswith("g = (9.8") and result.quoted[2].endswith(") m/s²")


def test_conditions_list_only_non_default_settings():
    assert describe_conditions(make_analysis()) == ""
    changed = apply_to_table(set_excluded, make_document(weighting="1/x"), [RowPosition(0, 1)], True)
    assert (
        describe_conditions(run_to_completion(analyse_document(changed))) == "weighted by 1/x; 1 row excluded"
    )


def test_summary_uses_column_names():
    xs = range(1, 13)
    text = "Time (s)\tDepth (cm)\n" + format_table(xs, [x * x + x % 2 / 10 for x in xs])
    first, second, third = run_to_completion(build_report(make_analysis(text), False, False)).summary
    assert "Depth rises by 13.00 cm for each increase of 1 s in Time" in first
    assert "95% of the variation in Depth" in second
    assert "curve" in third


def test_report_uses_powers_of_ten_and_bounds_tiny_p_values():
    xs = range(1, 3001)
    report = run_to_completion(
        build_report(make_analysis(format_table(xs, [f"{10**6 * x + x % 3}e-15" for x in xs])), False, False)
    )
    text = "\n".join([*report.result_lines, *map(render_table_text, report.tables)])
    assert "×10⁻⁹" in text and "e-" not in text and "e−" not in text and "< " in text


def test_summary_warns_of_scatter_beyond_uncertainties():
    data = "x,y,sy\n" + "".join(f"{x},{y},0.01\n" for x, y in enumerate([2, 4.3, 5.7, 8.3, 9.8], 1))
    analysis = run_to_completion(
        analyse_document(run_to_completion(set_weighting(make_document(data), "sigma")))
    )
    assert (
        "scatter more than their uncertainties"
        in run_to_completion(build_report(analysis, False, False)).summary[-1]
    )


def test_result_text_includes_equation_and_method():
    years = format_table(range(2015, 2021), [5, 6.1, 7.4, 9.1, 11.1, 13.6])
    text = format_result_text(make_analysis(years, model="exp", by_logs=True))
    assert "x − 2015" in text and "fitted by logarithms" in text
    assert "Deming" in format_result_text(make_analysis(model="deming"))
    assert "days since 2026-01-01" in format_result_text(
        make_analysis("2026-01-01,1\n2026-01-03,2\n2026-01-04,4\n")
    )


@pytest.mark.parametrize("formula", ["slope - 1 = 0", "4*pi^2/slope = g"])
def test_derived_quantity_name_must_precede_formula(formula):
    with pytest.raises(leastline.LeastlineError, match="name before"):
        leastline.fit([1, 2, 3], [2, 3, 5], derive=formula)

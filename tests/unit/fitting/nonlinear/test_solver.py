"""Fits without starting values, against NIST's certified values and SciPy started at the true values."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

import leastline
from leastline.core.tasks import run_to_completion
from leastline.fitting.nonlinear.problem import Problem
from leastline.fitting.nonlinear.samples import Sample
from leastline.fitting.nonlinear.solver import solve_problem
from leastline.formula.curve import parse_curve
from tests.random_problems import FAMILIES, compile_numpy_model, generate_problem, generate_spectrum
from tests.reference import (
    approximate_to_digits,
    load_nist_dataset,
    load_nonlinear_formulas,
    needs_data,
    parse_certified_values,
)

FORMULAS = load_nonlinear_formulas()


@needs_data
@pytest.mark.parametrize("name", FORMULAS)
def test_fit_matches_nist_certified_values(name):
    xs, ys, text = load_nist_dataset(name, "nist-nonlinear")
    result = leastline.fit(xs, ys, formula=FORMULAS[name])
    # Sorted, since two peaks or two decays may be permuted.
    actual = np.array(sorted((p["value"], p["stderr"]) for p in result.parameters.values()))
    expected = np.array(sorted(parse_certified_values(text, f"{label} =")[2:] for label in result.parameters))
    assert actual[:, 0] == approximate_to_digits(7, expected[:, 0])
    assert not result.analysis.fit.warnings
    if name != "Lanczos1":  # its residuals are rounding noise
        assert actual[:, 1] == approximate_to_digits(5, expected[:, 1])
        assert [result.sse] == approximate_to_digits(
            8, parse_certified_values(text, "Residual Sum of Squares:")
        )


@needs_data
@pytest.mark.parametrize("name", ["Roszman1", "Gauss3", "Thurber", "MGH10"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_other_seeds_reach_the_same_minimum(name, seed):
    xs, ys, text = load_nist_dataset(name, "nist-nonlinear")
    sample = Sample(list(map(float, xs)), list(map(float, ys)))
    solution = run_to_completion(solve_problem(Problem(*parse_curve(FORMULAS[name]), {}), [sample], {}, seed))
    assert [solution.sse] == approximate_to_digits(
        8, parse_certified_values(text, "Residual Sum of Squares:")
    )


@pytest.mark.parametrize("name", FAMILIES)
def test_random_problem_reaches_scipy_sse_at_any_scale(name):
    for seed in range(8):
        xs, ys, sse = generate_problem(name, seed)
        assert leastline.fit(xs, ys, formula=FAMILIES[name].formula).sse <= sse * (1 + 1e-6)


def test_sparse_uneven_points_give_the_true_frequency():
    xs, ys, sse = generate_problem("ringing", 7028)
    assert leastline.fit(xs, ys, formula=FAMILIES["ringing"].formula).sse <= sse * (1 + 1e-6)


def test_step_between_two_points_is_located():
    xs, ys, sse = generate_problem("step", 5083)
    assert leastline.fit(xs, ys, formula=FAMILIES["step"].formula).sse <= sse * (1 + 1e-6)


def test_sharp_step_on_a_wide_step_is_resolved():
    formula = "a/(1 + exp((m - x)/s)) + b/(1 + exp((n - x)/t)) + c/(1 + exp((p - x)/u)) + d"
    curve, true_values = (
        compile_numpy_model(formula, "amsbntcpud"),
        [0.73, 8, 0.2, 0.6, 8.15, 0.83, 0.13, 2.2, 0.75, 0.3],
    )
    rng = np.random.default_rng(22)
    xs = np.sort(rng.uniform(0, 10, 60))
    ys = rng.normal(curve(xs, *true_values), 0.007)
    residuals = curve(xs, *curve_fit(curve, xs, ys, true_values)[0]) - ys
    assert leastline.fit(xs, ys, formula=formula).sse <= residuals @ residuals * (1 + 1e-6)


@pytest.mark.parametrize("name", ["sine", "gaussian", "dose"])
def test_large_data_reaches_scipy_sse(name):
    xs, ys, sse = generate_problem(name, 0, count=7000)
    assert leastline.fit(xs, ys, formula=FAMILIES[name].formula).sse <= sse * (1 + 1e-8)


def test_frequency_beyond_the_periodogram_grid_is_recovered():
    xs = np.arange(20_000)
    ys = np.random.default_rng(0).normal(np.sin(2.1 * xs), 0.5).round(3)
    assert leastline.fit(xs, ys, model="sine").parameters["w"]["value"] == approximate_to_digits(5, 2.1)


def test_result_is_independent_of_earlier_fits():
    def fit_two_peaks(seed):
        xs, ys, _ = generate_problem("two peaks", seed)
        return leastline.fit(xs, ys, formula=FAMILIES["two peaks"].formula).fractions

    first, _, repeated = map(fit_two_peaks, (1, 2, 1))
    assert first == repeated


@pytest.mark.parametrize(("width", "separation"), [(0.6, 2), (2, 9)])
def test_narrow_doublet_in_a_wide_spectrum_is_resolved(width, separation):
    formula = "a*exp(-0.5*((x - m)/s)^2) + b*exp(-0.5*((x - n)/t)^2) + c + d*x"
    curve, true_values = (
        compile_numpy_model(formula, "amsbntcd"),
        [1, 589, width, 0.5, 589 + separation, width, 0.1, 1e-4],
    )
    xs = np.linspace(400, 700, 601)
    ys = np.random.default_rng(0).normal(curve(xs, *true_values), 0.01).round(4)
    residuals = curve(xs, *curve_fit(curve, xs, ys, true_values)[0]) - ys
    assert leastline.fit(xs, ys, formula=formula).sse == approximate_to_digits(6, residuals @ residuals)


@pytest.mark.parametrize(
    ("kind", "seeds"), [("faint", (11, 48, 1634, 1850, 2192)), ("three", (3, 73, 1537, 1618))]
)
def test_faint_and_overlapping_peaks_reach_scipy_sse(kind, seeds):
    for seed in seeds:
        formula, xs, ys, sse = generate_spectrum(kind, seed)
        assert leastline.fit(xs, ys, formula=formula).sse <= sse * (1 + 1e-6)


@pytest.mark.parametrize("hill", [1.3, -1.3])
def test_top_plateau_is_above_bottom(hill):
    xs = np.linspace(-9, -4, 11)
    ys = 5 + 90 / (1 + 10 ** ((-6.5 - xs) * hill))
    actual = leastline.fit(xs, ys, formula="Bottom + (Top - Bottom)/(1 + 10^((logEC50 - x)*hill))").parameters
    assert [actual[name]["value"] for name in ("Bottom", "Top", "hill")] == pytest.approx([5, 95, hill])

"""The named curves, with SciPy started at the true parameters as the oracle, and inverse prediction."""

import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import curve_fit

import leastline
from leastline.fitting.models.registry import MENU_GROUPS, MODELS
from leastline.fitting.options import FitOptions
from tests.documents import format_table, make_analysis
from tests.reference import approximate_to_digits

XS = np.linspace(0, 10, 41)
CURVES = {
    "exp-offset": (lambda x, a, k, c: a * np.exp(-k * x) + c, (3, 0.4, 1)),
    "plateau": (lambda x, y0, top, k: y0 + (top - y0) * -np.expm1(-k * x), (1, 4, 0.5)),
    "michaelis-menten": (lambda x, v, k: v * x / (k + x), (5, 1.5)),
    "4pl": (lambda x, y0, end, c, h: y0 + (end - y0) * x**h / (c**h + x**h), (3, 0.5, 2, 1.7)),
    "logistic": (lambda x, top, r, m: top * stats.logistic.cdf(r * (x - m)), (4, 1.2, 5)),
    "gaussian": (lambda x, a, m, s, c: a * np.exp(-((x - m) ** 2) / (2 * s * s)) + c, (-3, 6, 0.8, 1)),
    "sine": (lambda x, a, w, p, c: a * np.sin(w * x + p) + c, (2, 3.3, -2, 1)),
    "damped-sine": (lambda x, a, k, w, p, c: a * np.exp(-k * x) * np.sin(w * x + p) + c, (3, 0.3, 4, 1, 2)),
}


@pytest.mark.parametrize("model", CURVES)
@pytest.mark.parametrize("weighted", [False, True])
def test_parameters_covariance_and_band_match_scipy(model, weighted):
    (curve, true_values), rng = CURVES[model], np.random.default_rng(3)
    sigmas = rng.uniform(0.02, 0.1, len(XS)) if weighted else np.full(len(XS), 0.05)
    ys = rng.normal(curve(XS, *true_values), sigmas)
    values, covariance = curve_fit(curve, XS, ys, true_values, sigmas, weighted, xtol=1e-14, ftol=1e-14)
    result = leastline.fit(XS, ys, model=model, sy=sigmas if weighted else None)
    assert list(map(float, result.fractions.values())) == approximate_to_digits(6, list(values))
    assert np.diag(result.covariance) == approximate_to_digits(4, np.diag(covariance))
    steps = np.eye(len(values)) * 1e-6
    gradient = np.array([curve(3.3, *values + step) - curve(3.3, *values - step) for step in steps]) / 2e-6
    t = stats.norm.ppf(0.975) if weighted else stats.t.ppf(0.975, len(XS) - len(values))
    assert np.ptp(result.predict(3.3)["confidence"]) == approximate_to_digits(
        4, 2 * t * math.sqrt(gradient @ covariance @ gradient)
    )


def test_half_life_has_standard_error_and_unit():
    data = leastline.read("t (s),N (Bq)\n0,101\n1,69\n2,52\n3,36\n4,28\n5,21\n6,18\n")
    result = data.fit(model="exp-offset")
    k, (half_life,) = result.parameters["k"], result.derived
    assert half_life["value"] == approximate_to_digits(12, math.log(2) / k["value"])
    assert half_life["stderr"] / half_life["value"] == approximate_to_digits(12, k["stderr"] / k["value"])
    assert result.quoted[-1].startswith("half-life = (") and result.quoted[-1].endswith(") s")


def test_timestamps_get_a_round_x_offset():
    result = leastline.fit(XS + 1.7e9, 3 * np.exp(-XS / 4) + 1, model="exp-offset")
    assert result.equation == "y = 3·e^(−0.25(x − 1700000000)) + 1"


def test_negative_dose_is_reported():
    with pytest.raises(leastline.Undefined, match=r"x ≥ 0, which fails at .*\(-1, 1\)"):
        leastline.fit([-1, 1, 2, 3, 4], [1, 2, 3, 4, 5], model="4pl")


def solve_for_x(result, y):
    return [solution["x"] for solution in result.inverse(y)["solutions"]]


def test_inverse_prediction_extrapolates_only_up_to_the_plateau():
    doses = np.logspace(-2, 2, 9)
    result = leastline.fit(doses, doses**1.5 / (1 + doses**1.5), model="4pl")
    assert [solve_for_x(result, y) for y in (0.5, 1e-4, 1.01, -0.01)] == [
        approximate_to_digits(8, [1]),
        approximate_to_digits(6, [(1 / 9999) ** (1 / 1.5)]),
        [],
        [],
    ]


def test_inverse_prediction_of_sine_returns_every_root():
    result = leastline.fit(XS, np.sin(XS), model="sine")
    assert solve_for_x(result, 0.5) == approximate_to_digits(9, [math.pi * k / 6 for k in (1, 5, 13, 17)])


def test_inverse_prediction_does_not_return_a_pole():
    result = leastline.fit(XS, 1 / (XS - 5.1), formula="a/(x - m)")
    assert [solve_for_x(result, y) for y in (0, 1000, -2)] == [
        [],
        approximate_to_digits(9, [5.101]),
        approximate_to_digits(9, [4.6]),
    ]


def test_prediction_outside_domain_is_undefined():
    text = format_table(XS + 1, np.round(np.sqrt(XS + 0.5), 3))
    fit = make_analysis(text, model="formula", formula="a*sqrt(x - m)").fit
    assert [math.isfinite(y) for y in fit.predict_y([-1e308, 0.0, 1.0])] == [False, False, True]
    assert "no value" in leastline.read(text).fit(formula="a*sqrt(x - m)").predict(0)["note"]


def test_model_curve_is_parsed_without_a_fit():
    options = FitOptions(formula="Vmax x/(Km + x)")
    assert (
        MODELS["formula"].parse_curve(options).parameter_names
        == MODELS["michaelis-menten"].parse_curve(options).parameter_names
    )
    assert MODELS["line"].parse_curve(options) is None
    assert {model.group for model in MODELS.values()} == set(MENU_GROUPS)


def test_line_imports_neither_solver_nor_parser():
    code = "import sys, leastline.document.analysis, leastline.views.equation; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys; sys.path[:0] = {sys.path}; {code}"])
    assert b"fitting.nonlinear" not in loaded and b"formula.parser" not in loaded

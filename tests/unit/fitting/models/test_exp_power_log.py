"""The exponential, power and logarithmic models."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit

import leastline
from tests.reference import approximate_to_digits, load_nist_dataset, needs_data, parse_certified_values

SHAPES = {"exp": lambda x, a, b: a * np.exp(b * x), "power": lambda x, a, b: a * x**b}


def get_parameter_column(result, key):
    return [parameter[key] for parameter in result.parameters.values()]


@needs_data
def test_power_matches_nist_danwood():
    xs, ys, text = load_nist_dataset("DanWood")
    result = leastline.fit(xs, ys, model="power")
    for name, label in (("a", "b1 ="), ("b", "b2 =")):
        assert [result.parameters[name][key] for key in ("value", "stderr")] == approximate_to_digits(
            9, parse_certified_values(text, label)[2:]
        )
    assert [result.residual_sd] == approximate_to_digits(
        9, parse_certified_values(text, "Residual Standard Deviation:")
    )


@pytest.mark.parametrize(("by_logs", "values"), [(False, [0.31783, 1.37845]), (True, [0.97915, 0.92749])])
def test_by_logs_selects_least_squares_in_y_or_ln_y(by_logs, values):
    result = leastline.fit([0, 1, 2, 3], [1, 3, 4, 20], model="exp", by_logs=by_logs)
    assert get_parameter_column(result, "value") == pytest.approx(values, abs=5e-6)


@pytest.mark.parametrize("model", SHAPES)
@pytest.mark.parametrize("seed", range(12))
def test_fit_matches_scipy_started_at_true_values(model, seed):
    rng = np.random.default_rng(seed)
    true_values = rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 3), rng.choice([-1, 1]) * rng.uniform(0.3, 2)
    xs = rng.uniform(0.2, 5, 5000 if seed == 0 else 25)
    exact = SHAPES[model](xs, *true_values)
    sigmas = np.abs(exact).max() * 0.03 * (rng.uniform(0.5, 2, len(xs)) if seed % 2 else np.ones(len(xs)))
    ys = exact + rng.normal(0, sigmas)
    values, covariance = curve_fit(SHAPES[model], xs, ys, true_values, sigmas, xtol=1e-14, ftol=1e-14)
    result = leastline.fit(xs, ys, model=model, weights=sigmas**-2.0 if seed % 2 else None)
    assert get_parameter_column(result, "value") == approximate_to_digits(5, list(values))
    assert np.array(result.covariance) == approximate_to_digits(4, covariance)


def test_years_get_a_round_x_offset():
    xs = range(1994, 2021)
    output = leastline.fit(xs, [5 * 2 ** ((x - 1990) / 2) for x in xs], model="exp").to_dict()
    assert (output["x0"], output["equation"]) == (1990, "y = 5·e^(0.3466(x − 1990))")


def test_exponential_accepts_zero_and_negative_y():
    xs, ys = np.arange(6.0), np.array([10, 4, 1, 0, -0.2, 0.1])
    values, _ = curve_fit(SHAPES["exp"], xs, ys, (10, -1), xtol=1e-14, ftol=1e-14)
    assert get_parameter_column(leastline.fit(xs, ys, model="exp"), "value") == approximate_to_digits(
        6, list(values)
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_exponential_is_accurate_over_twenty_decades(sign):
    xs = np.linspace(0, 20, 41)
    result = leastline.fit(xs, 3 * 10 ** (sign * xs), model="exp", weights="1/y2")
    assert get_parameter_column(result, "value") == approximate_to_digits(12, [3, sign * np.log(10)])


@pytest.mark.parametrize("seed", range(4))
def test_large_fit_finds_the_lower_of_two_close_minima(seed):
    xs = np.linspace(-1, 1, 9000)
    ys = np.cosh(8 * xs) + np.random.default_rng(seed).normal(0, 300, len(xs))
    local_minima = [curve_fit(SHAPES["exp"], xs, ys, (0.5, rate), xtol=1e-14)[0] for rate in (-8, 8)]
    min_sse = min(np.sum((SHAPES["exp"](xs, *values) - ys) ** 2) for values in local_minima)
    assert leastline.fit(xs, ys, model="exp").sse == approximate_to_digits(8, min_sse)


def test_exponential_of_constant_y_is_constant():
    assert leastline.fit([1, 2, 4], [3, 3, 3], model="exp").equation == "y = 3"


@pytest.mark.parametrize("ys", [[0, 0, 0, 1], [5, 0, 0, 0], [0, 0, -1, 5], [0, 0, 0, 0]])
def test_exponential_without_minimum_is_undefined(ys):
    with pytest.raises(leastline.Undefined, match=r"did not converge|Every y is 0"):
        leastline.fit([0, 1, 2, 3], ys, model="exp")


def test_logarithmic_matches_statsmodels():
    xs, ys = np.array([1, 2, 5, 10, 40.0]), np.array([0.9, 2.6, 4.1, 5.9, 8.2])
    oracle, result = sm.OLS(ys, sm.add_constant(np.log(xs))).fit(), leastline.fit(xs, ys, model="log")
    assert get_parameter_column(result, "value") + get_parameter_column(
        result, "stderr"
    ) == approximate_to_digits(12, [*oracle.params, *oracle.bse])
    frame = oracle.get_prediction([1, np.log(7)]).summary_frame().iloc[0]
    assert result.predict(7)["prediction"] == approximate_to_digits(
        10, [frame.obs_ci_lower, frame.obs_ci_upper]
    )


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({"model": "log"}, "(0, 1) on line 1"),
        ({"model": "power"}, "(0, 1)"),
        ({"model": "exp", "by_logs": True}, "(2, -3) on line 3"),
    ],
)
def test_points_outside_domain_are_reported(options, expected_text):
    with pytest.raises(leastline.Undefined) as error:
        leastline.read("0,1\n1,2\n2,-3\n3,4\n").fit(**options)
    assert expected_text in str(error.value)

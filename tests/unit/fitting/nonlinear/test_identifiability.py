"""Unidentifiable and divergent parameters are reported, and equivalent solutions are canonicalized."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit

import leastline
from leastline.views.diagnostics import format_diagnostic
from tests.reference import approximate_to_digits

XS = np.arange(1.0, 15)
NOISE = np.random.default_rng(1).normal(0, 0.05, len(XS))


def get_names_without_stderr(result):
    return [name for name, parameter in result.parameters.items() if parameter["stderr"] is None]


def get_values(result):
    return [parameter["value"] for parameter in result.parameters.values()]


@pytest.mark.parametrize(("formula", "slope"), [("a*b*x + c", "a*b"), ("a*x + b*x + c", "a+b")])
def test_confounded_parameters_have_no_stderr(formula, slope):
    ys = 2 * XS + NOISE
    result = leastline.fit(XS, ys, formula=formula, derive=[slope, "a-b"])
    line = sm.OLS(ys, sm.add_constant(XS)).fit()
    assert "cannot tell a and b apart" in result.caveats[0]
    assert get_names_without_stderr(result) == ["a", "b"]
    assert [result.parameters["c"]["stderr"], result.derived[0]["stderr"]] == approximate_to_digits(
        8, list(line.bse)
    )
    assert result.derived[1]["value"] is None
    assert result.covariance[0] == [None] * 3


@pytest.mark.parametrize(
    ("model", "names"),
    [("michaelis-menten", ["Vmax", "Km"]), ("plateau", ["plateau", "k"]), ("4pl", ["yinf", "EC50"])],
)
@pytest.mark.parametrize("ys", [2 * XS, 2 * XS + XS**2 / 20 + NOISE], ids=["straight", "bent upward"])
def test_plateau_parameters_diverge_without_a_plateau(model, names, ys):
    result = leastline.fit(XS, ys, model=model)
    assert "no plateau in sight" in result.caveats[0]
    assert set(names) <= set(get_names_without_stderr(result))
    assert not result.derived


def test_divergent_parameter_gives_the_limiting_fit():
    ys = 2 * XS + XS**2 / 20 + NOISE
    result, line = leastline.fit(XS, ys, model="plateau"), sm.OLS(ys, sm.add_constant(XS)).fit()
    assert [result.sse, result.parameters["y0"]["value"]] == approximate_to_digits(
        3, [line.ssr, line.params[0]]
    )


@pytest.mark.parametrize("options", [{"model": "4pl"}, {"formula": "d + (y0 - d)/(1 + (x/c)^hill)"}])
@pytest.mark.parametrize(
    "ys",
    [
        [0.227, 0.449, 0.7, 0.959, 1.196, 1.493, 1.736, 2.078],
        [0.24, 0.486, 0.706, 0.968, 1.222, 1.498, 1.75, 2.041],
    ],
)
def test_divergence_stops_before_fitting_rounding_noise(options, ys):
    def evaluate_limit(x, y0, factor, hill):
        return y0 + factor * x**hill

    result, expected = leastline.fit(XS[:8], ys, **options), curve_fit(evaluate_limit, XS[:8], ys)[0]
    assert result.residuals == pytest.approx(ys - evaluate_limit(XS[:8], *expected), abs=1e-5)
    assert abs(result.parameters["hill"]["value"]) == pytest.approx(expected[2], rel=1e-4)
    assert len(get_names_without_stderr(result)) == 2


@pytest.mark.parametrize("formula", ["V*x/(K + x)", "V*exp(-K/x)", "V*x^K"])
@pytest.mark.parametrize("count", [4, 7, 10])
def test_tiny_value_is_not_zeroed_where_zero_is_undefined(formula, count):
    ys = [0] + [5] * (count - 1)
    result = leastline.fit(range(count), ys, formula=formula)
    assert result(list(range(count))) == pytest.approx(ys, abs=1e-6)


def test_rate_with_zero_amplitude_is_unidentifiable():
    result = leastline.fit(XS, [3] * len(XS), model="exp-offset")
    assert (result.equation, get_names_without_stderr(result)) == ("y = 3", ["k"])


@pytest.mark.parametrize("x_offset", [2000, 1_700_000_000])
@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"formula": "a*exp(-x/tau) + c"}, r": type a formula with \(x − {}\)"),
        ({"formula": "a*b^x"}, r"\(x − {}\)"),
        ({"model": "exp-offset", "bounds": {"a": (0, None)}}, "leave a free"),
    ],
)
def test_exponential_beyond_float_range_is_rejected(x_offset, options, advice):
    with pytest.raises(leastline.Undefined, match=advice.format(x_offset)):
        leastline.fit(XS + x_offset, np.exp(-XS / 2), **options)


def test_suggested_x_transform_gives_the_fit():
    years = XS + 2000
    growth = 3 * (years / 2000) ** 150
    with pytest.raises(leastline.Undefined, match=r"\(x/2000\)"):
        leastline.fit(years, growth, model="power")
    assert get_values(leastline.fit(years, growth, formula="a*(x/2000)^b")) == approximate_to_digits(
        8, [3, 150]
    )
    assert get_values(
        leastline.fit(years, np.exp(-XS / 2), formula="a*exp(b(x − 2000))")
    ) == approximate_to_digits(8, [1, -0.5])


@pytest.mark.parametrize("x_offset", [300, 2000])
@pytest.mark.parametrize("formula", ["a*exp(b(x - x0))", "a*exp(b*x + c)"])
@pytest.mark.parametrize("rate", [-0.18, 0.005, 0.03])
def test_redundant_parameter_does_not_bias_the_others(x_offset, formula, rate):
    ys = 3 * np.exp(rate * XS) + NOISE / 10
    expected = curve_fit(lambda x, a, b: a * np.exp(b * x), XS, ys, [3, rate])[0]
    result = leastline.fit(XS + x_offset, ys, formula=formula)
    assert result.parameters["b"]["value"] == pytest.approx(expected[1], rel=1e-5)
    assert len(result.caveats) == 1


@pytest.mark.parametrize(
    "options", [{"model": "plateau", "fix": {"y0": 0}}, {"formula": "a*(1 - exp(-k*x))"}]
)
def test_curve_without_shift_invariance_is_not_rejected(options):
    ys = [49.53, 52.85, 52.13, 50.95, 49.54, 50.65, 47.72, 50.11, 49.24, 48.71]
    result = leastline.fit(range(1005, 1105, 10), ys, **options)
    assert result.sse <= 10 * np.var(ys) * (1 + 1e-9)


def test_stalled_search_suggests_an_x_offset():
    result = leastline.fit(2020 + XS / XS[-1] * 4, np.exp(3 * XS / XS[-1]), formula="a*(1 - exp(-k*x))")
    assert "try (x − 2020) for x" in format_diagnostic(result.analysis.fit.warnings[-1])


@pytest.mark.parametrize("seed", range(5))
def test_large_x_offset_within_float_range_converges(seed):
    def evaluate_gompertz(t, a, b, c):
        return a * np.exp(-b * np.exp(-c * t))

    ts = np.arange(0, 31, 2.0)
    ys = evaluate_gompertz(ts, 100, 3, 0.15) + np.random.default_rng(seed).normal(0, 2, len(ts))
    a, b, c = curve_fit(evaluate_gompertz, ts, ys, [100, 3, 0.15], xtol=1e-14, ftol=1e-14)[0]
    result = leastline.fit(ts + 1990, ys, formula="a*exp(-b*exp(-c*x))")
    assert get_values(result) == pytest.approx([a, b * np.exp(1990 * c), c], rel=1e-3)
    assert not result.caveats


def test_suspected_overflow_is_a_caveat():
    result = leastline.fit(XS + 10**9, XS, formula="a*exp(-x/tau) + c")
    assert "try (x − 1000000000) for x" in result.caveats[-1]


@pytest.mark.parametrize(
    ("formula", "ys", "expected"),
    [
        ("A sin(wx + p)", -2 * np.sin(XS + 1), [2, 1, 1 - np.pi]),
        ("A sin(wx + p)", np.sin(5 * XS + 1), [1, 2 * np.pi - 5, np.pi - 1]),
        ("A cos(2πx/T + p)", np.cos(XS - 9), [1, 2 * np.pi, 2 * np.pi - 9]),
        ("a/s*exp(-((x - m)/s)^2)", np.exp(-(((XS - 6) / 2) ** 2)), [2, 2, 6]),
        ("a*exp(-b*x) + c*exp(-d*x)", np.exp(-XS) + 2 * np.exp(-XS / 5), [2, 0.2, 1, 1]),
    ],
)
def test_equivalent_solutions_are_canonicalized(formula, ys, expected):
    assert get_values(leastline.fit(XS, ys, formula=formula)) == approximate_to_digits(8, expected)


@pytest.mark.parametrize("formula", ["A*(exp(-b*x) - exp(-c*x))", "A*(exp(-x/c) - exp(-x/b))"])
@pytest.mark.parametrize("slow", [0.1, 0.15, 0.2, 0.25, 0.3])
@pytest.mark.parametrize("fast", [0.9, 1.7, 2.5])
def test_difference_of_exponentials_has_a_positive_amplitude(formula, slow, fast):
    result = leastline.fit(XS, 5 * (np.exp(-slow * XS) - np.exp(-fast * XS)), formula=formula)
    assert result.parameters["A"]["value"] == pytest.approx(5)


def test_start_wins_a_tie_but_not_against_a_lower_sse():
    def fit_frequency(start):
        return leastline.fit(XS, np.sin(XS), model="sine", start={"w": start}).parameters["w"]["value"]

    assert [fit_frequency(7.2), fit_frequency(2.5)] == approximate_to_digits(9, [1 + 2 * np.pi, 1])


@pytest.mark.parametrize("seed", [0, 48, 52])
def test_tail_of_a_sigmoid_gives_the_exponential_stderr(seed):
    rng = np.random.default_rng(seed)
    xs = np.linspace(0.5, 10, n := rng.choice([10, 30]))
    ys = 2 - np.exp(-xs / 3) + rng.normal(0, 0.03, n)
    values, covariance = curve_fit(lambda x, s, a, c: a * np.exp(-2 * x / s) + c, xs, ys, [6, -1, 2])
    result = leastline.fit(xs, ys, formula="a*tanh((x - m)/s) + c")
    assert "no best a, m and c" in result.caveats[0]
    assert [result.parameters["s"][key] for key in ("value", "stderr")] == pytest.approx(
        [values[0], np.sqrt(covariance[0, 0] * (n - 3) / (n - 4))], rel=1e-3
    )

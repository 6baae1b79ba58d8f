import numpy as np
import pytest
from scipy.optimize import curve_fit, lsq_linear

import leastline
from tests.reference import approximate_to_digits

XS = np.arange(1.0, 13)
YS = 3 * np.exp(-XS / 4) + 1 + np.random.default_rng(1).normal(0, 0.05, len(XS))


@pytest.mark.parametrize(
    ("options", "constrained", "value"),
    [
        ({"fix": {"c": 1.2}}, "c", 1.2),
        ({"fix": ["k = 1/4"]}, "k", 0.25),
        ({"bounds": {"c": (1.2, None)}}, "c", 1.2),
        ({"bounds": ["0 <= k <= 0.1"]}, "k", 0.1),
        ({"bounds": ["2 > a", "k≥0"]}, "a", 2),
    ],
)
def test_fixed_or_bounded_parameter_is_treated_as_a_constant(options, constrained, value):
    free = [name for name in "akc" if name != constrained]

    def evaluate_curve(x, *values):
        p = dict(zip(free, values, strict=True)) | {constrained: value}
        return p["a"] * np.exp(-p["k"] * x) + p["c"]

    values, covariance = curve_fit(evaluate_curve, XS, YS, (0.5, 0.5), xtol=1e-14, ftol=1e-14)
    result = leastline.fit(XS, YS, model="exp-offset", **options)
    parameters = result.parameters
    assert (parameters[constrained]["value"], parameters[constrained]["stderr"]) == (value, None)
    assert [parameters[name]["value"] for name in free] == approximate_to_digits(6, list(values))
    assert [parameters[name]["stderr"] for name in free] == approximate_to_digits(
        5, list(np.sqrt(np.diag(covariance)))
    )
    assert bool(result.caveats) == ("bounds" in options)


@pytest.mark.parametrize("seed", range(10))
def test_bounded_linear_formula_matches_bvls(seed):
    ys = np.random.default_rng(seed).normal(0, 1, len(XS))
    expected = lsq_linear(np.vander(XS / 6, 4, increasing=True), ys, (-0.5, 0.5), "bvls").x
    result = leastline.fit(
        XS / 6, ys, formula="a + bx + cx² + dx³", bounds=dict.fromkeys("abcd", (-0.5, 0.5))
    )
    assert list(map(float, result.fractions.values())) == pytest.approx(expected, abs=1e-9)


def test_constraints_apply_only_to_their_model_in_a_comparison():
    constrained, unconstrained = (
        leastline.fit(XS, YS, model="exp-offset", fix=fix).compare() for fix in ("a=2", None)
    )
    assert [
        score["model"] for score, other in zip(constrained, unconstrained, strict=True) if score != other
    ] == ["exp-offset"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fix": "z=1"}, "one parameter of this curve: a, k, c"),
        ({"fix": "a"}, "a name and a value"),
        ({"start": "a=much"}, "not a number"),
        ({"fix": ["a=1", "a=2"]}, "two different values"),
        ({"bounds": "a=1"}, "as a range"),
        ({"bounds": "a<k"}, "one parameter"),
        ({"bounds": "2<a<1"}, "No value of a"),
        ({"bounds": "a>1", "fix": "a=0"}, "outside its bounds"),
        ({"bounds": {"a": 1}}, "a pair"),
    ],
)
def test_invalid_constraint_is_rejected(options, message):
    with pytest.raises(leastline.LeastlineError, match=message):
        leastline.fit(XS, YS, model="exp-offset", **options)


@pytest.mark.parametrize("bounds", ["Km<=500", "-500<=Km<=500"])
def test_bound_keeps_a_positive_parameter_positive(bounds):
    ys, basis = 2 * XS + XS**2 / 20, XS / (500 + XS)
    parameters = leastline.fit(XS, ys, model="michaelis-menten", bounds=bounds).fractions
    assert [parameters["Vmax"], parameters["Km"]] == approximate_to_digits(
        9, [basis @ ys / (basis @ basis), 500]
    )


@pytest.mark.parametrize("options", [{"fix": "hill=-1"}, {"start": "hill=-1"}, {"bounds": "hill<=0"}])
def test_nonpositive_hill_slope_is_rejected(options):
    with pytest.raises(leastline.LeastlineError, match="hill is above 0"):
        leastline.fit(XS, YS, model="4pl", **options)


def test_fixed_parameter_adds_a_degree_of_freedom_for_lack_of_fit():
    xs, ys = np.array([1, 1, 2, 2, 3, 3.0]), np.array([1, 2, 3, 5, 4, 9.0])
    pure = leastline.fit(xs, ys, formula="a*x^2+b*x+c", fix={"c": 0}).to_dict()["anova"]["pure_error"]
    assert (pure["df"], pure["sum_of_squares"]) == (3, pytest.approx(0.5 + 2 + 12.5))

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import leastline
from tests.reference import approximate_to_digits

WEIGHTS = {
    "1/x": lambda x, y: 1 / x,
    "1/x2": lambda x, y: x**-2,
    "1/y": lambda x, y: 1 / y,
    "1/y2": lambda x, y: y**-2,
}
POWERS = {"line": [1, 0], "origin": [1], "poly3": [0, 1, 2, 3]}


def generate_sample(seed, n):
    rng = np.random.default_rng(seed)
    xs = rng.uniform(1, 10, n)
    return xs, 10 + 2 * xs + rng.normal(0, 1, n), rng.uniform(0.5, 2, n)


@given(
    st.integers(0, 10**6),
    st.integers(8, 40),
    st.sampled_from(list(POWERS)),
    st.sampled_from([None, "column", *WEIGHTS]),
    st.sampled_from([0.9, 0.95, 0.999]),
)
def test_estimates_and_intervals_match_statsmodels(seed, n, model, scheme, level):
    xs, ys, column = generate_sample(seed, n)
    weights = column if scheme == "column" else WEIGHTS[scheme](xs, ys) if scheme else np.ones(n)
    oracle = sm.WLS(ys, xs[:, None] ** POWERS[model], weights).fit()
    options = {"weights": column, "sample_weight": 0.7} if scheme == "column" else {"weights": scheme}
    result = leastline.fit(xs, ys, model=model, level=level, **options)
    output = result.to_dict()
    expected = {
        "value": oracle.params,
        "stderr": oracle.bse,
        "t": oracle.tvalues,
        "p": oracle.pvalues,
        "interval": oracle.conf_int(1 - level),
    }
    for key, values in expected.items():
        assert np.array([p[key] for p in output["parameters"].values()]) == approximate_to_digits(6, values)
    regression = output["anova"]["regression"]
    assert [
        output["r_squared"],
        output["adjusted_r_squared"],
        output["residual_sd"] ** 2,
        regression["f"],
        regression["p"],
    ] == approximate_to_digits(
        7, [oracle.rsquared, oracle.rsquared_adj, oracle.scale, oracle.fvalue, oracle.f_pvalue]
    )
    prediction = result.predict(4.5)
    observation_weight = 0.7 if scheme == "column" else WEIGHTS[scheme](4.5, prediction["y"]) if scheme else 1
    frame = (
        oracle.get_prediction(4.5 ** np.array([POWERS[model]]), weights=observation_weight)
        .summary_frame(1 - level)
        .iloc[0]
    )
    assert prediction["confidence"] + prediction["prediction"] == approximate_to_digits(
        7, list(frame[["mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]])
    )


def test_errors_from_selects_fixed_or_estimated_scale():
    xs, ys, sigmas = generate_sample(1, 12)
    model = sm.WLS(ys, xs[:, None] ** [1, 0], sigmas**-2)
    for source, oracle in (("stated", model.fit(cov_type="fixed scale")), ("scatter", model.fit())):
        output = leastline.fit(xs, ys, sy=sigmas, errors_from=source).to_dict()
        assert np.array([p["interval"] for p in output["parameters"].values()]) == approximate_to_digits(
            9, oracle.conf_int()
        )
        assert [output["chi_squared"], output["reduced_chi_squared"]] == approximate_to_digits(
            10, [oracle.ssr, oracle.ssr / 10]
        )
        assert output["errors_from"] == source


@pytest.mark.parametrize("weighted", [False, True])
def test_lack_of_fit_matches_f_test_against_group_means(weighted):
    xs = np.array([1, 1, 2, 2, 2, 3, 4, 4, 5, 5.0])
    _, noise, weights = generate_sample(3, 10)
    ys, weights = xs**2 + noise / 10, weights if weighted else np.ones(10)
    line, means = (
        sm.WLS(ys, design, weights).fit()
        for design in (xs[:, None] ** [1, 0], 1.0 * (xs[:, None] == np.unique(xs)))
    )
    output = leastline.fit(xs, ys, weights=weights if weighted else None).to_dict()["anova"]["lack_of_fit"]
    assert (output["f"], output["p"], output["df"]) == approximate_to_digits(9, means.compare_f_test(line))


def test_perfect_fit_has_no_t_or_p():
    slope = leastline.fit([1, 2, 3], [2, 4, 6]).parameters["slope"]
    assert (slope["stderr"], slope["t"], slope["p"]) == (0, None, None)


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({"weights": "1/x"}, "(0, 1) on line 2"),
        ({"weights": "1/y"}, "(2, -1)"),
        ({"sy": "s"}, "(1, 2) on line 3, the point (3, 4)"),
    ],
)
def test_point_with_invalid_weight_is_reported(options, expected_text):
    with pytest.raises(leastline.Undefined) as error:
        leastline.read("x,y,s\n0,1,1\n1,2,0\n2,-1,1\n3,4,\n").fit(**options)
    assert expected_text in str(error.value)


@pytest.mark.parametrize("weights", [None, "1/x2"])
def test_95_percent_intervals_cover_about_95_percent(weights):
    rng, xs, runs, covered = np.random.default_rng(5), np.arange(1.0, 9), 1000, []

    def simulate_y(x):
        return 1 + 2 * x + rng.normal(0, 0.2 * x if weights else np.ones_like(x))

    for _ in range(runs):
        result = leastline.fit(xs, simulate_y(xs).round(4), weights=weights)
        prediction, reading = result.predict(6), float(simulate_y(6.0))
        truths = [
            (result.parameters["slope"]["interval"], 2),
            (result.parameters["intercept"]["interval"], 1),
            (prediction["confidence"], 13),
            (prediction["prediction"], reading),
            (result.inverse(reading)["interval"], 6),
        ]
        covered.append([low <= truth <= high for (low, high), truth in truths])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 5, abs=0.022)


def test_aic_with_stated_uncertainties_is_chi_squared_plus_2p():
    xs, ys, sy = (
        np.arange(1, 9),
        np.array([2.1, 3.9, 6.3, 8.4, 9.7, 12.5, 15.1, 17.9]),
        np.linspace(0.1, 0.8, 8),
    )
    output = {score["model"]: score["aicc"] for score in leastline.fit(xs, ys, sy=sy).compare()}
    for model, degree in (("line", 1), ("poly2", 2)):
        residuals = ys - np.polyval(np.polyfit(xs, ys, degree, w=1 / sy), xs)
        assert output[model] == pytest.approx(((residuals / sy) ** 2).sum() + 2 * (degree + 1))

"""Deming, York and Theil–Sen."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import leastline
from tests.reference import DATA_DIRECTORY, approximate_to_digits, load_expected_values, needs_data


def load_published(name):
    return leastline.read(DATA_DIRECTORY / "published" / name), load_expected_values("published")[name][
        "published"
    ]


@needs_data
def test_deming_matches_ncss_example():
    data, reference = load_published("deming-ncss.csv")
    for name, actual in data.fit(model="deming", variance_ratio=4).parameters.items():
        assert actual["value"] == pytest.approx(reference[name], abs=1e-7)
        assert actual["stderr"] == pytest.approx(reference[f"se_{name}"], abs=1e-5)
        assert actual["interval"] == pytest.approx(reference[f"{name}_ci95"], abs=5e-4)


def compute_principal_axis(xs, ys):
    dx, dy = np.linalg.svd(np.column_stack([xs - xs.mean(), ys - ys.mean()]))[2][0]
    return dy / dx, ys.mean() - dy / dx * xs.mean()


@pytest.mark.parametrize("seed", range(5))
def test_orthogonal_is_the_principal_axis_with_jackknife_errors(seed):
    rng = np.random.default_rng(seed)
    xs = rng.normal(50, 10, 15)
    ys = rng.uniform(-3, 3) * xs + rng.normal(0, 4, 15)
    result = leastline.fit(xs, ys, model="deming")
    assert (result.slope, result.intercept) == approximate_to_digits(10, compute_principal_axis(xs, ys))
    jackknife_lines = np.array(
        [compute_principal_axis(np.delete(xs, i), np.delete(ys, i)) for i in range(15)]
    )
    assert np.array(result.covariance) == approximate_to_digits(8, 14 * np.cov(jackknife_lines.T, bias=True))


def test_deming_is_undefined_for_uncorrelated_data():
    with pytest.raises(leastline.Undefined, match="uncorrelated"):
        leastline.fit([0, 0, 1, 1], [0, 1, 0, 1], model="deming")


@needs_data
def test_york_matches_pearson_york_example():
    data, reference = load_published("pearson-york.csv")
    actual = data.fit(model="york", wx="w_x", wy="w_y").to_dict()
    scaled = data.fit(model="york", wx="w_x", wy="w_y", errors_from="scatter").parameters
    assert actual["mswd"] == pytest.approx(reference["mswd"], abs=1e-9)
    for name, parameter in actual["parameters"].items():
        assert [parameter["value"], parameter["stderr"]] == pytest.approx(
            [reference[name], reference[f"se_{name}"]], abs=1e-9
        )
        assert scaled[name]["stderr"] == pytest.approx(reference[f"se_{name}_scaled"], rel=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_york_matches_scipy_minimum_of_chi_squared(seed):
    rng = np.random.default_rng(seed)
    sx, sy = 10 ** rng.uniform(-2, 0.3, (2, 12))
    true_xs = rng.uniform(0, 10, 12)
    xs, ys = rng.normal(true_xs, sx), rng.normal(rng.uniform(-4, 4) * true_xs, sy)

    def compute_residuals(line):
        return (ys - line[0] * xs - line[1]) / np.hypot(sy, line[0] * sx)

    best = min(
        (optimize.least_squares(compute_residuals, [m, 0], xtol=1e-15, ftol=1e-15) for m in (-9, -1, 1, 9)),
        key=lambda r: r.cost,
    )
    actual = leastline.fit(xs, ys, model="york", sx=sx, sy=sy)
    assert (actual.slope, actual.to_dict()["chi_squared"]) == approximate_to_digits(
        6, (best.x[0], 2 * best.cost)
    )


@needs_data
def test_theil_sen_matches_sen_1968():
    data, reference = load_published("theil-sen-1968.csv")
    result = data.fit(model="theil-sen", level=0.93)
    assert (result.slope, result.intercept) == (reference["slope"], 6)
    assert result.parameters["slope"]["interval"] == pytest.approx(reference["slope_ci"], abs=0.0051)


def assert_matches_scipy(xs, ys):
    oracle, result = stats.theilslopes(ys, xs, 0.95, method="joint"), leastline.fit(xs, ys, model="theil-sen")
    actual = [result.slope, result.intercept, *(result.parameters["slope"]["interval"] or [np.nan] * 2)]
    assert actual == pytest.approx(list(oracle), rel=1e-10, abs=1e-10, nan_ok=True)


@pytest.mark.filterwarnings("ignore:invalid value")
@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(-4, 4)), min_size=2, max_size=30).filter(
        lambda p: len({x for x, _ in p}) > 1
    )
)
def test_theil_sen_with_ties_matches_scipy(points):
    assert_matches_scipy(*zip(*points, strict=True))


@pytest.mark.parametrize("decimal_places", [0, 1, 8])
def test_theil_sen_with_sampled_selection_matches_scipy(decimal_places):
    rng = np.random.default_rng(decimal_places)
    xs = rng.uniform(0, 10, 2200).round(decimal_places)
    assert_matches_scipy(xs, (2 * xs + rng.standard_cauchy(2200)).round(decimal_places))


def test_theil_sen_reports_its_point_limit():
    with pytest.raises(leastline.Undefined, match="50,000"):
        leastline.fit(range(50_001), range(50_001), model="theil-sen")


def test_york_avoids_a_local_minimum():
    rows = [(9.539, 0.6115, 0.23, 0.017), (6.395, 39.69, 0.008, 43), (0.6041, 0.6291, 8.7, 0.015)]
    xs, ys, sx, sy = zip(*rows, (5.116, 0.6916, 39, 0.22), strict=True)
    assert leastline.fit(xs, ys, model="york", sx=sx, sy=sy).slope == pytest.approx(-0.00204, abs=5e-6)


def test_york_matches_dense_scan_with_errors_over_five_decades():
    rng = np.random.default_rng(14)
    magnitudes = np.logspace(-8, 8, 20_001)
    slopes = np.concatenate([-magnitudes, magnitudes])[:, None]
    for _ in range(150):
        n = rng.integers(3, 9)
        sx, sy = 10 ** rng.uniform(-3, 2, (2, n))
        xs, ys = rng.uniform(0, 10, n), rng.uniform(0, 1, n) + rng.normal(0, sy)
        weights = 1 / (sy**2 + slopes**2 * sx**2)
        residuals = ys - slopes * xs
        residuals -= (weights * residuals).sum(1, keepdims=True) / weights.sum(1, keepdims=True)
        actual = leastline.fit(xs, ys, model="york", sx=sx, sy=sy).to_dict()["chi_squared"]
        assert actual <= (weights * residuals**2).sum(1).min() * (1 + 1e-8)

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastline
from leastline.core.tasks import run_to_completion
from leastline.fitting.stats.residual_analysis import analyse_residuals, compute_normal_quantiles
from tests.documents import format_table, make_analysis
from tests.reference import approximate_to_digits


@pytest.mark.parametrize("weighted", [False, True])
def test_influence_measures_match_statsmodels(weighted):
    rng, xs = np.random.default_rng(0), np.arange(12.0)
    ys, weights = (
        xs + rng.normal(0, 0.2, 12) + 4 * (xs == 11),
        rng.uniform(1, 2, 12) if weighted else np.ones(12),
    )
    roots = np.sqrt(weights)
    oracle = sm.OLS(ys * roots, sm.add_constant(xs) * roots[:, None]).fit().get_influence()
    (flag,) = leastline.fit(xs, ys, weights=weights if weighted else None).diagnostics()["flags"]
    assert (flag["index"], flag["reasons"]) == (11, ["outlier", "influential"])
    assert [flag["studentised"], flag["leverage"], flag["cook"]] == approximate_to_digits(
        9, [oracle.resid_studentized_external[11], oracle.hat_matrix_diag[11], oracle.cooks_distance[0][11]]
    )


def test_point_of_leverage_1_is_flagged_without_studentised_residual():
    (flag,) = leastline.fit([8] * 6 + [19], [6, 5, 7, 8, 7, 5, 12]).diagnostics()["flags"]
    assert (flag["index"], flag["reasons"], flag["studentised"]) == (6, ["high leverage"], None)


@pytest.mark.parametrize(("n", "run_count"), [(3, 200), (4, 400), (6, 400), (10, 400), (40, 300), (1000, 60)])
def test_false_positive_rate_is_at_most_5_percent(n, run_count):
    rng, false_positive_count = np.random.default_rng(n), 0
    for run in range(run_count):
        xs = rng.normal(0, 3, n).round(4) if run % 2 else np.arange(n)
        diagnostics = leastline.fit(xs, (2 * xs + rng.normal(0, 1, n)).round(4)).diagnostics()
        false_positive_count += bool(diagnostics["flags"] or diagnostics["curvature"])
    assert false_positive_count / run_count <= 0.05


def test_curvature_is_reported_unless_modelled():
    xs = np.arange(15.0)
    ys = (0.3 * xs**2 + np.random.default_rng(1).normal(0, 1, 15)).round(2)
    assert "like a U" in leastline.fit(xs, ys).diagnostics()["curvature"]
    assert leastline.fit(xs, ys, model="poly2").diagnostics()["curvature"] is None


def test_perfect_fit_far_from_origin_has_no_flags():
    diagnostics = leastline.fit([10**9 + i / 10 for i in range(30)], [3 * i for i in range(30)]).diagnostics()
    assert diagnostics == {"flags": [], "flag_count": 0, "curvature": None}


@pytest.mark.parametrize("n", [30, 50_000])
def test_observed_quantiles_are_sorted_standardised_residuals(n):
    xs, ys = np.arange(n), np.random.default_rng(4).normal(0, 1, n).round(5)
    oracle = np.sort(sm.OLS(ys, sm.add_constant(xs)).fit().get_influence().resid_studentized_internal)
    expected, observed = run_to_completion(
        compute_normal_quantiles(
            run_to_completion(analyse_residuals(make_analysis(format_table(xs, ys)).fit))
        )
    )
    ranks = np.round(stats.norm.cdf(expected) * n - 0.5).astype(int)
    assert (ranks[0], ranks[-1]) == (0, n - 1)
    assert observed == pytest.approx(list(oracle[ranks]), abs=1e-8)

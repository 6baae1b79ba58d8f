from fractions import Fraction

import mpmath
import pytest
from scipy import stats

from leastline.fitting.distributions import (
    NORMAL_DF,
    compute_critical_t,
    compute_f_p_value,
    compute_t_p_value,
)
from tests.reference import approximate_to_digits

DFS = [1, 2, 3, 7, 30, 1000, 99_999, 2_000_000]


@pytest.mark.parametrize("df", DFS)
def test_t_p_value_matches_scipy(df):
    ts = [1e-4, 0.1, 1, 1.7, 2.3, 3, 8, 30] + ([1e3, 1e8] if df <= 30 else [])
    assert [float(compute_t_p_value(Fraction(t), df)) for t in ts] == approximate_to_digits(
        10, list(2 * stats.t.sf(ts, df))
    )


@pytest.mark.parametrize("df", DFS)
def test_critical_t_matches_scipy(df):
    alphas = [0.99, 0.5, 0.05, 0.01, 1e-6, 1e-15]
    assert [float(compute_critical_t(Fraction(p), df)) for p in alphas] == approximate_to_digits(
        10, [stats.t.isf(p / 2, df) for p in alphas]
    )


@pytest.mark.parametrize("numerator_df", [1, 2, 10, 500, 2_000_000])
@pytest.mark.parametrize("denominator_df", DFS)
def test_f_p_value_matches_scipy(numerator_df, denominator_df):
    fs = [stats.f.isf(p, numerator_df, denominator_df) for p in (0.999, 0.6, 0.4, 0.05, 1e-4, 1e-12)]
    fs.append(fs[-1] ** 2)
    assert [
        float(compute_f_p_value(Fraction(f), numerator_df, denominator_df)) for f in fs
    ] == approximate_to_digits(10, list(stats.f.sf(fs, numerator_df, denominator_df)))


def test_large_df_gives_normal_and_chi_squared_distributions():
    assert float(compute_critical_t(Fraction(1, 20), NORMAL_DF)) == approximate_to_digits(
        14, stats.norm.isf(0.025)
    )
    assert [
        float(compute_f_p_value(Fraction(f), 8, NORMAL_DF)) for f in (0.2, 1.5, 40)
    ] == approximate_to_digits(12, list(stats.chi2.sf([1.6, 12, 320], 8)))


def test_p_value_below_float_range_keeps_its_digits():
    with mpmath.workdps(40):
        oracle = mpmath.betainc(500, 0.5, 0, mpmath.mpf(1000) / (1000 + 10**8), regularized=True)
        assert abs(mpmath.mpf(str(compute_t_p_value(Fraction(10**4), 1000))) / oracle - 1) < 1e-15

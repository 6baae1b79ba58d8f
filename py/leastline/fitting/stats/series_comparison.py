"""Tests of whether series differ: in the slopes and intercepts of their lines, or in their whole curves."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from leastline import least_squares
from leastline.core.rational import compute_sqrt
from leastline.fitting.distributions import compute_critical_t, compute_f_p_value
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.moments import Moments

type _ResidualError = tuple[Fraction, int]  # a sum of squared residuals and its degrees of freedom


class FTest(NamedTuple):
    """An extra-sum-of-squares test of a reduced model against a full model."""

    df: tuple[int, int]
    f: Fraction | None = None  # None if the full model has no residual variance
    p: Decimal | None = None


class SlopeEstimate(NamedTuple):
    value: Fraction
    stderr: Fraction | None = None
    interval: tuple[Fraction, Fraction] | None = None


class SeriesComparison(NamedTuple):
    slopes: FTest | None = None
    intercepts: FTest | None = None  # at the common slope
    curves: FTest | None = None
    common_slope: SlopeEstimate | None = None
    # Only for exactly two lines.
    slope_difference: SlopeEstimate | None = None  # the second minus the first
    intersection: tuple[Fraction, Fraction] | None = None


def _compute_f_test(reduced_model: _ResidualError, full_model: _ResidualError) -> FTest:
    (reduced_sse, reduced_df), (sse, df) = reduced_model, full_model
    extra_df = reduced_df - df
    if df < 1 or extra_df < 1 or not sse:
        return FTest((extra_df, df))
    f = max(reduced_sse - sse, Fraction(0)) / extra_df / (sse / df)
    return FTest((extra_df, df), f, compute_f_p_value(f, extra_df, df))


def _estimate_slope(
    value: Fraction, unscaled_variance: Fraction, residual_error: _ResidualError, level: Fraction
) -> SlopeEstimate:
    sse, df = residual_error
    if df < 1:
        return SlopeEstimate(value)
    stderr = compute_sqrt(unscaled_variance * sse / df)
    half_width = compute_critical_t(1 - level, df) * stderr
    return SlopeEstimate(value, stderr, (value - half_width, value + half_width))


def _sum_separate_fits(fits: Sequence[Fit]) -> _ResidualError:
    return sum((fit.sse for fit in fits), Fraction(0)), sum(fit.df for fit in fits)


def compare_lines(fits: Sequence[Fit], moments: Sequence[Moments], pooled: Fit) -> SeriesComparison:
    """Return the exact analysis of covariance, from the `moments` of each series."""
    level, separate = pooled.options.level, _sum_separate_fits(fits)
    centred_sums = ((series.centred_xx, series.centred_xy, series.centred_yy) for series in moments)
    sxx, sxy, syy = (sum(column, Fraction(0)) for column in zip(*centred_sums, strict=True))
    parallel = syy - sxy**2 / sxx, pooled.n - len(fits) - 1
    comparison = SeriesComparison(
        slopes=_compute_f_test(parallel, separate),
        intercepts=_compute_f_test((pooled.sse, pooled.df), parallel),
        common_slope=_estimate_slope(sxy / sxx, 1 / sxx, parallel, level),
    )
    if len(fits) != 2:
        return comparison
    (m1, b1), (m2, b2) = (least_squares.fit_line(series.five_sums) for series in moments)
    variance = 1 / moments[0].centred_xx + 1 / moments[1].centred_xx
    comparison = comparison._replace(slope_difference=_estimate_slope(m2 - m1, variance, separate, level))
    if m1 == m2:
        return comparison
    x = (b1 - b2) / (m2 - m1)
    return comparison._replace(intersection=(x, m1 * x + b1))


def compare_curves(fits: Sequence[Fit], pooled: Fit) -> SeriesComparison:
    """Test the `pooled` curve against separate `fits`. Lines through the origin can differ only in slope."""
    test = _compute_f_test((pooled.sse, pooled.df), _sum_separate_fits(fits))
    return SeriesComparison(slopes=test) if pooled.slope_intercept else SeriesComparison(curves=test)

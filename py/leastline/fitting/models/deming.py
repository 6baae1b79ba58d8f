"""Deming regression: errors in both x and y, with a known ratio of variances."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from leastline.core.errors import Undefined
from leastline.core.rational import compute_dot_product, compute_sqrt
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.moments import Moments
from leastline.fitting.options import FitOptions
from leastline.fitting.points import PointBlock, Points, require_distinct_x

from .line_base import LineVariance, StraightLineFit


class DemingFit(StraightLineFit):
    is_least_squares = False
    notes = (Diagnostic("jackknife_stderr"),)
    no_prediction_interval_reason = Diagnostic("errors_in_x", ("Deming",))

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        moments: Moments,
        line: tuple[Fraction, Fraction],
        variance: LineVariance | None,
    ) -> None:
        super().__init__(points, options, moments, line, variance)
        self.method = "orthogonal" if options.variance_ratio == 1 else "deming"
        if variance is None:
            self.no_stderr_reason = Diagnostic("jackknife_undefined")

    @property
    def error_scale(self) -> Fraction | None:
        # Jackknife variances are absolute.
        return None if self.no_stderr_reason or self.df < 1 else Fraction(1)


def _compute_slope(sxx: Any, sxy: Any, syy: Any, ratio: Any, sqrt: Callable[[Any], Any]) -> Any:
    """Return the Deming slope, for floats or fractions. The two branches avoid cancellation."""
    excess = ratio * syy - sxx
    radius = sqrt(excess * excess + 4 * ratio * sxy * sxy)
    return (excess + radius) / (2 * ratio * sxy) if excess > 0 else 2 * sxy / (radius - excess)


def _compute_jackknife_variance(
    points: Points, moments: Moments, ratio: Fraction, slope: Fraction
) -> Task[LineVariance | None]:
    """Return the jackknife variance of the line, or None if a leave-one-out line is undefined."""
    n = points.n
    mean_x, mean_y = moments.x[1] / n, moments.xy[0] / n
    x_unit, y_unit = compute_sqrt(moments.centred_xx), compute_sqrt(moments.centred_yy)
    # In these units both centred sums of squares are 1.
    r, scaled_ratio = float(moments.centred_xy / x_unit / y_unit), float(ratio * (y_unit / x_unit) ** 2)
    scaled_slope, downdate = float(slope * x_unit / y_unit), n / (n - 1)

    def compute_block_sums(block: PointBlock) -> tuple[float, ...]:
        slope_changes, y_changes = [], []  # y is that of the line at the mean of x
        for x, y in zip(block.x.normalize(mean_x, x_unit), block.y.normalize(mean_y, y_unit), strict=True):
            sxx, sxy, syy = 1 - downdate * x * x, r - downdate * x * y, 1 - downdate * y * y
            if sxx < 1e-13 or (abs(sxy) < 1e-13 and scaled_ratio * syy >= sxx - 1e-13):
                raise ZeroDivisionError
            m = _compute_slope(sxx, sxy, syy, scaled_ratio, math.sqrt)
            if not math.isfinite(m):
                raise OverflowError
            slope_changes.append(m - scaled_slope)
            y_changes.append((m * x - y) / (n - 1))
        return (
            sum(slope_changes),
            sum(y_changes),
            compute_dot_product(slope_changes, slope_changes),
            compute_dot_product(slope_changes, y_changes),
            compute_dot_product(y_changes, y_changes),
        )

    try:
        block_sums = yield from map_with_progress(compute_block_sums, points.blocks)
    except ZeroDivisionError:
        return None
    sum_m, sum_y, sum_mm, sum_my, sum_yy = (
        Fraction(math.fsum(column)) for column in zip(*block_sums, strict=True)
    )
    slope_variance, covariance, y_variance = (
        (product_sum - a * b / n) * (n - 1) / n
        for product_sum, a, b in ((sum_mm, sum_m, sum_m), (sum_my, sum_m, sum_y), (sum_yy, sum_y, sum_y))
    )
    pivot = -covariance / slope_variance if slope_variance > 0 else Fraction(0)
    return LineVariance(
        mean_x + pivot * x_unit,
        max(y_variance + pivot * covariance, Fraction(0)) * y_unit**2,
        max(slope_variance, Fraction(0)) * (y_unit / x_unit) ** 2,
    )


def fit_model(points: Points, options: FitOptions) -> Task[DemingFit]:
    require_distinct_x(points)
    moments = yield from points.compute_moments()
    ratio = options.variance_ratio
    sxx, sxy, syy = moments.centred_xx, moments.centred_xy, moments.centred_yy
    if not sxy and ratio * syy >= sxx:
        raise Undefined(
            "x and y are uncorrelated, so the Deming line is vertical or has no unique direction."
        )
    slope = _compute_slope(sxx, sxy, syy, ratio, compute_sqrt)
    intercept = (moments.xy[0] - slope * moments.x[1]) / points.n
    has_residuals = points.n > 2 and moments.compute_sse(slope, intercept)
    variance = (
        (yield from _compute_jackknife_variance(points, moments, ratio, slope))
        if has_residuals
        else LineVariance()
    )
    return DemingFit(points, options, moments, (slope, intercept), variance)

"""Intervals and t tests of the parameters, and the analysis of variance."""

import math
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from leastline.core.rational import compute_dot_product, compute_sqrt
from leastline.core.tasks import Task
from leastline.fitting.distributions import compute_critical_t, compute_f_p_value, compute_t_p_value
from leastline.fitting.models.fit_result import Fit
from leastline.table.numeric_array import find_common_unit

type Interval = tuple[Fraction, Fraction]


def compute_coverage_factor(fit: Fit) -> Fraction:
    """Return the half width of an interval at `fit.options.level`, in standard errors."""
    return compute_critical_t(1 - fit.options.level, fit.error_df)


class ParameterEstimate(NamedTuple):
    name: str
    value: Fraction
    stderr: Fraction | None
    interval: Interval | None
    t: Fraction | None
    p: Decimal | None


def compute_parameter_estimates(fit: Fit) -> list[ParameterEstimate]:
    estimates = []
    for (name, value, _, interval), stderr in zip(fit.parameters, fit.standard_errors, strict=True):
        if stderr is not None:
            half_width = compute_coverage_factor(fit) * stderr
            interval = (value - half_width, value + half_width)
        t = value / stderr if stderr else None
        p = None if t is None else compute_t_p_value(t, fit.error_df)
        estimates.append(ParameterEstimate(name, value, stderr, interval, t, p))
    return estimates


class VariationSource(StrEnum):
    REGRESSION = "regression"
    RESIDUAL = "residual"
    LACK_OF_FIT = "lack_of_fit"
    PURE_ERROR = "pure_error"
    TOTAL = "total"


class AnovaRow(NamedTuple):
    source: VariationSource
    df: int
    sum_of_squares: Fraction
    f: Fraction | None = None
    p: Decimal | None = None

    @property
    def mean_square(self) -> Fraction | None:
        return self.sum_of_squares / self.df if self.df and self.source is not VariationSource.TOTAL else None

    def test_against(self, error_row: AnovaRow) -> AnovaRow:
        """Return this row with the F test of its mean square against that of `error_row`."""
        if self.mean_square is None or not error_row.mean_square:
            return self
        f = self.mean_square / error_row.mean_square
        return self._replace(f=f, p=compute_f_p_value(f, self.df, error_row.df))


def compute_anova(fit: Fit) -> list[AnovaRow]:
    """Return the regression, residual and total rows, or none if the sums of squares are not additive."""
    if not fit.has_anova:
        return []
    total = AnovaRow(VariationSource.TOTAL, fit.n - fit.has_intercept, fit.total_sum_of_squares)
    residual = AnovaRow(VariationSource.RESIDUAL, fit.df, fit.sse)
    regression = AnovaRow(
        VariationSource.REGRESSION, total.df - fit.df, max(total.sum_of_squares - fit.sse, Fraction(0))
    )
    return [regression.test_against(residual), residual, total]


def compute_lack_of_fit(fit: Fit) -> Task[list[AnovaRow]]:
    """Return the lack-of-fit and pure-error rows, or none if no x is replicated."""
    if not fit.is_least_squares or not fit.sse:
        return []
    blocks = fit.points.blocks
    if fit.fits_y and not fit.points.is_weighted:
        xs, ys = [block.x for block in blocks], [block.y for block in blocks]
        if fast_result := xs[0].compute_fast_pure_error(xs, ys):
            return (
                _partition_residual(fit, *fast_result)
                if fit.free_parameter_count < fast_result[0] < fit.n
                else []
            )
    unit = find_common_unit(block.x for block in blocks)
    distinct_xs: set[int] = set()
    replicated_xs: set[int] = set()
    for index, block in enumerate(blocks):
        for x in block.x.scale_mantissas(int(block.x.unit / unit)):
            (replicated_xs if x in distinct_xs else distinct_xs).add(x)
        yield index / len(blocks)
    if not replicated_xs or len(distinct_xs) <= fit.free_parameter_count:
        return []
    # Welford's algorithm, on residuals in units of their RMS so that their squares cannot overflow.
    rms = float(compute_sqrt(fit.sse / fit.n))
    groups: dict[int, tuple[float, float]] = {}  # by x: the sum of weights and the mean residual
    block_totals = []
    for index, block in enumerate(blocks):
        squares, weights = [], []
        block_xs = block.x.scale_mantissas(int(block.x.unit / unit))
        for x, residual, weight in zip(
            block_xs, fit.compute_residuals(block), block.float_weights, strict=True
        ):
            if x in replicated_xs:
                weight_sum, mean = groups.get(x, (0.0, residual))
                fraction = weight / (weight_sum + weight)
                groups[x] = (weight_sum + weight, mean + fraction * (residual - mean))
                squares.append(((residual - mean) / rms) ** 2)
                weights.append(weight_sum * fraction)
        block_totals.append(compute_dot_product(squares, weights))
        yield index / len(blocks)
    return _partition_residual(fit, len(distinct_xs), Fraction(math.fsum(block_totals)) * fit.sse / fit.n)


def _partition_residual(fit: Fit, distinct_x_count: int, pure_error_sum: Fraction) -> list[AnovaRow]:
    pure_error = AnovaRow(VariationSource.PURE_ERROR, fit.n - distinct_x_count, min(fit.sse, pure_error_sum))
    lack_of_fit = AnovaRow(
        VariationSource.LACK_OF_FIT, fit.df - pure_error.df, fit.sse - pure_error.sum_of_squares
    )
    return [lack_of_fit.test_against(pure_error), pure_error]

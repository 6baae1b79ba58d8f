"""The Theil–Sen line: the median of the slopes between all pairs of points."""

import math
from collections import Counter
from fractions import Fraction
from statistics import NormalDist

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.moments import Moments
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x
from leastline.table.numeric_array import find_common_unit

from .line_base import StraightLineFit
from .pairwise_slopes import PairwiseSlopes

MAX_POINTS = 50_000


class TheilSenFit(StraightLineFit):
    method = "theil_sen"
    is_exact = True
    is_least_squares = False
    no_stderr_reason = Diagnostic("rank_method_without_stderr")

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        moments: Moments,
        line: tuple[Fraction, Fraction],
        slope_interval: tuple[Fraction, Fraction] | None,
        is_interval_truncated: bool,
    ) -> None:
        super().__init__(points, options, moments, line, slope_interval=slope_interval)
        if slope_interval:
            self.notes = (Diagnostic("sen_interval"),)
        if is_interval_truncated:
            self.notes += (Diagnostic("sen_interval_truncated"),)


def _compute_variance_term(count: int) -> int:
    """Return 18 times the null variance of Kendall's S for `count` values without ties."""
    return count * (count - 1) * (2 * count + 5)


def fit_model(points: Points, options: FitOptions) -> Task[TheilSenFit]:
    require_distinct_x(points)
    if points.n > MAX_POINTS:
        raise Undefined(f"Theil–Sen is limited to {MAX_POINTS:,} points, and there are {points.n:,}.")
    x_unit = find_common_unit(block.x for block in points.blocks)
    y_unit = find_common_unit(block.y for block in points.blocks)
    xs: list[int] = []
    ys: list[int] = []
    for block in points.blocks:
        xs += block.x.scale_mantissas(int(block.x.unit / x_unit))
        ys += block.y.scale_mantissas(int(block.y.unit / y_unit))
        yield len(xs) / points.n
    slopes = PairwiseSlopes(xs, ys)
    count = slopes.count
    median_slope = ((yield from slopes.select((count - 1) // 2)) + (yield from slopes.select(count // 2))) / 2
    rise, run = median_slope.as_integer_ratio()
    intercepts = sorted(y * run - x * rise for x, y in zip(xs, ys, strict=True))
    median_intercept = Fraction(intercepts[(points.n - 1) // 2] + intercepts[points.n // 2], 2 * run)
    line = median_slope * y_unit / x_unit, median_intercept * y_unit

    # Sen's interval, corrected for ties in both x and y as in SciPy.
    tie_correction = sum(
        _compute_variance_term(ties) for values in (xs, ys) for ties in Counter(values).values()
    )
    variance = (_compute_variance_term(points.n) - tie_correction) / 18
    interval, is_truncated = None, False
    if variance >= 0:
        rank_width = NormalDist().inv_cdf((1 + float(options.level)) / 2) * math.sqrt(variance)
        low_rank, high_rank = round((count - rank_width) / 2) - 1, round((count + rank_width) / 2)
        low = yield from slopes.select(max(low_rank, 0))
        high = yield from slopes.select(min(high_rank, count - 1))
        interval, is_truncated = (
            (low * y_unit / x_unit, high * y_unit / x_unit),
            low_rank < 0 or high_rank >= count,
        )
    return TheilSenFit(points, options, (yield from points.compute_moments()), line, interval, is_truncated)

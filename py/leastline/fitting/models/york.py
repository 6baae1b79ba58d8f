"""York regression: each point has its own uncorrelated uncertainties in x and in y."""

import math
from array import array
from collections.abc import Sequence
from fractions import Fraction
from heapq import nsmallest
from itertools import chain, pairwise
from operator import attrgetter, mul
from typing import NamedTuple

from leastline import least_squares
from leastline.core.errors import Undefined
from leastline.core.rational import compute_dot_product
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.options import FitOptions
from leastline.fitting.points import PointBlock, Points, require_distinct_x
from leastline.table.numeric_array import NumericArray

from .line_base import LineVariance, StraightLineFit

_MAX_SCAN_POINTS = 400
_STEPS_PER_DECADE = 8
_MAX_SLOPE = 1e9  # in scaled coordinates; a steeper line counts as vertical
_MAX_STARTS = 3


class YorkFit(StraightLineFit):
    method = "york"
    is_least_squares = False
    no_prediction_interval_reason = Diagnostic("errors_in_x", ("York",))

    @property
    def has_uncertainties(self) -> bool:
        return True


class _ScaledBlock(NamedTuple):
    """Points and their variances, in units of the ranges of x and y."""

    xs: Sequence[float]
    ys: Sequence[float]
    x_variances: Sequence[float]
    y_variances: Sequence[float]

    def compute_weights(self, m: float) -> list[float]:
        square = m * m
        return [1 / (vy + square * vx) for vx, vy in zip(self.x_variances, self.y_variances, strict=True)]

    def compute_weighted_sums(self, m: float) -> tuple[float, ...]:
        """Return Σw, Σw·x and Σw·y at the slope `m`."""
        weights = self.compute_weights(m)
        return sum(weights), compute_dot_product(weights, self.xs), compute_dot_product(weights, self.ys)

    def compute_residual_sums(self, m: float, mean_x: float, mean_y: float) -> tuple[float, ...]:
        """Return Σw·r², Σw·r·β, Σw·β and Σw·β², for the residuals r at the slope `m`."""
        weights = self.compute_weights(m)
        residuals = [y - mean_y - m * (x - mean_x) for x, y in zip(self.xs, self.ys, strict=True)]
        weighted_residuals = list(map(mul, weights, residuals, strict=True))
        # York's β is the x of each point's projection on the line, relative to the mean.
        betas = [
            x - mean_x + m * vx * wr
            for x, vx, wr in zip(self.xs, self.x_variances, weighted_residuals, strict=True)
        ]
        weighted_betas = list(map(mul, weights, betas, strict=True))
        return (
            compute_dot_product(weighted_residuals, residuals),
            compute_dot_product(weighted_residuals, betas),
            sum(weighted_betas),
            compute_dot_product(weighted_betas, betas),
        )


class _Trial(NamedTuple):
    """The best line of a given slope."""

    slope: float
    weight_sum: float
    mean_x: float
    mean_y: float
    chi_squared: float
    negative_gradient: float  # −½ dχ²/dm
    beta_sum: float  # Σw·β
    beta_squares: float  # Σw·β²


_CHI_SQUARED = attrgetter("chi_squared")


def _evaluate_slope(blocks: Sequence[_ScaledBlock], m: float) -> Task[_Trial]:
    sums = yield from map_with_progress(lambda block: block.compute_weighted_sums(m), blocks)
    weight_sum, x_sum, y_sum = map(math.fsum, zip(*sums, strict=True))
    mean_x, mean_y = x_sum / weight_sum, y_sum / weight_sum
    sums = yield from map_with_progress(lambda block: block.compute_residual_sums(m, mean_x, mean_y), blocks)
    return _Trial(m, weight_sum, mean_x, mean_y, *map(math.fsum, zip(*sums, strict=True)))


def _sample_points(blocks: Sequence[_ScaledBlock], n: int) -> Task[list[_ScaledBlock]]:
    """Return the points for the scan: the most precise, which can dominate χ², and a reweighted subsample."""
    stride = n // _MAX_SCAN_POINTS
    if stride < 2:
        return list(blocks)
    precise_count = max(1, _MAX_SCAN_POINTS // 4 // len(blocks))

    def sample_block(block: _ScaledBlock) -> list[tuple[float, ...]]:
        xs, ys, x_variances, y_variances = block
        indices = range(len(xs))
        precise_indices = {
            i
            for variances in (x_variances, y_variances)
            for i in nsmallest(precise_count, indices, key=variances.__getitem__)
        }
        multiplicities = dict.fromkeys(indices[::stride], stride) | dict.fromkeys(precise_indices, 1)
        return [(xs[i], ys[i], x_variances[i] / k, y_variances[i] / k) for i, k in multiplicities.items()]

    rows = chain.from_iterable((yield from map_with_progress(sample_block, blocks)))
    return [_ScaledBlock(*zip(*rows, strict=True))]


def _make_slope_grid(blocks: Sequence[_ScaledBlock]) -> list[float]:
    """Return ascending slopes on a logarithmic grid, which is dense near ±σy/σx, where the weights change."""
    log_ratios = [
        (math.log10(vy) - math.log10(vx)) / 2
        for block in blocks
        for vx, vy in zip(block.x_variances, block.y_variances, strict=True)
        if vx and vy
    ]
    low, high = max(min(log_ratios, default=0) - 1, -12), min(max(log_ratios, default=0) + 1, 9)
    dense = [10 ** (low + k / _STEPS_PER_DECADE) for k in range(math.ceil((high - low) * _STEPS_PER_DECADE))]
    magnitudes = sorted({*dense, *(10.0**k for k in range(math.ceil(high), 10)), _MAX_SLOPE})
    return [-magnitude for magnitude in reversed(magnitudes)] + magnitudes


def _find_local_minima(blocks: Sequence[_ScaledBlock]) -> Task[list[_Trial]]:
    """Return the local minima of χ² that are below that of a vertical line, the lowest first."""
    scan, minima = [], []
    for slope in _make_slope_grid(blocks):
        scan.append((yield from _evaluate_slope(blocks, slope)))
    for left, right in pairwise(scan):
        if left.negative_gradient > 0 >= right.negative_gradient:
            for _ in range(8):
                middle = yield from _evaluate_slope(blocks, (left.slope + right.slope) / 2)
                left, right = (middle, right) if middle.negative_gradient > 0 else (left, middle)
            minima.append((yield from _minimize_chi_squared(blocks, left.slope)) or left)
    return sorted((trial for trial in minima if trial.chi_squared < scan[-1].chi_squared), key=_CHI_SQUARED)


def _minimize_chi_squared(blocks: Sequence[_ScaledBlock], initial_slope: float) -> Task[_Trial | None]:
    """Return the local minimum found by a damped secant method, or None if it does not converge."""
    current = yield from _evaluate_slope(blocks, initial_slope)
    curvature = current.beta_squares
    for _ in range(200):
        step = current.negative_gradient / curvature
        if abs(step) <= 1e-15 * max(abs(current.slope), 1e-2):
            return current
        trial = yield from _evaluate_slope(blocks, current.slope + step)
        if abs(trial.slope) > _MAX_SLOPE:
            break
        if trial.chi_squared > current.chi_squared * (1 + 1e-12) + 1e-25:
            curvature *= 4
            continue
        secant = (current.negative_gradient - trial.negative_gradient) / step
        current, curvature = trial, secant if secant > 0 else curvature / 2
    return None


def _find_global_minimum(blocks: Sequence[_ScaledBlock], n: int) -> Task[_Trial]:
    minima = []
    for start in (yield from _find_local_minima((yield from _sample_points(blocks, n))))[:_MAX_STARTS]:
        if minimum := (yield from _minimize_chi_squared(blocks, start.slope)):
            minima.append(minimum)
    if not minima:
        raise Undefined("York's iteration did not converge: these points favour no slope but a vertical one.")
    return min(minima, key=_CHI_SQUARED)


def _compute_variances(errors: NumericArray | None, error_kind: str, span: Fraction) -> array[float]:
    assert errors is not None
    if error_kind == "sigma":
        return array("d", [sigma * sigma for sigma in errors.normalize(Fraction(0), span)])
    return array("d", [1 / weight for weight in errors.normalize(Fraction(0), 1 / span**2)])


def fit_model(points: Points, options: FitOptions) -> Task[YorkFit]:
    require_distinct_x(points)
    if not (points.has_column("x_error") and points.has_column("y_error")):
        raise Undefined("York regression needs two more columns: the uncertainties or weights of x and of y.")
    yield from points.require_positive("x_error", "Each uncertainty or weight of x must be greater than 0")
    (x_low, x_high), (y_low, y_high) = points.x_bounds, points.y_bounds
    x_span, y_span = x_high - x_low, y_high - y_low or Fraction(1)

    def scale_block(block: PointBlock) -> _ScaledBlock:
        return _ScaledBlock(
            array("d", block.x.normalize(x_low, x_span)),
            array("d", block.y.normalize(y_low, y_span)),
            _compute_variances(block.x_error, options.x_errors, x_span),
            _compute_variances(block.y_error, options.y_errors, y_span),
        )

    best = yield from _find_global_minimum(
        (yield from map_with_progress(scale_block, points.blocks)), points.n
    )
    moments = yield from (yield from points.remove_weights()).compute_moments()
    is_collinear = moments.centred_xy**2 == moments.centred_xx * moments.centred_yy
    if is_collinear:
        slope, intercept = least_squares.fit_line(moments.five_sums)
    else:
        slope = Fraction(best.slope) * y_span / x_span
        intercept = y_low + Fraction(best.mean_y) * y_span - slope * (x_low + Fraction(best.mean_x) * x_span)
    mean_beta = best.beta_sum / best.weight_sum
    variance = LineVariance(
        x_low + Fraction(best.mean_x + mean_beta) * x_span,
        y_span**2 / Fraction(best.weight_sum),
        (y_span / x_span) ** 2 / Fraction(best.beta_squares - mean_beta * best.beta_sum),
    )
    chi_squared = Fraction(0 if is_collinear else best.chi_squared)
    return YorkFit(points, options, moments, (slope, intercept), variance, sse=chi_squared)

"""Standardised residuals, flags for unusual points, and a test of curvature."""

import math
from array import array
from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from statistics import NormalDist
from typing import Literal, NamedTuple

from leastline.core.errors import Undefined
from leastline.core.rational import compute_sqrt
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.distributions import compute_critical_t, compute_t_p_value
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.models.polynomial import compute_orthogonal_terms
from leastline.fitting.points import PointBlock, Points
from leastline.table.block import RowPosition
from leastline.table.decimal_array import DecimalArray

# The probability that a rule flags any point of clean normal data, for every n.
_FALSE_POSITIVE_RATE = Fraction(1, 100)
_HIGH_LEVERAGE = 0.5
_MAX_LEVERAGE = 1 - 1e-9  # above this the fit passes through the point, whose residual has no variance
MAX_FLAGS = 200
_MAX_QUANTILES = 400
_MAX_CURVATURE_DEGREE = 11

type FlagReason = Literal["outlier", "influential", "high leverage"]  # also in the JSON output


class FlaggedPoint(NamedTuple):
    row: RowPosition
    reasons: tuple[FlagReason, ...]
    studentised: float | None
    leverage: float
    cooks_distance: float | None


class ResidualAnalysis(NamedTuple):
    weighted: dict[int, array[float]]  # √w times each residual, by block index
    standardised: dict[int, array[float]]  # each residual divided by its standard deviation
    flags: list[FlaggedPoint]  # at most `MAX_FLAGS`, by descending |studentised residual|
    flag_count: int
    curvature: Diagnostic | None
    max_abs_residual: float  # of `weighted`


def _compute_standardised_residuals(
    fit: Fit, block: PointBlock, residuals: Sequence[float]
) -> tuple[list[float], list[float]]:
    """Return the standardised residuals and the leverages of the points in `block`."""
    sd, weights = float(fit.residual_sd or 0), block.float_weights
    leverages = [w * h for w, h in zip(weights, fit.compute_block_leverages(block), strict=True)]
    if not sd:
        return [0.0] * len(block), leverages
    rows = zip(residuals, weights, leverages, strict=True)
    return [r / sd * math.sqrt(w / (1 - h)) if h < _MAX_LEVERAGE else 0.0 for r, w, h in rows], leverages


def _compute_residual_threshold(alpha: Fraction, df: int) -> float:
    """Return the standardised residual at which the externally studentised one is significant at `alpha`."""
    if df < 2:
        return math.inf
    t = float(compute_critical_t(alpha, df - 1))
    return t * math.sqrt(df / (df - 1 + t * t))


class _PointClassifier:
    def __init__(self, fit: Fit, mean_x: Fraction, centred_xx: Fraction) -> None:
        self.fit, self.mean_x, self.centred_xx = fit, mean_x, centred_xx
        self.outlier_threshold = _compute_residual_threshold(_FALSE_POSITIVE_RATE / fit.n, fit.df)
        self.influence_threshold = _compute_residual_threshold(
            _FALSE_POSITIVE_RATE / max(fit.free_parameter_count, 1), fit.df
        )
        self.leverage_threshold = _compute_residual_threshold(_FALSE_POSITIVE_RATE / 2 / fit.n, fit.n - 1)

    def classify(self, row: RowPosition, x: Fraction, z: float, h: float) -> FlaggedPoint | None:
        """Return the flag, if any, for a point with standardised residual `z` and leverage `h`."""
        fit, is_interpolated = self.fit, h >= _MAX_LEVERAGE
        cooks_distance = None if is_interpolated else z * z * h / (1 - h) / max(fit.free_parameter_count, 1)
        squared_x_score = float((x - self.mean_x) ** 2 / self.centred_xx) * fit.n if self.centred_xx else 0
        rules: dict[FlagReason, bool] = {
            "outlier": abs(z) > self.outlier_threshold,
            "influential": abs(z) > self.influence_threshold and (cooks_distance or 0) > 1,
            "high leverage": h > _HIGH_LEVERAGE and math.sqrt(squared_x_score) > self.leverage_threshold,
        }
        if not (reasons := tuple(reason for reason, applies in rules.items() if applies)):
            return None
        remainder = fit.df - z * z
        studentised = (
            z * math.sqrt((fit.df - 1) / remainder)
            if remainder > 1e-13 * fit.df
            else math.copysign(math.inf, z)
        )
        return FlaggedPoint(
            row, reasons, None if is_interpolated else studentised, min(h, 1.0), cooks_distance
        )


def _find_max_magnitude(residuals: dict[int, array[float]]) -> Task[float]:
    return max((yield from map_with_progress(lambda values: max(map(abs, values)), list(residuals.values()))))


def _detect_curvature(fit: Fit, residuals: dict[int, array[float]]) -> Task[Diagnostic | None]:
    """Test whether the next higher power of x explains a significant part of `residuals`."""
    degree = min(max(2, fit.free_parameter_count), _MAX_CURVATURE_DEGREE)
    df, max_residual = fit.n - degree - 1, (yield from _find_max_magnitude(residuals))
    if df < 1 or not fit.sse or not max_residual:
        return None
    low, high = fit.points.x_bounds

    def quantize_block(block_index: int) -> PointBlock:
        block = fit.points.blocks_by_index[block_index]
        xs = DecimalArray([round(t * 1e8) for t in block.x.normalize(low, high - low or Fraction(1))])
        ys = DecimalArray([round(r / max_residual * 1e9) for r in residuals[block_index]])
        return PointBlock(block.row_indices, xs, ys, weights=block.weights)

    blocks = yield from map_with_progress(quantize_block, list(residuals))
    moments = yield from Points(dict(enumerate(blocks))).compute_moments(degree)
    try:
        terms = yield from compute_orthogonal_terms(moments, degree)
    except Undefined:
        return None
    explained = [term.coefficient**2 / term.variance for term in terms]
    unexplained = moments.yy - sum(explained)
    if not explained[-1] or (
        unexplained > 0
        and compute_t_p_value(compute_sqrt(explained[-1] * df / unexplained), df) > _FALSE_POSITIVE_RATE / 2
    ):
        return None
    if degree > 2:
        return Diagnostic("residuals_oscillate")
    return Diagnostic("residuals_convex" if terms[-1].coefficient > 0 else "residuals_concave")


def analyse_residuals(fit: Fit) -> Task[ResidualAnalysis]:
    points = fit.points
    moments = yield from (yield from points.remove_weights()).compute_moments()
    # The tests assume least squares, and are skipped for other fits.
    classifier = (
        _PointClassifier(fit, moments.x[1] / fit.n, moments.centred_xx)
        if fit.is_least_squares and fit.df > 0
        else None
    )
    residuals, weighted, standardised, flags, flag_count = {}, {}, {}, [], 0
    for step, (index, block) in enumerate(points.blocks_by_index.items()):
        residuals[index] = weighted[index] = standardised[index] = array("d", fit.compute_residuals(block))
        if block.weights and fit.is_least_squares:
            weighted[index] = array(
                "d", map(mul, residuals[index], map(math.sqrt, block.float_weights), strict=True)
            )
        if classifier:
            zs, leverages = _compute_standardised_residuals(fit, block, residuals[index])
            standardised[index] = array("d", zs)
            threshold = min(classifier.outlier_threshold, classifier.influence_threshold)
            for i in [i for i, z in enumerate(zs) if abs(z) > threshold or leverages[i] > _HIGH_LEVERAGE]:
                if flag := classifier.classify(block.get_row(index, i), block.x[i], zs[i], leverages[i]):
                    flags.append(flag)
                    flag_count += 1
            flags = sorted(flags, key=lambda flag: -abs(flag.studentised or math.inf))[:MAX_FLAGS]
        yield step / len(points.blocks)
    curvature = (yield from _detect_curvature(fit, residuals)) if fit.is_least_squares else None
    max_abs_residual = yield from _find_max_magnitude(weighted)
    return ResidualAnalysis(weighted, standardised, flags, flag_count, curvature, max_abs_residual)


def _select_order_statistics(blocks: list[array[float]], ranks: list[int]) -> Task[list[float]]:
    """Return the values at the ascending `ranks`. A sample sort keeps each step of the task short."""
    runs = yield from map_with_progress(lambda block: array("d", sorted(block)), blocks)
    splitters = sorted(value for run in runs for value in run[len(run) // 16 :: len(run) // 8 + 1])[::128][1:]
    selected: list[float] = []
    starts, offset = [0] * len(runs), 0
    for splitter in [*splitters, math.inf]:
        stops = [bisect(run, splitter) for run in runs]
        bucket = sorted(
            value for run, start, stop in zip(runs, starts, stops, strict=True) for value in run[start:stop]
        )
        selected += [bucket[rank - offset] for rank in ranks[len(selected) :] if rank < offset + len(bucket)]
        starts, offset = stops, offset + len(bucket)
        yield len(selected) / len(ranks)
    return selected


def compute_normal_quantiles(analysis: ResidualAnalysis) -> Task[tuple[list[float], list[float]]]:
    """Return the expected and observed quantiles. For large n, keep both tails and subsample the centre."""
    blocks = list(analysis.standardised.values())
    n, normal = sum(map(len, blocks)), NormalDist()
    ranks = (
        list(range(n))
        if n <= _MAX_QUANTILES
        else sorted({*range(30), *range(n - 30, n), *(int(n * normal.cdf(z / 40)) for z in range(-170, 171))})
    )
    offset = 3 / 8 if n <= 10 else 1 / 2  # as in R's ppoints
    expected = [normal.inv_cdf((rank + 1 - offset) / (n + 1 - 2 * offset)) for rank in ranks]
    return expected, (yield from _select_order_statistics(blocks, ranks))

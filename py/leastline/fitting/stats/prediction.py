"""Prediction of y at a given x, inverse prediction of x from measured y, and the x-intercept."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from leastline.core.rational import bisect_root, compute_sqrt
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.nonlinear.critical_points import find_domain_edge
from leastline.fitting.options import ERROR_KINDS, WEIGHTINGS
from leastline.fitting.weights import compute_observation_weight

from .inference import Interval, compute_coverage_factor

_MAX_EXTRAPOLATION = 0.25  # as a fraction of the range of x
MAX_G_FOR_APPROXIMATION = Fraction(5, 100)


class InverseIntervalMethod(StrEnum):
    APPROXIMATION = "approximation"
    FIELLER = "Fieller"
    BAND = "inverted prediction band"


class Prediction(NamedTuple):
    x: Fraction
    y: Fraction | None = None
    confidence: Interval | None = None
    prediction: Interval | None = None
    extrapolated: bool = False
    diagnostics: tuple[Diagnostic, ...] = ()


class InverseSolution(NamedTuple):
    x: Fraction
    interval: Interval | None
    extrapolated: bool = False


class InversePrediction(NamedTuple):
    y: Fraction  # the mean of the replicates
    replicates: int
    solutions: list[InverseSolution]
    method: InverseIntervalMethod | None = None
    g: Fraction | None = None
    diagnostics: tuple[Diagnostic, ...] = ()


class XIntercept(NamedTuple):
    x: Fraction | None = None
    stderr: Fraction | None = None
    interval: Interval | None = None
    diagnostics: tuple[Diagnostic, ...] = ()


def _to_y_scale(fit: Fit, value: Fraction) -> Fraction:
    return value if fit.fits_y else Fraction(fit.to_y(float(value)))


def _is_extrapolated(fit: Fit, x: Fraction) -> bool:
    low, high = fit.points.x_bounds
    return not low <= x <= high


def _compute_observation_variance(fit: Fit, x: Fraction, y: Fraction) -> Fraction | Diagnostic:
    """Return the variance of a new observation in units of `fit.error_scale`, or why it is unknown."""
    if fit.no_prediction_interval_reason:
        return fit.no_prediction_interval_reason
    if weight := compute_observation_weight(fit.options, x, y):
        return 1 / weight
    weighting = fit.options.weighting
    if weighting in ERROR_KINDS:
        return Diagnostic("needs_observation_sigma" if weighting == "sigma" else "needs_observation_weight")
    return Diagnostic("weight_undefined", (WEIGHTINGS[weighting],))


def _add_intervals(fit: Fit, prediction: Prediction) -> Prediction:
    """Return `prediction` with its y, and with each interval that is defined."""
    x = prediction.x
    centre, leverage, scale = fit.predict_fraction(x), fit.compute_leverage(x), fit.error_scale
    y = _to_y_scale(fit, centre)
    if scale is None:
        return prediction._replace(y=y, diagnostics=(fit.no_error_scale_reason,))

    def compute_interval(variance: Fraction) -> Interval:
        half_width = compute_coverage_factor(fit) * compute_sqrt(variance * scale)
        return _to_y_scale(fit, centre - half_width), _to_y_scale(fit, centre + half_width)

    prediction = prediction._replace(y=y, confidence=compute_interval(leverage))
    variance = _compute_observation_variance(fit, x, y)
    if isinstance(variance, Diagnostic):
        return prediction._replace(diagnostics=(variance,))
    return prediction._replace(prediction=compute_interval(leverage + variance))


def predict_with_intervals(fit: Fit, x: Fraction) -> Prediction:
    """Return y at `x`, with the confidence interval of the mean and the prediction interval."""
    prediction = Prediction(x, extrapolated=_is_extrapolated(fit, x))
    if x <= fit.domain_start:
        return prediction._replace(diagnostics=(Diagnostic("x_outside_domain", values=(fit.domain_start,)),))
    try:
        if not fit.is_exact and math.isnan(fit.predict([float(x)])[0]):
            return prediction._replace(diagnostics=(Diagnostic("curve_undefined"),))
        return _add_intervals(fit, prediction)
    except OverflowError, ValueError:
        overflow = Diagnostic("extrapolation_overflow" if prediction.extrapolated else "prediction_overflow")
        return prediction._replace(diagnostics=(overflow,))


def compute_band(fit: Fit, xs: Sequence[float], is_prediction_band: bool) -> list[tuple[float, float, float]]:
    """Return (x, low, high) of the confidence or prediction band, at those `xs` where it is defined."""
    if fit.error_scale is None or (is_prediction_band and fit.no_prediction_interval_reason):
        return []
    try:
        unit_half_width = float(compute_coverage_factor(fit) * compute_sqrt(fit.error_scale))
        leverages = fit.compute_leverages(xs)
    except OverflowError:
        return []
    band, is_weighted = [], fit.options.weighting != "none"
    for x, centre, variance in zip(xs, fit.predict(xs), leverages, strict=True):
        if is_prediction_band:
            try:
                if not (
                    weight := compute_observation_weight(fit.options, x, fit.to_y(centre))
                    if is_weighted
                    else 1
                ):
                    continue
                variance += 1 / weight
            except OverflowError, ZeroDivisionError:
                continue
        half_width = unit_half_width * math.sqrt(variance)
        if not (math.isnan(centre - half_width) or math.isnan(centre + half_width)):
            band.append((x, fit.to_y(centre - half_width), fit.to_y(centre + half_width)))
    return band


def _find_monotonic_limit(fit: Fit, start: float, distance: float) -> float:
    """Return the last x, within the signed `distance` of `start`, up to which the curve is monotonic."""
    xs = [
        x
        for i in range(-1, 17)
        if (x := start + distance * (i if i > 0 else i / 100) / 16) > fit.domain_start
    ]
    ys = fit.predict(xs)
    steps = [current - previous for previous, current in pairwise(ys)]
    turn_index = next((i for i, step in enumerate(steps) if not step * steps[0] > 0), len(steps))
    if turn_index < len(steps) and math.isnan(ys[turn_index + 1]):
        return find_domain_edge(fit.predict, xs[turn_index], xs[turn_index + 1])
    return xs[max(turn_index, 1)]


def solve_for_x(fit: Fit, y: Fraction) -> list[Fraction]:
    """Return every x at which the fit equals `y`.

    A line is solved for all x. A curve is solved within the range of the data, and extrapolated by
    `_MAX_EXTRAPOLATION` only if it has no solution there.
    """
    if fit.slope_intercept:
        slope, intercept = fit.slope_intercept
        return [(y - intercept) / slope] if slope else []
    target = fit.from_y(y)
    if target is None:
        return []
    low, high = map(float, fit.points.x_bounds)
    if roots := _find_roots(fit, float(target), [low, *fit.critical_points, high]):
        return roots
    margin = _MAX_EXTRAPOLATION * (high - low)
    knots = [_find_monotonic_limit(fit, low, -margin), low, high, _find_monotonic_limit(fit, high, margin)]
    return _find_roots(fit, float(target), knots)


def _find_roots(fit: Fit, target: float, knots: Sequence[float]) -> list[Fraction]:
    """Return the x at which the fit equals `target`, given at most one crossing between adjacent `knots`."""
    ys = fit.predict(knots)
    scale = max(map(abs, ys))
    if fit.fits_y:
        # Values near a pole would overstate the rounding error.
        scale = min(scale, 10 * float(max(map(abs, fit.points.y_bounds))))
    tolerance = 1e-13 * scale
    differences = [0 if abs(y - target) <= tolerance else y - target for y in ys]
    if not any(differences):
        return []
    roots = [x for x, difference in zip(knots, differences, strict=True) if not difference]
    for (start, at_start), (stop, at_stop) in pairwise(zip(knots, differences, strict=True)):
        if at_start and at_stop and (at_start > 0) != (at_stop > 0):
            root = bisect_root(lambda x: fit.predict([x])[0] - target, start, stop)
            # The sign also changes across a pole or a gap in the domain.
            if abs(fit.predict([root])[0] - target) <= 1e-3 * max(scale, abs(target)):
                roots.append(root)
    return sorted(map(Fraction, roots))


def _compute_g(fit: Fit) -> Fraction:
    """Return Fieller's g = (t·SE(m)/m)². At g ≥ 1 the interval of the slope includes 0."""
    assert fit.slope_intercept
    return (compute_coverage_factor(fit) * (fit.standard_errors[0] or 0) / fit.slope_intercept[0]) ** 2


def _compute_line_interval(
    fit: Fit, x: Fraction, observation_variance: Fraction, g: Fraction
) -> tuple[Interval, InverseIntervalMethod]:
    assert fit.slope_intercept and fit.error_scale is not None
    scale = compute_coverage_factor(fit) ** 2 * fit.error_scale / fit.slope_intercept[0] ** 2
    squared_half_width = scale * (observation_variance + fit.compute_leverage(x))
    if g <= MAX_G_FOR_APPROXIMATION:
        half_width = compute_sqrt(squared_half_width)
        return (x - half_width, x + half_width), InverseIntervalMethod.APPROXIMATION
    # The leverage is quadratic in x, so the limits are the roots of a quadratic.
    offset = scale * (fit.compute_leverage(x + 1) - fit.compute_leverage(x - 1)) / 4
    radius = compute_sqrt(offset**2 + (1 - g) * squared_half_width)
    return (x + (offset - radius) / (1 - g), x + (offset + radius) / (1 - g)), InverseIntervalMethod.FIELLER


def _find_band_exit(
    compute_excess: Callable[[float], float], start: float, step: float, domain_start: float
) -> float | None:
    """Return the first zero of `compute_excess` from `start`, bracketed by geometrically growing steps."""
    for _ in range(70):
        trial_x = max(start + step, (start + domain_start) / 2)
        if (excess := compute_excess(trial_x)) > 0:
            return bisect_root(compute_excess, start, trial_x)
        start, step = (start, step / 4) if math.isnan(excess) else (trial_x, step * 1.3)
    return None


def _compute_curve_interval(
    fit: Fit, x: Fraction, fitted_scale_y: Fraction, observation_variance: Fraction
) -> Interval | None:
    """Return the interval around `x` in which the prediction band contains y, or None if it is unbounded."""
    assert fit.error_scale is not None
    if not fit.error_scale:
        return x, x
    unit_half_width = float(compute_coverage_factor(fit) * compute_sqrt(fit.error_scale))
    target, variance = float(fitted_scale_y), float(observation_variance)

    def compute_excess(trial_x: float) -> float:
        half_width = unit_half_width * math.sqrt(fit.compute_leverages([trial_x])[0] + variance)
        return abs(fit.predict([trial_x])[0] - target) - half_width

    step = float(fit.points.x_bounds[1] - fit.points.x_bounds[0]) / 2000
    low, high = (_find_band_exit(compute_excess, float(x), sign * step, fit.domain_start) for sign in (-1, 1))
    return None if low is None or high is None else (Fraction(low), Fraction(high))


def predict_inverse(fit: Fit, replicates: Sequence[Fraction]) -> InversePrediction:
    """Return every x, with its interval, at which the fit equals the mean of `replicates`."""
    count = len(replicates)
    y = sum(replicates, Fraction(0)) / count
    if not fit.fits_y and min(replicates) > 0:
        # Average on the fitted scale, on which the variance is constant.
        y = _to_y_scale(
            fit, sum((fit.from_y(value) or Fraction(0) for value in replicates), Fraction(0)) / count
        )
    result = InversePrediction(
        y, count, [InverseSolution(x, None, _is_extrapolated(fit, x)) for x in solve_for_x(fit, y)]
    )
    if not result.solutions:
        reason = Diagnostic("inverse_zero_slope" if fit.slope_intercept else "inverse_without_solution")
        return result._replace(diagnostics=(reason,))
    if fit.error_scale is None:
        return result._replace(diagnostics=(fit.no_error_scale_reason,))
    g = _compute_g(fit) if fit.slope_intercept else None
    if g is not None and g >= 1:
        return result._replace(solutions=[], g=g, diagnostics=(Diagnostic("inverse_insignificant_slope"),))
    solutions, method = [], InverseIntervalMethod.BAND
    for solution in result.solutions:
        variance = _compute_observation_variance(fit, solution.x, y)
        if isinstance(variance, Diagnostic):
            return result._replace(g=g, diagnostics=(variance,))
        if g is None:
            interval = _compute_curve_interval(
                fit, solution.x, fit.from_y(y) or Fraction(0), variance / count
            )
        else:
            interval, method = _compute_line_interval(fit, solution.x, variance / count, g)
        solutions.append(solution._replace(interval=interval))
    is_bounded = all(solution.interval for solution in solutions)
    diagnostics = () if is_bounded else (Diagnostic("inverse_interval_unbounded"),)
    return InversePrediction(y, count, solutions, method, g, diagnostics)


def compute_x_intercept(fit: Fit) -> XIntercept | None:
    """Return the x at which a straight line has y = 0, or None for a curve.

    That y is not an observation, so its interval has no term for the variance of one.
    """
    if not fit.slope_intercept:
        return None
    slope, intercept = fit.slope_intercept
    if not slope:
        return XIntercept(diagnostics=(Diagnostic("x_intercept_zero_slope"),))
    x = -intercept / slope
    if fit.error_scale is None:
        return XIntercept(x)
    stderr, g = compute_sqrt(fit.error_scale * fit.compute_leverage(x)) / abs(slope), _compute_g(fit)
    if g >= 1:
        return XIntercept(x, stderr, diagnostics=(Diagnostic("x_intercept_insignificant_slope"),))
    interval, method = _compute_line_interval(fit, x, Fraction(0), g)
    diagnostics = (Diagnostic("x_intercept_fieller"),) if method is InverseIntervalMethod.FIELLER else ()
    return XIntercept(x, stderr, interval, diagnostics)

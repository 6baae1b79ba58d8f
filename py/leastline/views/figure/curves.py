"""Sampling and drawing of a curve, its bands and its residuals."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, groupby, pairwise

from leastline.document.settings import FigureSettings
from leastline.document.user_line import UserLine
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import Points

from . import styles
from .hit_testing import get_coordinate_buffers
from .marks import Mark, Path, trace_polyline
from .styles import Style
from .view import Axis, Frame, Pixel

_SAMPLES, _SAMPLES_PER_TURNING_POINT, _MAX_SAMPLES = 120, 16, 2000
_BAND_SAMPLES = 48
_MAX_BISECTIONS = 12  # leaves a step far smaller than a pixel
_MAX_RISE_PER_STEP = 1 / 8  # of the frame's height; the steps of a sampled wave are smaller


@lru_cache(maxsize=8)
def _sample_axis(axis: Axis, count: int, domain_start: float) -> tuple[float, ...]:
    """Return evenly spaced xs in view, all above `domain_start`.

    If `domain_start` is in view, they are denser near it, where a curve is steepest.
    """
    xs = [axis.to_value(i / count) for i in range(count + 1)]
    if xs[0] <= domain_start < xs[-1]:
        xs = [domain_start + (xs[-1] - domain_start) * ((i / count) ** 2 or 1e-9) for i in range(count + 1)]
    return tuple(x for x in xs if x > domain_start)


def _split_at_discontinuities(
    frame: Frame, xs: Sequence[float], ys: Sequence[float]
) -> Iterator[list[Pixel]]:
    """Yield polylines, split where y is undefined and at poles, where it jumps across the frame."""
    polyline: list[Pixel] = []
    top, bottom, is_finely_sampled, side = frame.top, frame.bottom, len(xs) > _SAMPLES / 2, 0
    for pixel, is_gap in zip(frame.to_pixels(xs, ys), map(math.isnan, ys), strict=True):
        previous_side, side = side, (pixel[1] < top) - (pixel[1] > bottom)
        if is_gap or (is_finely_sampled and previous_side * side < 0):
            yield polyline
            polyline = []
        if not is_gap:
            polyline.append(pixel)
    yield polyline


def _choose_sample_xs(frame: Frame, curve: Fit | UserLine, min_count: int) -> list[float]:
    """Return xs that include every turning point and are dense enough to prevent aliasing."""
    xs = list(_sample_axis(frame.view.x, min_count, curve.domain_start))
    if not xs or not isinstance(curve, Fit) or curve.slope_intercept:
        return xs
    turning_points = [x for x in curve.critical_points if xs[0] < x < xs[-1]]
    count = min(max(min_count, _SAMPLES_PER_TURNING_POINT * len(turning_points)), _MAX_SAMPLES)
    data_bounds = [x for x in map(float, curve.points.x_bounds) if xs[0] < x < xs[-1]]
    return sorted([*_sample_axis(frame.view.x, count, curve.domain_start), *turning_points, *data_bounds])


def _refine_samples(frame: Frame, curve: Fit | UserLine, xs: list[float]) -> tuple[list[float], list[float]]:
    """Return xs and ys, bisecting each step in which the curve is steep or becomes undefined."""
    y_by_x = dict(zip(xs, curve.predict_y(xs) if xs else (), strict=True))
    axis = frame.view.y

    def needs_bisection(step: tuple[float, float]) -> bool:
        a, b = y_by_x[step[0]], y_by_x[step[1]]
        if math.isnan(a) or math.isnan(b):
            return math.isnan(a) != math.isnan(b)
        a, b = axis.to_fraction(a), axis.to_fraction(b)
        return abs(a - b) > _MAX_RISE_PER_STEP and max(a, b) > 0 and min(a, b) < 1

    fractions = [] if curve.slope_intercept else axis.to_fractions(list(y_by_x.values()))
    steps = list(
        compress(
            pairwise(y_by_x),
            [not -_MAX_RISE_PER_STEP <= b - a <= _MAX_RISE_PER_STEP for a, b in pairwise(fractions)],
        )
    )
    for _ in range(_MAX_BISECTIONS):
        steps = list(filter(needs_bisection, steps))
        if not steps or len(y_by_x) + len(steps) > _MAX_SAMPLES:
            break
        midpoints = [a + (b - a) / 2 for a, b in steps]
        y_by_x.update(zip(midpoints, curve.predict_y(midpoints), strict=True))
        steps = [half for (a, b), x in zip(steps, midpoints, strict=True) for half in ((a, x), (x, b))]
    xs = sorted(y_by_x)
    return xs, [y_by_x[x] for x in xs]


def trace_curve(frame: Frame, curve: Fit | UserLine, x_range: tuple[float, float] | None = None) -> str:
    """Return the path data of `curve`, limited to `x_range` if that is given."""
    is_straight = curve.slope_intercept and not (frame.view.x.is_log or frame.view.y.is_log)
    xs = _choose_sample_xs(frame, curve, 8 if is_straight else _SAMPLES)
    if x_range and xs:
        xs = sorted({x for x in (*xs, *x_range) if max(x_range[0], xs[0]) <= x <= min(x_range[1], xs[-1])})
    polylines = _split_at_discontinuities(frame, *_refine_samples(frame, curve, xs))
    return "".join(trace_polyline(polyline) for polyline in polylines if polyline)


def draw_bands(fit: Fit, settings: FigureSettings, frame: Frame, colour: str) -> list[Mark]:
    from leastline.fitting.stats.prediction import compute_band

    xs, ys = _refine_samples(
        frame, fit, _choose_sample_xs(frame, fit, _BAND_SAMPLES if fit.slope_intercept else _SAMPLES)
    )
    runs = groupby(zip(xs, ys, strict=True), key=lambda point: math.isnan(point[1]))
    segments = [[x for x, _ in run] for is_gap, run in runs if not is_gap]
    marks: list[Mark] = []
    for is_enabled, is_prediction in ((settings.confidence_band, False), (settings.prediction_band, True)):
        path_data = ""
        for segment in segments if is_enabled else ():
            if edges := compute_band(fit, segment, is_prediction):
                band_xs, lows, highs = zip(*edges, strict=True)
                lower, upper = frame.to_pixels(band_xs, lows), frame.to_pixels(band_xs, highs)
                if is_prediction:
                    path_data += trace_polyline(lower) + trace_polyline(upper)
                else:
                    path_data += trace_polyline([*lower, *upper[::-1]]) + "z"
        if path_data:
            marks.append(
                Path(path_data, (styles.PREDICTION if is_prediction else styles.CONFIDENCE).recolour(colour))
            )
    return marks


def draw_residuals(
    points: Points, frame: Frame, curve: Fit | UserLine, colour: str, with_squares: bool
) -> list[Mark]:
    xs, ys = get_coordinate_buffers(points)[0]
    fitted, lines, squares = curve.predict_y(xs), [], []
    is_rising = (fitted[-1] - fitted[0]) * (xs[-1] - xs[0]) >= 0
    for x, y, fitted_y in zip(xs, ys, fitted, strict=True):
        px, py, fitted_py = frame.to_pixel_x(x), frame.to_pixel_y(y), frame.to_pixel_y(fitted_y)
        lines.append(line := f"M{px:.1f} {py:.1f}V{fitted_py:.1f}")
        # Square in pixels, on the side away from the line.
        squares.append(f"{line}h{(py - fitted_py if is_rising else fitted_py - py):.1f}V{py:.1f}z")
    marks: list[Mark] = [Path("".join(lines), Style(colour, 1.5))]
    if with_squares:
        marks.insert(0, Path("".join(squares), Style(colour, 0.75, fill=colour, opacity=0.14)))
    return marks

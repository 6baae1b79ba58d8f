"""The marks of one series: points or means, error bars, curves and residuals."""

import math
from itertools import chain, repeat
from typing import NamedTuple

from leastline.document.analysis import Analysis
from leastline.document.user_line import UserLine
from leastline.views.slope_bounds import get_extreme_lines

from . import styles
from .curves import draw_bands, trace_curve
from .error_bars import ErrorBar, draw_error_bars, iter_error_bars
from .fit_range import get_range_limits
from .hit_testing import get_coordinate_buffers
from .marks import Mark, Path, PointCloud, concatenate_arrays, get_marker_radius, get_residual_marker_radius
from .series_styles import SeriesStyle
from .styles import Style
from .view import MAX_DETAILED_POINTS, Frame

_MARKER_RADIUS_WITH_BARS = 3.5  # small enough not to cover a short error bar


class Layers(NamedTuple):
    """Marks from bottom to top. Each layer is drawn for all series before the next layer."""

    background: list[Mark]
    curves: list[Mark]
    clouds: list[Mark]


def _collect_error_bars(series: Analysis, point_count: int) -> list[ErrorBar]:
    points, means = series.points.unrestricted, series.means
    if means:
        return (
            [*zip(means.xs, means.ys, repeat(0.0), means.half_widths)]
            if len(means.xs) <= MAX_DETAILED_POINTS
            else []
        )
    if point_count > MAX_DETAILED_POINTS or not (
        points.has_column("x_error") or points.has_column("y_error")
    ):
        return []
    return [bar for block in points.blocks for bar in iter_error_bars(series.document, block, block.y.floats)]


def _draw_curves(series: Analysis, frame: Frame, colour: str) -> list[Mark]:
    fit, x_range = series.fit, get_range_limits(series.document)
    if not fit or series.document.lesson_settings.hide_best:
        return []
    extrapolated = Style(colour, 1, (2, 3)) if colour else styles.BEYOND_RANGE
    extreme, best = styles.EXTREME.recolour(colour), styles.FIT.recolour(colour)
    return [
        *([Path(trace_curve(frame, fit), extrapolated)] if x_range else []),
        *(Path(trace_curve(frame, UserLine(*line), x_range), extreme) for line in get_extreme_lines(series)),
        Path(trace_curve(frame, fit, x_range), best),
    ]


def draw_series(series: Analysis, frame: Frame, point_count: int) -> Layers:
    """Return the layers of `series`. `point_count` is the total over all series."""
    document, style, bars = (
        series.document,
        SeriesStyle.from_table(series.document.table),
        _collect_error_bars(series, point_count),
    )
    settings, x_range, background = document.figure_settings, get_range_limits(document), list[Mark]()
    if (
        series.fit
        and not document.lesson_settings.hide_best
        and (settings.confidence_band or settings.prediction_band)
    ):
        background += draw_bands(series.fit, settings, frame, style.colour)
    background += [draw_error_bars(bars, frame, style.colour)] if bars else []
    included, excluded = get_coordinate_buffers(series.points.unrestricted)
    included = (series.means.xs, series.means.ys) if series.means else included
    radius = min(get_marker_radius(point_count), _MARKER_RADIUS_WITH_BARS if bars else math.inf)
    clouds: list[Mark] = (
        [PointCloud(*included, max(radius - 0.5, 2), True, x_range, *style)] if x_range else []
    )
    clouds += [
        PointCloud(*included, radius, False, x_range, *style),
        PointCloud(*excluded, max(radius - 0.5, 3.5), True, None, *style),
    ]
    return Layers(background, _draw_curves(series, frame, style.colour), clouds)


def draw_series_residuals(series: Analysis, frame: Frame, point_count: int) -> list[Mark]:
    """Return the residuals of the fitted points, with their error bars."""
    points, residuals, style = (
        series.points,
        series.residuals.by_block.values(),
        SeriesStyle.from_table(series.document.table),
    )
    if not residuals:
        return []
    blocks = zip(points.blocks, residuals, strict=True) if point_count <= MAX_DETAILED_POINTS else ()
    bars = chain.from_iterable(iter_error_bars(series.document, block, ys, "y") for block, ys in blocks)
    xs, radius = get_coordinate_buffers(points)[0][0], get_residual_marker_radius(point_count)
    return [
        draw_error_bars(bars, frame, style.colour),
        PointCloud(xs, concatenate_arrays(residuals), radius, False, None, *style),
    ]

"""The main figure: the points, the fit, its bands and the user's line."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from leastline.core.number_format import format_percent
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.document.settings import FigureSettings
from leastline.document.user_line import get_user_line
from leastline.fitting.models.fit_result import Fit
from leastline.table.block import RowPosition
from leastline.views.diagnostics import format_diagnostic
from leastline.views.equation import build_equation
from leastline.views.slope_bounds import format_slopes, get_extreme_lines

from . import styles
from .chart import Captions, LegendEntry, build_chart
from .curves import draw_residuals, trace_curve
from .fit_range import draw_range_band, draw_range_handles, get_range_limits
from .hit_testing import get_residual_pixel, get_row_pixel
from .marks import (
    Figure,
    Mark,
    Path,
    get_marker_radius,
    get_residual_marker_radius,
    trace_circle,
    trace_diamond,
)
from .series import Layers, draw_series, draw_series_residuals
from .series_styles import SeriesStyle
from .styles import Style
from .view import MAX_DETAILED_POINTS, Axis, Frame, Pixel, View

if TYPE_CHECKING:  # not imported at start-up
    from .illustration import Illustration


class Overlay(NamedTuple):
    """Transient state that is drawn on top of the document."""

    selected: Sequence[RowPosition] = ()
    flagged: Sequence[RowPosition] = ()
    handles: Sequence[Pixel] = ()  # of the user's line
    has_range_handles: bool = False
    equation: str = ""
    notes: tuple[str, ...] = ()
    is_standalone: bool = False  # for export: the legend also lists the series and excluded points
    illustration: Illustration | None = None  # of the current derivation step


def build_captions(document: Document, y_label: str) -> Captions:
    """Return the axis labels for `document`'s x against `y_label`."""
    if document.plots_dates:
        return Captions(
            document.x_label, y_label, dates=(*document.time_scale, document.table.x_column.has_year)
        )
    needs_unit = document.time_unit and not (document.figure_settings.x_label or document.fit_settings.x_as)
    return Captions(f"{document.x_label} ({document.time_unit})" if needs_unit else document.x_label, y_label)


def _build_series_legend_entry(series: Analysis) -> LegendEntry:
    document, (colour, vertices) = series.document, SeriesStyle.from_table(series.document.table)
    fit = None if document.lesson_settings.hide_best else series.fit
    equation = f": {build_equation(fit, document).text}" if fit else ""
    return LegendEntry(Style(fill=colour), document.series_name + equation, vertices)


def _build_legend(analysis: Analysis, overlay: Overlay) -> tuple[LegendEntry, ...]:
    """Return the legend entries.

    Requested bands are listed even without a fit, so that the frame does not move while points are added.
    """
    document, fit = analysis.document, analysis.fit
    settings, is_fit_visible = document.figure_settings, not document.lesson_settings.hide_best
    entries = list(map(_build_series_legend_entry, analysis.named_series)) if overlay.is_standalone else []
    if get_user_line(document):
        entries.append(LegendEntry(styles.USER_LINE, "Your line"))
        if is_fit_visible and not analysis.named_series:
            entries.append(LegendEntry(styles.FIT, "Best line"))
    if is_fit_visible and not (fit and fit.no_stderr_reason):
        level, colour = format_percent(document.fit_settings.level), "muted" if analysis.named_series else ""
        if settings.confidence_band:
            entries.append(LegendEntry(styles.CONFIDENCE.recolour(colour), f"{level} confidence"))
        if settings.prediction_band and not (fit and describe_missing_prediction_band(fit)):
            entries.append(LegendEntry(styles.PREDICTION.recolour(colour), f"{level} prediction"))
    if is_fit_visible and settings.pooled and analysis.pooled_fit:
        entries.append(
            LegendEntry(styles.POOLED, f"All together: {build_equation(analysis.pooled_fit, document).text}")
        )
    if is_fit_visible and (lines := get_extreme_lines(analysis)):
        style = styles.EXTREME.recolour(SeriesStyle.from_table(document.table).colour)
        entries.append(LegendEntry(style, "Slopes {} and {}".format(*format_slopes(lines))))
    if overlay.is_standalone and analysis.means:
        entries.append(LegendEntry(styles.ERROR_BAR, FigureSettings.readings.choices[settings.readings]))
    if overlay.is_standalone and any(series.points.excluded for series in analysis.series_analyses):
        entries.append(LegendEntry(styles.HOLLOW, "Excluded", vertices=()))
    return tuple(entries)


def describe_missing_prediction_band(fit: Fit) -> str:
    if fit.needs_observation_weight and not fit.options.sample_weight:
        return "A prediction band needs the weight or uncertainty of a new reading: give it under Predict."
    return format_diagnostic(fit.no_prediction_interval_reason)


def draw_highlights(
    overlay: Overlay, radius: float, get_pixel: Callable[[RowPosition], Pixel | None]
) -> list[Mark]:
    flagged = [trace_diamond(*pixel, radius + 8) for row in overlay.flagged if (pixel := get_pixel(row))]
    selected = [trace_circle(*pixel, radius + 4) for row in overlay.selected if (pixel := get_pixel(row))]
    return [Path("".join(flagged), styles.FLAGGED), Path("".join(selected), styles.SELECTED)]


def _compute_residual_axis(analysis: Analysis) -> Axis:
    limit = (
        0.0
        if analysis.document.lesson_settings.hide_best
        else max(series.residuals.max_extent for series in analysis.series_analyses)
    )
    return Axis.from_bounds(-(limit or 1.0), limit or 1.0)


def draw_zero_line(frame: Frame, colour: str = "") -> Path:
    return Path(
        f"M{frame.left} {frame.to_pixel_y(0):.1f}H{frame.right}", styles.REFERENCE_LINE.recolour(colour)
    )


def _draw_residual_strip(analysis: Analysis, frame: Frame, overlay: Overlay) -> list[Mark]:
    point_count = analysis.plotted_point_count
    get_pixel = partial(get_residual_pixel, analysis.points, analysis.residuals.by_block, frame)
    return [
        draw_zero_line(frame, "muted" if analysis.named_series else ""),
        *chain.from_iterable(
            draw_series_residuals(series, frame, point_count) for series in analysis.series_analyses
        ),
        *draw_highlights(overlay, get_residual_marker_radius(point_count), get_pixel),
    ]


def build_empty_plot(
    analysis: Analysis, view: View, size: tuple[float, float], overlay: Overlay = Overlay()
) -> Figure:
    """Return the axes, captions and legend of the main figure, without data."""
    document = analysis.document
    captions = build_captions(document, document.y_label)
    return build_chart(
        view,
        size,
        captions._replace(
            title=document.figure_settings.title,
            equation=overlay.equation,
            notes=overlay.notes,
            legend=_build_legend(analysis, overlay),
            strip=(_compute_residual_axis(analysis), "Residual")
            if document.figure_settings.residual_plot
            else None,
        ),
    )


def _draw_lesson(analysis: Analysis, frame: Frame) -> Layers:
    """Return the user's line, and the residuals of that line or of the fit."""
    document, points, lesson = analysis.document, analysis.points, analysis.document.lesson_settings
    user_line, background = get_user_line(document), []
    lines = {
        "guess": (user_line, styles.USER_LINE),
        "best": (None if lesson.hide_best else analysis.fit, styles.FIT),
    }
    curve, style = lines.get(lesson.residuals_of, (None, styles.FIT))
    if curve and 0 < points.n <= MAX_DETAILED_POINTS:
        background = draw_residuals(points, frame, curve, style.stroke, lesson.squares)
    return Layers(
        background, [Path(trace_curve(frame, user_line), styles.USER_LINE)] if user_line else [], []
    )


def build_plot(
    analysis: Analysis, view: View, size: tuple[float, float], overlay: Overlay = Overlay()
) -> Figure:
    document, point_count = analysis.document, analysis.plotted_point_count
    figure = build_empty_plot(analysis, view, size, overlay)
    frame, inside, is_fit_visible = figure.frame, figure.inside, not document.lesson_settings.hide_best
    if x_range := get_range_limits(document):
        for pane in figure.panes:
            pane.inside.extend(draw_range_band(x_range, pane.frame))
    layers = [draw_series(series, frame, point_count) for series in analysis.series_analyses]
    lesson = _draw_lesson(analysis, frame)
    # The residuals of the user's line would obscure the illustration.
    hides_residuals = (
        is_fit_visible and overlay.illustration and document.lesson_settings.residuals_of == "guess"
    )
    layers.append(lesson._replace(background=[]) if hides_residuals else lesson)
    if is_fit_visible and analysis.fit and overlay.illustration:
        from .illustration import draw_illustration

        layers.append(draw_illustration(overlay.illustration, analysis.fit, analysis.points, frame))
    background, curves, clouds = (list(chain.from_iterable(kind)) for kind in zip(*layers, strict=True))
    if is_fit_visible and document.figure_settings.pooled and analysis.pooled_fit:
        curves.insert(0, Path(trace_curve(frame, analysis.pooled_fit, x_range), styles.POOLED))
    # Many points would obscure the curves, so the curves are then drawn on top.
    inside += [*background, *curves, *clouds] if point_count <= 200 else [*background, *clouds, *curves]
    if is_fit_visible and analysis.fit and document.fit_settings.unknowns:
        from .inverse_predictions import draw_inverse_predictions

        inside += draw_inverse_predictions(analysis.fit, document, frame)
    if is_fit_visible and analysis.slope_bounds:
        overlay = overlay._replace(flagged=[*overlay.flagged, *analysis.slope_bounds.conflicting_rows])
    inside += draw_highlights(
        overlay, get_marker_radius(point_count), lambda row: get_row_pixel(analysis.points, frame, row)
    )
    if is_fit_visible and figure.strip:
        figure.strip.inside.extend(_draw_residual_strip(analysis, figure.strip.frame, overlay))
    if x_range and overlay.has_range_handles:
        inside.append(draw_range_handles(document, frame))
    inside.append(Path("".join(trace_circle(*handle, 9) for handle in overlay.handles), styles.HANDLE))
    return figure

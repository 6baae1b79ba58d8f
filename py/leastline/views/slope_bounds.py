"""Text for the steepest and shallowest lines through the error bars."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from leastline.core.errors import format_count
from leastline.core.number_format import format_display_number
from leastline.core.uncertainty_format import format_to_error_precision
from leastline.document.analysis import Analysis

if TYPE_CHECKING:  # not imported at start-up
    from leastline.fitting.slope_bounds import Line

_MAX_LISTED_POINTS = 3


def sort_steepest_first(lines: Sequence[Line], best_slope: Fraction) -> Sequence[Line]:
    """Return `lines` with the steepest in the direction of the fit first."""
    direction = sum(line.slope for line in lines) or best_slope
    return lines[::-1] if direction >= 0 else lines


def get_extreme_lines(analysis: Analysis) -> Sequence[Line]:
    """Return the steepest and the shallowest line, or () if there are none."""
    bounds, fit = analysis.slope_bounds, analysis.fit
    if not (bounds and fit and fit.slope_intercept):
        return ()
    lines = bounds.lines or (bounds.endpoint_lines if analysis.document.fit_settings.end_bars else ())
    return sort_steepest_first(lines, fit.slope_intercept[0])


def compute_slope_half_range(lines: Sequence[Line]) -> Fraction:
    return abs(lines[0].slope - lines[1].slope) / 2


def format_slopes(lines: Sequence[Line]) -> list[str]:
    error = compute_slope_half_range(lines)
    return [
        format_to_error_precision(line.slope, error) if error else format_display_number(line.slope)
        for line in lines
    ]


def describe_slope_bounds_warning(analysis: Analysis) -> str:
    """Return why the extreme lines do not exist or do not bracket the best slope, or ""."""
    bounds = analysis.slope_bounds
    if not analysis.fit or not bounds:
        return analysis.error_message if analysis.fit else ""
    lines, slope = get_extreme_lines(analysis), analysis.fit.parameters[0].value
    is_slope_outside = lines and (lines[0].slope - slope) * (lines[1].slope - slope) > 0
    if bounds.lines:
        message = "The best line's slope is not between those of the lines through the error bars."
        return message if is_slope_outside else ""
    rows, table = bounds.conflicting_rows, analysis.document.table
    names = (
        ", ".join(map(table.format_coordinates, rows))
        if len(rows) <= _MAX_LISTED_POINTS
        else format_count(len(rows), "point")
    )
    cause = (
        f"one would without {names}" if bounds.is_conflict_complete else f"{names} are among those in the way"
    )
    fallback_note = " The lines pass through the first and last bars." if lines else ""
    slope_note = " The best line's slope is not between theirs." if is_slope_outside else ""
    return f"No line passes through every error bar: {cause}.{fallback_note}{slope_note}"

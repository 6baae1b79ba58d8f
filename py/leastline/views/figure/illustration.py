"""Plot annotations for a step of the derivation."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from leastline.core.number_format import format_number
from leastline.core.tasks import run_to_completion
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import Points
from leastline.table.block import RowPosition

from . import styles
from .curves import draw_residuals
from .hit_testing import locate_row
from .marks import Path, Text, trace_diamond, trace_guide_lines
from .series import Layers
from .styles import Style
from .text_layout import estimate_text_width
from .view import MAX_DETAILED_POINTS, Frame

_LABEL_SIZE, _GAP = 14, 12


class Illustration(NamedTuple):
    kind: Literal["error", "residuals", "squares", "means"]
    row: RowPosition | None = None  # the point whose residual kind "error" shows


def _layout_label(frame: Frame, x: float, y: float, texts: Sequence[str], prefer_right: bool) -> Text:
    """Return the first of `texts` that fits, on the preferred side or else on the other."""
    free_width = {True: frame.right - x, False: x - frame.left}
    candidates = (
        (text, side)
        for text in texts
        for side in (prefer_right, not prefer_right)
        if estimate_text_width(text, _LABEL_SIZE, bold=True) + _GAP < free_width[side]
    )
    text, side = next(candidates, (texts[-1], free_width[True] > free_width[False]))
    return Text(
        x + (_GAP if side else -_GAP), y + 5, text, "start" if side else "end", "ink", _LABEL_SIZE, True
    )


def _draw_single_residual(fit: Fit, points: Points, frame: Frame, row: RowPosition) -> Layers:
    block, index = locate_row(points, row) or (None, 0)
    if not (block and fit.slope_intercept):
        return Layers([], [], [])
    (slope, intercept), x, y = fit.slope_intercept, block.x[index], block.y[index]
    residual = y - slope * x - intercept
    (px, py), fitted_py = frame.to_pixel(float(x), float(y)), frame.to_pixel_y(float(y - residual))
    label = _layout_label(
        frame,
        px,
        (py + fitted_py) / 2,
        [f"e = {format_number(residual, 3)}", "e"],
        prefer_right=slope * residual < 0,
    )
    return Layers([Path(f"M{px:.1f} {py:.1f}V{fitted_py:.1f}", Style("ink", 3))], [], [label])


def _draw_means(fit: Fit, frame: Frame) -> Layers:
    # This does not block: each block caches its sums.
    n, sum_x, sum_y, *_ = run_to_completion(fit.points.compute_moments()).five_sums
    x, y = frame.to_pixel(float(sum_x / n), float(sum_y / n))
    label_offset = 16 if fit.slope_intercept and fit.slope_intercept[0] > 0 else -16  # away from the line
    texts = [f"means ({format_number(sum_x / n)}, {format_number(sum_y / n)})", "means"]
    return Layers(
        [Path(trace_guide_lines(frame, x, y), styles.GUIDE_LINE)],
        [],
        [
            Path(trace_diamond(x, y, 8), styles.UNKNOWN),
            _layout_label(frame, x, y + label_offset, texts, prefer_right=True),
        ],
    )


def draw_illustration(illustration: Illustration, fit: Fit, points: Points, frame: Frame) -> Layers:
    if illustration.row:
        return _draw_single_residual(fit, points, frame, illustration.row)
    if illustration.kind == "means":
        return _draw_means(fit, frame)
    if points.n > MAX_DETAILED_POINTS:
        return Layers([], [], [])
    return Layers(
        draw_residuals(points, frame, fit, styles.FIT.stroke, with_squares=illustration.kind == "squares"),
        [],
        [],
    )

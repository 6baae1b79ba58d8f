"""Compact encoding of a figure, which static/preview.js paints at any size.

Positions are integers from 0 to 999 across the frame. Ticks and margins depend on the canvas size, so each
axis has a list of layouts with the breakpoints at which they apply.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from leastline.core.number_format import MINUS, format_minus_sign
from leastline.views.figure.marks import AxisLayout, Figure, Path, PointCloud, Text, get_marker_radius
from leastline.views.figure.styles import FIT, FLAGGED, Style
from leastline.views.figure.view import Axis, Frame, Pixel

from .path_simplification import parse_polylines, simplify_polyline

type Size = tuple[float, float]
type JsonArray = list[Any]

_MAX_POSITION = 999
_PATH_TOLERANCE = 0.4  # pixels
_BREAKPOINT_TOLERANCE = 4  # pixels
_MARGIN_STEP = 4  # a margin must change by this many pixels to start a new layout


def strip_trailing_defaults(values: Sequence[Any], defaults: Sequence[Any]) -> JsonArray:
    """Return `values` without the trailing items that equal their `defaults`, which align at the end."""
    stripped, remaining_defaults = list(values), list(defaults)
    while remaining_defaults and stripped[-1] == remaining_defaults.pop():
        stripped.pop()
    return stripped


def _to_position(frame: Frame, pixel: Pixel) -> tuple[int, int]:
    px, py = pixel
    return (
        round((px - frame.left) / frame.width * _MAX_POSITION),
        round((frame.bottom - py) / frame.height * _MAX_POSITION),
    )


def _encode_style(style: Style) -> JsonArray:
    return strip_trailing_defaults(style, FIT)


def _round_limits(axis: Axis) -> list[float]:
    """Return the limits of `axis` to about 0.1% of its span."""
    decimal_places = 3 - round(math.log10(axis.span))
    limits = round(axis.low, decimal_places), round(axis.high, decimal_places)
    return [limit if decimal_places > 0 else int(limit) for limit in limits]


def _encode_ticks(layout: AxisLayout, axis: Axis) -> float | JsonArray:
    """Return the tick step if the labels are just its multiples, or else the labels and their positions."""
    labels = [label for _, label in layout.ticks]
    with suppress(ValueError, ZeroDivisionError):
        first, second = (float(label.replace(MINUS, "-")) for label in labels[:2])
        step, (low, high) = float(f"{second - first:g}"), _round_limits(axis)
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)[: len(labels) + 1]
        if not axis.is_log and labels == [format_minus_sign(f"{k * step:g}") for k in multiples]:
            return int(step) if step.is_integer() else step
    return [",".join(labels), *(round(axis.to_fraction(value) * _MAX_POSITION) for value, _ in layout.ticks)]


def encode_header(figure: Figure) -> JsonArray:
    """Return the title and the legend, in pixels."""
    return [
        [round(mark.x), round(mark.y), mark.text, mark.colour, mark.size, int(mark.bold)]
        if isinstance(mark, Text)
        else [mark.data, _encode_style(mark.style)]
        for mark in figure.header
    ]


def _encode_x_layout(figure: Figure) -> JsonArray:
    """Return what depends on the canvas width: ticks, label, top margin and header."""
    frame, axis = figure.frame, figure.x_axis
    return [_encode_ticks(axis, frame.view.x), "\n".join(axis.label_lines), frame.top, encode_header(figure)]


def _encode_y_layout(figure: Figure) -> JsonArray:
    """Return what depends on the canvas height: ticks, label, left margin and bottom margin."""
    frame, axis = figure.frame, figure.y_axis
    bottom_margin = round(figure.height - frame.bottom)
    return [_encode_ticks(axis, frame.view.y), "\n".join(axis.label_lines), frame.left, bottom_margin]


def _get_layout_key(layout: JsonArray) -> JsonArray:
    """Return a value that is equal for layouts that need no breakpoint between them."""
    ticks, label, *margins = layout
    tick_labels = ticks[0] if isinstance(ticks, list) else ticks
    return [tick_labels, label, *(margin // _MARGIN_STEP for margin in margins if isinstance(margin, int))]


def _encode_layouts(
    get_layout: Callable[[int], JsonArray], min_size: int, max_size: int, defaults: JsonArray
) -> list[JsonArray]:
    """Return the layout at `min_size`, then each breakpoint followed by the fields that change there."""

    def bisect_breakpoints(
        low: int, low_layout: JsonArray, high: int, high_layout: JsonArray
    ) -> Iterator[tuple[int, JsonArray]]:
        if _get_layout_key(low_layout) == _get_layout_key(high_layout):
            return
        if high - low <= _BREAKPOINT_TOLERANCE:
            yield high, high_layout
            return
        middle_layout = get_layout(middle := (low + high) // 2)
        yield from bisect_breakpoints(low, low_layout, middle, middle_layout)
        yield from bisect_breakpoints(middle, middle_layout, high, high_layout)

    first = get_layout(min_size)
    breakpoints = [(0, first), *bisect_breakpoints(min_size, first, max_size, get_layout(max_size))]
    changes = (
        [size, *strip_trailing_defaults(layout, previous[1:])]
        for (_, previous), (size, layout) in pairwise(breakpoints)
    )
    return [strip_trailing_defaults(first, defaults), *changes]


def encode_axes(
    build_figure: Callable[[Size], Figure], min_size: Size, max_size: Size
) -> tuple[JsonArray, JsonArray]:
    """Return the limits and layouts of the x and y axes, for canvases from `min_size` to `max_size`."""
    (min_width, min_height), (max_width, max_height) = map(round, min_size), map(round, max_size)
    x_layouts = _encode_layouts(
        lambda width: _encode_x_layout(build_figure((width, max_height))), min_width, max_width, ["x", 10, []]
    )
    y_layouts = _encode_layouts(
        lambda height: _encode_y_layout(build_figure((max_width, height))),
        min_height,
        max_height,
        ["y", 54, 46],
    )
    view = build_figure((max_width, max_height)).frame.view
    return [*_round_limits(view.x), *x_layouts], [*_round_limits(view.y), *y_layouts]


class DetailLimits(NamedTuple):
    max_points: int  # a larger cloud is sampled evenly
    max_subpaths: int  # a path with more is omitted


class EncodedMarks(NamedTuple):
    marks: list[JsonArray]
    vertex_count: int  # points and path vertices
    is_partial: bool


def _encode_cloud(cloud: PointCloud, frame: Frame, stride: int) -> JsonArray:
    positions = {
        _to_position(frame, frame.to_pixel(x, y))
        for x, y in zip(cloud.xs[::stride], cloud.ys[::stride], strict=True)
        if cloud.is_visible(x)
    }
    visible = sorted((x, y) for x, y in positions if 0 <= x <= _MAX_POSITION and 0 <= y <= _MAX_POSITION)
    # Per point: "99" for each whole 99 of the x delta, two digits for the remainder, and three for y.
    digits = "".join(
        f"{'99' * ((x - previous_x) // 99)}{(x - previous_x) % 99:02}{y:03}"
        for (previous_x, _), (x, y) in pairwise([(0, 0), *visible])
    )
    style = _encode_style(cloud.style) if cloud.is_hollow or cloud.colour else None
    vertices = [round(coordinate, 1) for coordinate in cloud.vertices]
    return strip_trailing_defaults([digits, style, cloud.radius, vertices], [None, get_marker_radius(1), []])


def _encode_path(path: Path, frame: Frame) -> JsonArray:
    polylines = [
        [
            coordinate
            for vertex in simplify_polyline(polyline, _PATH_TOLERANCE)
            for coordinate in _to_position(frame, vertex)
        ]
        for polyline in parse_polylines(path.data)
    ]
    return strip_trailing_defaults([polylines, _encode_style(path.style)], [[]])


def _is_scalable(path: Path) -> bool:
    """Return False for handles, highlights and squares, which another aspect ratio would distort."""
    return not ("a" in path.data or path.style == FLAGGED or (path.style.fill and path.style.stroke))


def encode_marks(figure: Figure, limits: DetailLimits) -> EncodedMarks:
    """Return the marks inside the frame, reduced to `limits`."""
    point_count = sum(len(mark.xs) for mark in figure.inside if isinstance(mark, PointCloud))
    stride = max(1, math.ceil(point_count / limits.max_points))
    marks, vertex_count, is_partial = [], 0, stride > 1 or bool(figure.strip)
    for mark in figure.inside:
        if isinstance(mark, PointCloud):
            marks.append(encoded := _encode_cloud(mark, figure.frame, stride))
            vertex_count += len(encoded[0]) // 5
        elif (
            isinstance(mark, Path)
            and _is_scalable(mark)
            and mark.data.upper().count("M") <= limits.max_subpaths
        ):
            marks.append(encoded := _encode_path(mark, figure.frame))
            vertex_count += sum(map(len, encoded[0])) // 2
        else:
            is_partial |= not isinstance(mark, Path) or bool(mark.data)
    return EncodedMarks([encoded for encoded in marks if encoded[0]], vertex_count, is_partial)

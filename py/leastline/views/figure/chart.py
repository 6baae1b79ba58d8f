"""Layout of the axes, titles and legend that all figures share."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .marks import AxisLayout, Box, Figure, Mark, Pane, Path, Text, trace_marker
from .styles import AXIS, GRID, Style
from .text_layout import estimate_text_width, wrap_text
from .ticks import Ticks, compute_date_ticks, compute_number_ticks
from .view import Axis, Frame, View

_LABEL_SIZE, _LABEL_LINE_HEIGHT = 13, 16
_STRIP_HEIGHT_FRACTION, _STRIP_GAP = 0.24, 14
_DIGIT_WIDTH = 6.9  # pixels, in a 12 px font


class LegendEntry(NamedTuple):
    """A name with a sample: a line or a band, or a marker if `vertices` is not None."""

    style: Style
    name: str
    vertices: tuple[float, ...] | None = None


class Captions(NamedTuple):
    x: str
    y: str
    title: str = ""
    equation: str = ""
    notes: tuple[str, ...] = ()
    legend: tuple[LegendEntry, ...] = ()
    # For a date x axis: its origin, its unit in seconds, and whether the dates have a year.
    dates: tuple[Fraction, int, bool] | None = None
    strip: tuple[Axis, str] | None = None  # the y axis and label of a second frame below the first


def _wrap_axis_label(text: str, ticks: Ticks, pixels: float) -> list[str]:
    return wrap_text(f"{text} ({ticks.note})" if ticks.note else text, pixels, _LABEL_SIZE) or [""]


def _layout_header(captions: Captions, left: float, width: float) -> tuple[list[Path | Text], float]:
    """Return the marks above the frame, and their total height."""
    marks: list[Path | Text] = []
    y = 4.0
    lines = [(captions.title, 16, True), (captions.equation, 15, False)]
    for text, size, bold in lines + [(note, 13, False) for note in captions.notes]:
        for line in wrap_text(text, width, size, bold):
            y += size + 6
            marks.append(Text(left, y - 3, line, "start", "ink", size, bold))
    x = left + width
    for style, name, vertices in captions.legend:
        first, *rest = wrap_text(name, width - 28, 12) or [""]
        length = width if rest else 42 + estimate_text_width(first, 12)
        if x + length > left + width:
            x, y = left, y + 19
        sample = f"M{x} {y - 12}h22v10h-22z" if style.fill else f"M{x} {y - 7}h22"
        marks.append(Path(sample if vertices is None else trace_marker(x + 14, y - 7, 4.5, vertices), style))
        marks += [
            Text(x + 28, y - 3 + 15 * index, line, "start") for index, line in enumerate([first, *rest])
        ]
        x, y = x + length, y + 15 * len(rest)
    return marks, y + 6


def _snap_to_pixel(pixel: float) -> float:
    """Return the nearest pixel centre, where a line one pixel wide is sharp."""
    return round(pixel - 0.5) + 0.5


def _draw_grid(frame: Frame, x_ticks: Ticks, y_ticks: Ticks, has_dates: bool) -> list[Mark]:
    """Return the grid lines, the axis lines and the y tick labels."""
    pxs = {value: _snap_to_pixel(frame.to_pixel_x(value)) for value, _ in x_ticks.marks}
    pys = {value: _snap_to_pixel(frame.to_pixel_y(value)) for value, _ in y_ticks.marks}
    vertical, horizontal = f"M{{}} {frame.top}v{frame.height}", f"M{frame.left} {{}}h{frame.width}"
    grid = "".join([*map(vertical.format, pxs.values()), *map(horizontal.format, pys.values())])
    # An axis line passes through zero if that is a tick, and otherwise along the edge.
    axis_px = pxs[0] if 0 in pxs and not has_dates else frame.left + 0.5
    axes = vertical.format(axis_px) + horizontal.format(pys.get(0, frame.bottom - 0.5))
    labels = (Text(frame.left - 7, pys[value] + 4, label, "end") for value, label in y_ticks.marks)
    return [Path(grid, GRID), Path(axes, AXIS), *labels]


def _measure_label(lines: list[str]) -> float:
    return max(estimate_text_width(line, _LABEL_SIZE) for line in lines) + 12


def _layout_x_label(lines: list[str], frame: Frame, height: float) -> tuple[list[Text], Box]:
    middle, top, length = (
        frame.left + frame.width / 2,
        height - 8 - len(lines) * _LABEL_LINE_HEIGHT,
        _measure_label(lines),
    )
    marks = [
        Text(middle, top + index * _LABEL_LINE_HEIGHT, line, colour="ink", size=_LABEL_SIZE)
        for index, line in enumerate(lines, 1)
    ]
    return marks, (middle - length / 2, top, length, height - top)


def _layout_y_label(lines: list[str], frame: Frame, height: float) -> tuple[list[Text], Box]:
    """Return the label centred on the frame, or shifted to fit within the figure's `height`."""
    length, is_horizontal = _measure_label(lines), len(lines[0]) < 3
    middle = min(max(frame.top + frame.height / 2, length / 2), height - length / 2)
    marks = [
        Text(
            16 + index * _LABEL_LINE_HEIGHT,
            middle,
            line,
            colour="ink",
            size=_LABEL_SIZE,
            is_horizontal=is_horizontal,
        )
        for index, line in enumerate(lines)
    ]
    if is_horizontal:
        return marks, (4, middle - 16, 24, 24)
    return marks, (0, middle - length / 2, 8 + len(lines) * _LABEL_LINE_HEIGHT, length)


def _compute_x_ticks(axis: Axis, pixels: float, captions: Captions) -> Ticks:
    if ticks := captions.dates and compute_date_ticks(axis, max(2, pixels / 80), *captions.dates):
        return ticks
    ticks = compute_number_ticks(axis, max(2.5, pixels / 60))
    is_crowded = max((len(label) for _, label in ticks.marks), default=0) > 6
    return compute_number_ticks(axis, max(2.5, pixels / 100)) if is_crowded else ticks


@lru_cache(maxsize=8)
def _layout_chart(view: View, width: float, height: float, captions: Captions) -> Figure:
    strip_height = round(min(height * _STRIP_HEIGHT_FRACTION, 140)) if captions.strip else 0
    y_ticks = compute_number_ticks(view.y, max(4.4, (height - strip_height - 70) / 56))
    strip_ticks = compute_number_ticks(captions.strip[0], 3.5) if captions.strip else Ticks([])
    y_lines = _wrap_axis_label(captions.y, y_ticks, height - strip_height - 12)
    max_label_length = max((len(label) for _, label in y_ticks.marks + strip_ticks.marks), default=0)
    left = max(54, 34 + _DIGIT_WIDTH * max_label_length) + _LABEL_LINE_HEIGHT * (len(y_lines) - 1)
    frame_width = max(width - left - 14, 20)
    header, top = _layout_header(captions, left, frame_width)
    x_ticks = _compute_x_ticks(view.x, frame_width, captions)
    x_lines = _wrap_axis_label(captions.x, x_ticks, frame_width + 20)
    bottom_margin = 46 + _LABEL_LINE_HEIGHT * (len(x_lines) - 1) + strip_height
    bottom_frame = frame = Frame(
        view, round(left), round(top), round(frame_width), max(round(height - top - bottom_margin), 20)
    )
    marks = [*header, *_draw_grid(frame, x_ticks, y_ticks, bool(captions.dates))]
    if captions.strip:
        axis, name = captions.strip
        bottom_frame = Frame(
            View(view.x, axis), frame.left, frame.bottom + _STRIP_GAP, frame.width, strip_height - _STRIP_GAP
        )
        marks += [
            *_draw_grid(bottom_frame, x_ticks, strip_ticks, bool(captions.dates)),
            *_layout_y_label([name], bottom_frame, height)[0],
        ]
    for value, label in x_ticks.marks:
        x = min(_snap_to_pixel(frame.to_pixel_x(value)), width - len(label) * _DIGIT_WIDTH / 2)
        marks.append(Text(x, bottom_frame.bottom + 17, label))
    (x_label, x_box), (y_label, y_box) = (
        _layout_x_label(x_lines, frame, height),
        _layout_y_label(y_lines, frame, height - strip_height),
    )
    return Figure(
        width,
        height,
        frame,
        outside=[*marks, *x_label, *y_label],
        inside=[],
        header=header,
        x_axis=AxisLayout(x_ticks.marks, x_lines),
        y_axis=AxisLayout(y_ticks.marks, y_lines),
        axis_label_boxes=(x_box, y_box),
        strip=Pane(bottom_frame, []) if captions.strip else None,
    )


def build_chart(view: View, size: tuple[float, float], captions: Captions) -> Figure:
    """Return a figure with an empty frame, whose lists of marks the caller may extend."""
    figure = _layout_chart(view, *size, captions)
    strip = figure.strip and Pane(figure.strip.frame, [])
    return figure._replace(outside=list(figure.outside), inside=[], strip=strip)

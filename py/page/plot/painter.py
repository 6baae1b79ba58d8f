"""Canvas painting of a figure. `cloud_module` is static/cloud.js, which loops over the points."""

import math
from collections.abc import Mapping
from typing import Any

import js
from pyodide.ffi import to_js

from leastline.views.figure.marks import Figure, Mark, Path, PointCloud, Text
from leastline.views.figure.theme import FONT
from leastline.views.figure.view import Frame

type Palette = Mapping[str, str]

_TEXT_ALIGN_BY_ANCHOR = {"start": "left", "middle": "center", "end": "right"}


def to_js_frame(frame: Frame) -> Any:
    """Return `frame` as the flat array that static/cloud.js takes."""
    x, y = frame.view
    return to_js(
        [x.low, x.span, x.is_log, y.low, y.span, y.is_log, frame.left, frame.top, frame.width, frame.height]
    )


def _paint_path(context: Any, mark: Path, palette: Palette) -> None:
    style, path = mark.style, js.Path2D.new(mark.data)
    if style.fill:
        context.fillStyle = palette[style.fill] + f"{round(255 * style.opacity):02x}"
        context.fill(path)
    if style.stroke:
        context.strokeStyle, context.lineWidth = palette[style.stroke], style.width
        if style.dash:
            context.setLineDash(to_js(style.dash))
        context.stroke(path)
        if style.dash:
            context.setLineDash(to_js(()))


def _paint_cloud(cloud_module: Any, context: Any, mark: PointCloud, frame: Frame, palette: Palette) -> None:
    fill, stroke = palette[mark.style.fill], palette.get(mark.style.stroke, "")
    style = (mark.radius, fill, stroke, palette[mark.colour or "dense"], to_js(mark.vertices))
    cloud_module.drawPoints(context, mark.xs, mark.ys, to_js_frame(frame), *style, *mark.x_range or ())


def _paint_marks(cloud_module: Any, context: Any, marks: list[Mark], frame: Frame, palette: Palette) -> None:
    # Each call into JavaScript is slow, so consecutive labels share their text style.
    current_text_style, fill_text = None, context.fillText
    for mark in marks:
        if isinstance(mark, Text):
            if current_text_style != (current_text_style := (mark.anchor, mark.colour, mark.size, mark.bold)):
                context.font = f"{'600 ' if mark.bold else ''}{mark.size}px {FONT}"
                context.fillStyle, context.textAlign = (
                    palette[mark.colour],
                    _TEXT_ALIGN_BY_ANCHOR[mark.anchor],
                )
            if mark.is_horizontal:
                fill_text(mark.text, mark.x, mark.y)
            else:
                context.rotate(-math.pi / 2)
                fill_text(mark.text, -mark.y, mark.x)
                context.rotate(math.pi / 2)
            continue
        current_text_style = None
        if isinstance(mark, PointCloud) and mark.xs:
            _paint_cloud(cloud_module, context, mark, frame, palette)
        elif isinstance(mark, Path) and mark.data:
            _paint_path(context, mark, palette)


def paint_figure(
    cloud_module: Any, canvas: Any, figure: Figure, scale: float, palette: Palette, opaque: bool = False
) -> None:
    """Resize `canvas` to `scale` device pixels per figure unit, and paint `figure` on it."""
    size = round(figure.width * scale), round(figure.height * scale)
    if (canvas.width, canvas.height) != size:
        canvas.width, canvas.height = size
    context = canvas.getContext("2d")
    context.setTransform(scale, 0, 0, scale, 0, 0)
    context.fillStyle = palette["paper"]
    (context.fillRect if opaque else context.clearRect)(0, 0, figure.width + 1, figure.height + 1)
    _paint_marks(cloud_module, context, figure.outside, figure.frame, palette)
    for frame, clipped_marks in figure.panes:
        context.save()
        context.beginPath()
        context.rect(frame.left, frame.top, frame.width, frame.height)
        context.clip()
        _paint_marks(cloud_module, context, clipped_marks, frame, palette)
        context.restore()

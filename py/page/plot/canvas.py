"""A canvas element that shows a figure, and hit testing on it."""

from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import create_proxy

from leastline.views.figure.marks import Figure
from leastline.views.figure.theme import DARK_PALETTE, LIGHT_PALETTE
from leastline.views.figure.view import Frame
from page.browser import dom
from page.browser.app import App

from .painter import paint_figure, to_js_frame

type Pixel = tuple[float, float]

# In pixels.
MOUSE_HIT_RADIUS, TOUCH_HIT_RADIUS = 10, 22
_BASE_FONT_SIZE = 15


def get_hit_radius(event: Any) -> float:
    """Return the hit radius in pixels for `event.pointerType`."""
    return TOUCH_HIT_RADIUS if event.pointerType == "touch" else MOUSE_HIT_RADIUS


class Canvas:
    """A canvas that repaints only when its figure, size, pixel ratio or color scheme has changed."""

    def __init__(self, app: App, element_id: str) -> None:
        self.app, self.element = app, dom.get_element(element_id)
        self.measure()
        self._painted_key: object = None
        self._dark_mode = js.matchMedia("(prefers-color-scheme: dark)")
        js.ResizeObserver.new(create_proxy(self._on_display_change)).observe(self.element)
        dom.add_listener(self._dark_mode, "change", self._on_display_change)

    def _on_display_change(self, *_: Any) -> None:
        self.measure()
        self.app.request_frame()

    def measure(self) -> None:
        """Update `scale` and `size`. A figure is laid out at the base font size, then scaled."""
        font_size = float(js.getComputedStyle(self.element).fontSize.removesuffix("px"))
        scale = self.scale = font_size / _BASE_FONT_SIZE
        self.size: tuple[float, float] = self.element.clientWidth / scale, self.element.clientHeight / scale

    def paint(self, inputs: object, build_figure: Callable[[tuple[float, float]], Figure]) -> Figure | None:
        """Paint and return `build_figure(size)`. Return None if hidden, or if `inputs` are unchanged."""
        if not self.size[0]:
            self.measure()
        is_dark, pixel_ratio = self._dark_mode.matches, js.devicePixelRatio * self.scale
        key = (inputs, self.size, is_dark, pixel_ratio)
        if key == self._painted_key or not self.size[0]:
            return None
        figure = build_figure(self.size)
        paint_figure(
            self.app.cloud_module,
            self.element,
            figure,
            pixel_ratio,
            DARK_PALETTE if is_dark else LIGHT_PALETTE,
        )
        self._painted_key = key
        return figure

    def get_pixel(self, event: Any) -> Pixel:
        """Return the position of `event` in figure coordinates."""
        bounds = self.element.getBoundingClientRect()
        return (event.clientX - bounds.left) / self.scale, (event.clientY - bounds.top) / self.scale

    def find_nearest(
        self, coordinates: tuple[Any, Any], frame: Frame, pixel: Pixel, radius: float
    ) -> tuple[int, float] | None:
        """Return the index and distance of the point nearest `pixel`, or None if none is within `radius`."""
        xs, ys = coordinates
        if not xs:
            return None
        index, distance = self.app.cloud_module.findNearestPoint(xs, ys, to_js_frame(frame), *pixel)
        return (int(index), distance) if distance <= radius else None

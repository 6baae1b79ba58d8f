"""The contour map of the sum of squared errors, on which the user's line is a draggable marker."""

import math
from typing import Any

from leastline.document.user_line import get_user_line, set_user_line
from leastline.views.equation import NOTATIONS
from leastline.views.figure.sse_contours import SseContours
from leastline.views.figure.view import Frame
from page.browser.app import App
from page.plot.canvas import Canvas, get_hit_radius

_MARKER_RADIUS = 6  # pixels


class SseSurfaceView:
    def __init__(self, app: App) -> None:
        self.app, self._canvas = app, Canvas(app, "surface")
        self.surface: SseContours | None = None
        self.gesture: object = None  # of the drag in progress on this canvas
        self._frame: Frame | None = None
        app.add_listeners(
            self._canvas.element,
            {
                "pointerdown": self._on_pointerdown,
                "pointermove": self._on_pointermove,
                "pointerup": self._on_pointerup,
                "pointercancel": self._on_pointerup,
                "touchstart": lambda event: self.gesture and event.preventDefault(),
            },
            passive=False,
        )
        app.painters.append(self.paint)

    def paint(self) -> None:
        if (surface := self.surface) and self.app.active_panel == "guess":
            user_line, notation = (
                get_user_line(self.app.document),
                NOTATIONS[self.app.document.figure_settings.notation],
            )
            if figure := self._canvas.paint(
                (surface, user_line), lambda size: surface.build_figure(user_line, notation, size)
            ):
                self._frame = figure.frame

    def _on_pointerdown(self, event: Any) -> None:
        user_line, pixel = get_user_line(self.app.document), self._canvas.get_pixel(event)
        if not (self.surface and self._frame and self._frame.contains(*pixel)):
            return
        distance = math.dist(self.surface.to_pixel(self._frame, user_line), pixel) if user_line else math.inf
        # A touch away from the marker may be the start of a scroll.
        if event.pointerType != "touch" or distance <= get_hit_radius(event) + _MARKER_RADIUS:
            self.gesture = self.app.drag_gesture = object()
            self._canvas.element.setPointerCapture(event.pointerId)
            self._on_pointermove(event)

    def _on_pointermove(self, event: Any) -> None:
        if self.gesture and self.gesture is self.app.drag_gesture and self.surface and self._frame:
            user_line = self.surface.get_line_at(
                self._frame, *self._frame.clamp(*self._canvas.get_pixel(event))
            )
            self.app.update_document(
                lambda document: set_user_line(document, user_line), gesture=self.gesture
            )

    def _on_pointerup(self, _: Any) -> None:
        if self.gesture:
            self.gesture = self.app.drag_gesture = None
            self.app.refresh()

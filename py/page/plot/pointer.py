"""Mouse, pen and touch input on the main plot."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import js

from leastline.document.user_line import get_user_line, set_user_line
from leastline.table.block import RowPosition
from leastline.views.figure.fit_range import compute_range_handles
from leastline.views.figure.hit_testing import get_row_pixel
from leastline.views.figure.user_line_handles import drag_user_line
from page.state import row_actions

from .canvas import MOUSE_HIT_RADIUS, TOUCH_HIT_RADIUS, Pixel, get_hit_radius
from .main_plot import MainPlot, PointHit

type DragHandler = Callable[[Pixel], None]

_MAX_HOVER_POINTS = 200_000
_MARKER_RADIUS = 4  # pixels
_DRAG_THRESHOLD = 0.4  # as a fraction of the hit radius


class PointerInput:
    def __init__(self, plot: MainPlot) -> None:
        self.app, self.plot = plot.app, plot
        self._active_pointers: dict[int, Pixel] = {}  # positions by pointerId
        self._start_pixel: Pixel = (0, 0)
        self._start_row: RowPosition | None = None
        self._start_table = self.app.table
        self._drag_handler: DragHandler | None = None  # without one, a drag pans
        self._gesture = object()
        self._has_moved = self._is_range_drag = False

    @property
    def _is_locked(self) -> bool:
        """Whether points cannot be dragged. A position on a transformed axis has no unique measured value."""
        document = self.app.document
        return document.lesson_settings.locked or bool(document.formulas)

    def add_listeners(self) -> None:
        app, element = self.app, self.plot.canvas.element
        app.add_listeners(
            element,
            {
                "pointerdown": self.on_pointerdown,
                "pointermove": self._on_pointermove,
                "pointerup": self.on_pointerup,
                "pointercancel": self.on_pointerup,
                "pointerleave": lambda _: app.set_hovered_row(None),
                "contextmenu": self._on_contextmenu,
            },
        )
        app.add_listeners(
            element, {"touchstart": self._on_touchstart, "wheel": self._on_wheel}, passive=False
        )

    def _find_line_handle(self, pixel: Pixel, radius: float) -> int | None:
        handles = enumerate(self.plot.handle_pixels)
        return next((index for index, handle in handles if math.dist(handle, pixel) <= radius + 4), None)

    def _find_range_end(self, pixel: Pixel, radius: float, is_on_point: bool) -> int | None:
        """Return 0 or 1 for the end of the fit range at `pixel`. A mouse also hits an edge between points."""
        frame = self.plot.frame
        hits_edge = radius < TOUCH_HIT_RADIUS and not is_on_point and frame.contains(*pixel)
        distances = {
            end_index: abs(x - pixel[0])
            for end_index, (x, y) in enumerate(compute_range_handles(self.app.document, frame))
            if abs(x - pixel[0]) <= radius and (hits_edge or abs(y - pixel[1]) <= radius + 12)
        }
        return min(distances, key=distances.__getitem__, default=None)

    def _create_point_drag(self, row: RowPosition) -> DragHandler:
        app, gesture, (start_x, start_y) = self.app, self._gesture, self._start_pixel
        point_x, point_y = get_row_pixel(app.analysis.points, self.plot.frame, row) or self._start_pixel

        def on_drag(pixel: Pixel) -> None:
            frame = self.plot.frame
            target = frame.clamp(point_x + pixel[0] - start_x, point_y + pixel[1] - start_y)
            row_actions.move_point(app, row, *frame.snap_to_data(*target), gesture)

        return on_drag

    def _create_line_drag(self, handle_index: int) -> DragHandler:
        app, plot, gesture = self.app, self.plot, self._gesture
        plot.dragged_handle_xs, original_line = plot.handle_x_values, get_user_line(app.document)
        moving_x, pivot_x = plot.dragged_handle_xs[handle_index], plot.dragged_handle_xs[1 - handle_index]

        def on_drag(pixel: Pixel) -> None:
            assert original_line is not None
            user_line = drag_user_line(original_line, plot.frame, pivot_x, moving_x, pixel[1])
            app.update_document(lambda document: set_user_line(document, user_line), gesture=gesture)

        return on_drag

    def _create_range_drag(self, end_index: int | None) -> DragHandler:
        """Return a handler that moves the end `end_index`, or with None spans a new range from the press."""
        from page.state.axis_actions import set_range

        app, gesture, frame = self.app, self._gesture, self.plot.frame

        def get_x(pixel: Pixel) -> Fraction:
            return frame.snap_to_data(*frame.clamp(*pixel))[0]

        ends = app.document.fit_range or (None, None)
        fixed_x = get_x(self._start_pixel) if end_index is None else ends[1 - end_index]

        def on_drag(pixel: Pixel) -> None:
            x = get_x(pixel)
            is_lower_end = end_index == 0 if fixed_x is None else x < fixed_x
            set_range(app, (x, fixed_x) if is_lower_end else (fixed_x, x), gesture)

        return on_drag

    def on_pointerdown(self, event: Any) -> None:
        if event.button or self.app.question or self.app.is_repeated_click(event):
            return
        element, pixel, radius = (
            self.plot.canvas.element,
            self.plot.canvas.get_pixel(event),
            get_hit_radius(event),
        )
        element.classList.add("pointer-focus")
        if event.isTrusted:
            element.setPointerCapture(event.pointerId)
        if event.isPrimary:
            self._active_pointers.clear()
        self._active_pointers[event.pointerId] = pixel
        self._has_moved, self._drag_handler = len(self._active_pointers) > 1, None
        if self._has_moved:
            return  # a second pointer starts a pinch
        self._gesture, self._start_table = object(), self.app.table
        self._start_pixel, self._start_row = pixel, self.plot.find_row(pixel, radius)
        end_index = self._find_range_end(pixel, radius, bool(self._start_row))
        self._is_range_drag = end_index is not None or bool(
            event.shiftKey and self.app.analysis.points.unrestricted.n
        )
        if self._is_range_drag:
            self._drag_handler = self._create_range_drag(end_index)
        elif (handle_index := self._find_line_handle(pixel, radius)) is not None:
            self._drag_handler = self._create_line_drag(handle_index)
        elif self._start_row and not self._is_locked:
            self._drag_handler = self._create_point_drag(self._start_row)

    def _on_touchstart(self, event: Any) -> None:
        """Prevent scrolling for a drag or a pinch. Any other touch may scroll the page."""
        if event.cancelable and (self._drag_handler or event.touches.length > 1):
            event.preventDefault()

    def _get_cursor(self, pixel: Pixel, is_on_point: bool) -> str:
        if self._find_line_handle(pixel, MOUSE_HIT_RADIUS) is not None:
            return "ns-resize"
        if is_on_point:
            return "pointer" if self._is_locked else "move"
        if self.app.document.fit_range and self._find_range_end(pixel, MOUSE_HIT_RADIUS, False) is not None:
            return "ew-resize"
        return "grab" if self._is_locked else "crosshair"

    def _update_hover(self, pixel: Pixel) -> None:
        can_hover = self.app.analysis.plotted_point_count <= _MAX_HOVER_POINTS
        row = self.plot.find_row(pixel, MOUSE_HIT_RADIUS) if can_hover else None
        self.app.set_hovered_row(row)
        self.plot.canvas.element.style.cursor = self._get_cursor(pixel, bool(row))

    def _on_pointermove(self, event: Any) -> None:
        app, pixel, pointer_id = self.app, self.plot.canvas.get_pixel(event), event.pointerId
        pointers, start = self._active_pointers, self._start_pixel
        if pointer_id not in pointers:
            if event.pointerType != "touch" and not app.question:
                self._update_hover(pixel)
            return
        if not self._has_moved and math.dist(pixel, start) < get_hit_radius(event) * _DRAG_THRESHOLD:
            return
        if self._drag_handler and not self._has_moved and app.table is self._start_table:
            app.drag_gesture = self._gesture
        previous, pointers[pointer_id], self._has_moved = pointers[pointer_id], pixel, True
        dx, dy = pixel[0] - previous[0], pixel[1] - previous[1]
        if other := next(
            (position for other_id, position in pointers.items() if other_id != pointer_id), None
        ):
            zoom = max(math.dist(pixel, other), 10) / max(math.dist(previous, other), 10)
            midpoint = (previous[0] + other[0]) / 2, (previous[1] + other[1]) / 2
            app.set_view(self.plot.frame.pan_and_zoom(dx / 2 / zoom, dy / 2 / zoom, zoom, midpoint))
        elif self._drag_handler:
            # Escape or any other change ends the drag, since its row may then address another point.
            if app.drag_gesture is self._gesture:
                self._drag_handler(pixel)
        elif event.pointerType != "touch" or abs(pixel[0] - start[0]) > abs(pixel[1] - start[1]):
            app.set_view(self.plot.frame.pan_and_zoom(dx, dy))

    def _find_other_series_point(self, event: Any) -> PointHit | None:
        """Return the clicked point of another series. While clicks add points, only its marker counts."""
        radius = get_hit_radius(event) if self._is_locked else _MARKER_RADIUS
        hit = self.plot.find_point(self._start_pixel, radius) if self.app.table.has_named_series else None
        return hit if hit and hit.series_index != self.app.table.current else None

    def on_pointerup(self, event: Any) -> None:
        if self._active_pointers.pop(event.pointerId, None) is None:
            return
        is_click = event.type == "pointerup" and not self._has_moved and not self.plot.dragged_handle_xs
        self._drag_handler, self.plot.dragged_handle_xs = None, ()
        if self.app.drag_gesture:
            self.app.end_drag()
        elif is_click and self.app.table is self._start_table:
            self._on_click(event)

    def _on_click(self, event: Any) -> None:
        if hit := self._find_other_series_point(event):
            from page.state.series_actions import select_series_point

            select_series_point(self.app, hit.series_index, hit.row)
        elif self._start_row or self._is_range_drag or self.app.document.lesson_settings.locked:
            self.app.select_row(self._start_row)
        else:
            self.add_point(self._start_pixel)

    def add_point(self, pixel: Pixel) -> None:
        if self.plot.frame.contains(*pixel):
            row_actions.add_point(self.app, *self.plot.frame.snap_to_data(*pixel))

    def _on_contextmenu(self, event: Any) -> None:
        """Remove the point under a right click. Ignore a long press, which may become a drag."""
        row = self.plot.find_row(self.plot.canvas.get_pixel(event), MOUSE_HIT_RADIUS)
        if self._active_pointers:
            event.preventDefault()
        elif row and not self.app.document.lesson_settings.locked:
            event.preventDefault()
            row_actions.remove_row(self.app, row)

    def _on_wheel(self, event: Any) -> None:
        """Zoom. Where the page can scroll, this needs Ctrl or Meta."""
        can_scroll = js.leastline.isEmbedded or js.document.documentElement.scrollHeight > js.innerHeight + 1
        if event.ctrlKey or event.metaKey or not can_scroll:
            event.preventDefault()
            delta = event.deltaY * (16 if event.deltaMode else 1) * (4 if event.ctrlKey else 1)
            zoom = math.exp(-max(-200, min(delta, 200)) / 600)
            self.app.set_view(self.plot.frame.pan_and_zoom(0, 0, zoom, self.plot.canvas.get_pixel(event)))

"""The main plot: its overlay, its painting, and the points and handles under a pixel."""

from itertools import islice
from typing import NamedTuple

from leastline.document.analysis import Analysis
from leastline.document.user_line import get_user_line
from leastline.fitting.points import Points
from leastline.table.block import RowPosition
from leastline.views.figure.hit_testing import get_coordinate_buffers, get_row_at_index
from leastline.views.figure.marks import Figure
from leastline.views.figure.plot import Overlay, build_empty_plot, build_plot
from leastline.views.figure.user_line_handles import compute_handle_xs
from leastline.views.figure.view import Frame
from page.browser import dom
from page.browser.app import App
from page.state.row_actions import iter_selected_rows

from .canvas import Canvas, Pixel

_MAX_HIGHLIGHTED_ROWS = 200


class PointHit(NamedTuple):
    series_index: int
    row: RowPosition


def get_highlighted_rows(app: App) -> list[RowPosition]:
    """Return the selected rows and the hovered row."""
    hovered_rows = [app.hovered_row] if app.hovered_row else []
    return [*islice(iter_selected_rows(app), _MAX_HIGHLIGHTED_ROWS), *hovered_rows]


class MainPlot:
    def __init__(self, app: App) -> None:
        self.app = app
        self.canvas = Canvas(app, "plot")
        self.dragged_handle_xs: tuple[float, ...] = ()  # fixed for the duration of a drag

    @property
    def frame(self) -> Frame:
        return build_empty_plot(self.app.analysis, self.app.view, self.canvas.size).frame

    @property
    def handle_x_values(self) -> tuple[float, ...]:
        """The x values of the handles of the user's line."""
        user_line = get_user_line(self.app.document)
        return () if user_line is None else self.dragged_handle_xs or compute_handle_xs(user_line, self.frame)

    @property
    def handle_pixels(self) -> list[Pixel]:
        user_line, xs = get_user_line(self.app.document), self.handle_x_values
        if user_line is None or not xs:
            return []
        frame = self.frame
        return [
            (frame.to_pixel_x(x), frame.to_pixel_y(y))
            for x, y in zip(xs, user_line.predict_y(xs), strict=True)
        ]

    def find_point(self, pixel: Pixel, radius: float) -> PointHit | None:
        """Return the nearest point of any series within `radius` of `pixel`."""
        frame, current_index, hit = self.frame, self.app.table.current, None
        # The current series is tested last, so it wins a tie.
        for analysis in sorted(
            self.app.analysis.series_analyses, key=lambda item: item.document.table.current == current_index
        ):
            points = analysis.points.unrestricted
            included, excluded = get_coordinate_buffers(points)
            # Replicates that are drawn as their mean have no markers to hit.
            for is_excluded in (True,) if analysis.means else (False, True):
                if nearest := self.canvas.find_nearest(
                    excluded if is_excluded else included, frame, pixel, radius
                ):
                    point_index, radius = nearest
                    hit = PointHit(
                        analysis.document.table.current, get_row_at_index(points, point_index, is_excluded)
                    )
        return hit

    def find_row(self, pixel: Pixel, radius: float) -> RowPosition | None:
        """Return the row of the nearest point within `radius` of `pixel`, if it is in the current series."""
        hit = self.find_point(pixel, radius)
        return hit.row if hit and hit.series_index == self.app.table.current else None

    def _position_axis_buttons(self, figure: Figure, is_visible: bool) -> None:
        """Place each axis's menu button over its label."""
        for axis, box in zip("xy", figure.axis_label_boxes, strict=True):
            lengths = zip(("left", "top", "width", "height"), box, strict=True)
            style = ";".join(f"{name}:{length * self.canvas.scale:.0f}px" for name, length in lengths)
            dom.set_properties(f"{axis}-axis", hidden=not is_visible, style=style)

    def paint(self) -> None:
        app, analysis = self.app, self.app.analysis
        flagged_rows = app.flagged_rows if app.active_panel == "stats" else []
        overlay = Overlay(get_highlighted_rows(app), flagged_rows, self.handle_pixels, True)
        if app.active_panel == "steps":
            overlay = overlay._replace(illustration=app.illustration)
        if app.question:
            analysis, overlay = Analysis(app.document, Points()), Overlay()
        if not app.drag_gesture:
            self.canvas.measure()  # a new headline can resize the canvas, which would force a second paint
        inputs = (analysis, app.view, overlay)
        if figure := self.canvas.paint(inputs, lambda size: build_plot(analysis, app.view, size, overlay)):
            self._position_axis_buttons(figure, is_visible=bool(app.table.row_count and not app.question))
        dom.set_visible("empty-hint", not (app.table.row_count or app.question or overlay.handles))

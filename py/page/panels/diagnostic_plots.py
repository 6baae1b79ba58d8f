"""The residual plot and the normal quantile plot of the Stats panel."""

from typing import Any

from leastline.table.block import RowPosition
from leastline.views.figure.hit_testing import get_coordinate_buffers, get_row_at_index
from leastline.views.figure.plot import Overlay
from leastline.views.figure.residual_plots import ResidualPlot, build_quantile_plot
from leastline.views.figure.view import Frame
from page.browser.app import App
from page.plot.canvas import Canvas, get_hit_radius
from page.plot.main_plot import get_highlighted_rows


class DiagnosticPlots:
    def __init__(self, app: App) -> None:
        self.app = app
        self.residual_plot: ResidualPlot | None = None
        self.quantiles: tuple[list[float], list[float]] | None = None
        self._residual_canvas, self._quantile_canvas = Canvas(app, "residuals"), Canvas(app, "quantiles")
        self._frame: Frame | None = None
        app.add_listeners(
            self._residual_canvas.element,
            {
                "pointerup": lambda event: app.select_row(self._find_row(event)),
                "pointermove": lambda event: app.set_hovered_row(self._find_row(event)),
                "pointerleave": lambda _: app.set_hovered_row(None),
            },
        )
        app.painters.append(self.paint)

    def _find_row(self, event: Any) -> RowPosition | None:
        plot, canvas = self.residual_plot, self._residual_canvas
        if not plot or not self._frame or plot.fit is not self.app.fit:
            return None
        (xs, _), _ = get_coordinate_buffers(plot.fit.points)
        nearest = canvas.find_nearest(
            (xs, plot.residuals), self._frame, canvas.get_pixel(event), get_hit_radius(event)
        )
        return get_row_at_index(plot.fit.points, nearest[0]) if nearest else None

    def paint(self) -> None:
        app, plot, quantiles = self.app, self.residual_plot, self.quantiles
        if app.active_panel != "stats" or not plot or plot.fit is not app.fit:
            return
        x_axis, overlay = app.view.x, Overlay(get_highlighted_rows(app), app.flagged_rows)
        if figure := self._residual_canvas.paint(
            (plot, x_axis, overlay), lambda size: plot.build_figure(x_axis, size, overlay)
        ):
            self._frame = figure.frame
        if quantiles:
            self._quantile_canvas.paint(
                quantiles, lambda size: build_quantile_plot(*quantiles, plot.is_standardised, size)
            )

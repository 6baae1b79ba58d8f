"""The residual plot and the normal quantile plot."""

from array import array
from functools import partial

from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.residual_analysis import ResidualAnalysis
from leastline.views.fit_method import get_residual_label

from . import styles
from .chart import Captions, build_chart
from .hit_testing import get_coordinate_buffers, get_residual_pixel
from .marks import Figure, Path, PointCloud, concatenate_arrays, get_residual_marker_radius, trace_polyline
from .plot import Overlay, build_captions, draw_highlights, draw_zero_line
from .view import Axis, View


class ResidualPlot:
    def __init__(self, fit: Fit, document: Document, diagnostics: ResidualAnalysis) -> None:
        self.fit, self.document, self.residuals_by_block = fit, document, diagnostics.weighted
        self.residuals = concatenate_arrays(diagnostics.weighted.values())
        self.is_standardised = fit.is_least_squares
        self.max_residual = min(diagnostics.max_abs_residual, 1e300) or 1.0

    def build_figure(self, x_axis: Axis, size: tuple[float, float], overlay: Overlay) -> Figure:
        """Return the residual plot on the main plot's `x_axis`, with the selection in `overlay`."""
        points = self.fit.points
        captions = build_captions(self.document, get_residual_label(self.fit))
        figure = build_chart(
            View(x_axis, Axis.from_bounds(-self.max_residual * 1.1, self.max_residual * 1.1)), size, captions
        )
        frame, radius = figure.frame, get_residual_marker_radius(points.n)
        figure.inside.extend(
            [
                PointCloud(get_coordinate_buffers(points)[0][0], self.residuals, radius),
                draw_zero_line(frame),
                *draw_highlights(
                    overlay, radius, partial(get_residual_pixel, points, self.residuals_by_block, frame)
                ),
            ]
        )
        return figure


def build_quantile_plot(
    expected: list[float], observed: list[float], is_standardised: bool, size: tuple[float, float]
) -> Figure:
    view = View(Axis.from_bounds(expected[0], expected[-1]), Axis.from_bounds(observed[0], observed[-1]))
    figure = build_chart(
        view, size, Captions("Normal quantile", "Standardised" if is_standardised else "Residual")
    )
    if is_standardised:
        diagonal = trace_polyline(figure.frame.to_pixel(z, z) for z in (view.x.low, view.x.high))
        figure.inside.append(Path(diagonal, styles.REFERENCE_LINE))
    figure.inside.append(
        PointCloud(array("d", expected), array("d", observed), get_residual_marker_radius(len(expected)))
    )
    return figure

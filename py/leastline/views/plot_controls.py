"""Which of the optional controls under the plot apply to a fit."""

from typing import NamedTuple

from leastline.document.analysis import Analysis


class PlotControls(NamedTuple):
    has_weighting: bool
    has_slope_bounds: bool
    has_replicates: bool

    @classmethod
    def from_analysis(cls, analysis: Analysis) -> PlotControls:
        document, points = analysis.document, analysis.points.unrestricted
        table, model = document.table, document.model
        axes_with_bars = [
            axis
            for axis in "xy"
            if document.has_absolute_errors(role := f"{axis}_error") and points.has_column(role)
        ]
        return cls(
            "y" in axes_with_bars and model.supports_weights and not model.error_columns,
            document.fit_settings.extremes
            or bool(axes_with_bars and analysis.fit and analysis.fit.slope_intercept),
            bool(table.selection.replicates)
            or table.x_column.is_filled_down
            or document.figure_settings.readings != "each",
        )

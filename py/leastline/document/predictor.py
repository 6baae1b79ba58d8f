"""Forward and inverse predictions, each on both the plotted and the measured scale."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats import prediction
from leastline.fitting.stats.prediction import InverseSolution, Prediction

from . import prediction_input
from .document import Document
from .inverse_transform import AxisTransform


class ForwardPrediction(NamedTuple):
    plotted: Prediction
    measured: Sequence[Prediction]  # several if the inverse of y's formula is not unique


class InversePrediction(NamedTuple):
    plotted: prediction.InversePrediction
    measured: prediction.InversePrediction


class Predictor:
    """Predicts from input values, which are measured or plotted as the `typed_as` setting says."""

    def __init__(self, fit: Fit, document: Document) -> None:
        self.fit, self.document = fit, document
        self.axes = {axis: AxisTransform(document, fit.points, axis) for axis in document.formulas}
        self._input_transforms = self.axes if document.fit_settings.typed_as == "measured" else {}
        self.untransformed_document = document.replace_settings(x_as="", y_as="")
        self.input_document = self.untransformed_document if self._input_transforms else document

    def get_input_bounds(self, axis: str) -> tuple[Fraction, Fraction]:
        """Return the range of the data along `axis`, on the input scale."""
        if axis in self._input_transforms:
            return self.axes[axis].bounds
        return self.fit.points.x_bounds if axis == "x" else self.fit.points.y_bounds

    def parse_x(self, text: str) -> Fraction:
        return prediction_input.parse_x(self.input_document, text, self.get_input_bounds("x"))

    def parse_unknowns(self) -> tuple[list[prediction_input.UnknownSample], str]:
        text = self.document.fit_settings.unknowns
        return prediction_input.parse_unknowns(self.input_document, text, self.get_input_bounds("y"))

    @property
    def has_measured_x(self) -> bool:
        """Whether inverse predictions can be converted to the measured scale."""
        return all(transform.is_univariate for transform in self.axes.values())

    def _to_plotted(self, axis: str, value: Fraction) -> Fraction:
        return self.axes[axis].apply(value) if axis in self._input_transforms else value

    def _to_measured(self, axis: str, value: Fraction) -> Fraction | None:
        if axis in self._input_transforms or axis not in self.axes:
            return value
        return next((measured.value for measured in self.axes[axis].invert(value, ())[0]), None)

    def predict_y(self, input_x: Fraction) -> ForwardPrediction:
        plotted = prediction.predict_with_intervals(self.fit, self._to_plotted("x", input_x))
        if (x := self._to_measured("x", input_x)) is None:
            return ForwardPrediction(plotted, [])
        if "y" not in self.axes or plotted.y is None:
            return ForwardPrediction(plotted, [plotted._replace(x=x)])
        ys, diagnostics = self.axes["y"].invert(plotted.y, (plotted.confidence, plotted.prediction))
        template = Prediction(
            x, extrapolated=plotted.extrapolated, diagnostics=(*plotted.diagnostics, *diagnostics)
        )
        measured = [
            template._replace(y=y, confidence=confidence_interval, prediction=prediction_interval)
            for y, (confidence_interval, prediction_interval) in ys
        ]
        return ForwardPrediction(plotted, measured or [template])

    def predict_x(self, input_ys: Sequence[Fraction]) -> InversePrediction:
        """Return the x for the replicates `input_ys`, which are averaged on the plotted scale."""
        plotted = prediction.predict_inverse(self.fit, [self._to_plotted("y", y) for y in input_ys])
        mean = sum(input_ys, Fraction(0)) / len(input_ys)
        measured = plotted._replace(y=self._to_measured("y", mean) or mean) if "y" in self.axes else plotted
        if "x" in self.axes:
            solutions, diagnostics = [], plotted.diagnostics
            for x, interval, extrapolated in plotted.solutions:
                xs, x_diagnostics = self.axes["x"].invert(x, [interval])
                solutions += [InverseSolution(value, intervals[0], extrapolated) for value, intervals in xs]
                diagnostics += x_diagnostics
            measured = measured._replace(solutions=solutions, diagnostics=diagnostics)
        return InversePrediction(plotted, measured)

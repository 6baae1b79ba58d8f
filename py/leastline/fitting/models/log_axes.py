"""The base of the models that are a least squares line in ln x, in ln y or in both."""

import math
from collections.abc import Sequence
from functools import reduce

from leastline.fitting.points import PointBlock, Points
from leastline.fitting.transforms import transform_block_to_log

from .fit_result import Fit
from .fitted_function import Parameter
from .line import LineFit


class LogAxesFit(Fit):
    """A curve through `points` that equals `line` after each of `log_axes` is replaced by its logarithm."""

    has_anova = True

    def __init__(self, points: Points, line: LineFit, log_axes: str, parameters: Sequence[Parameter]) -> None:
        super().__init__(points, line.options, parameters, line.sse, line.sst)
        self.line, self._log_axes = line, log_axes
        if "x" in log_axes:
            self.domain_start = 0.0

    def _to_line_x(self, xs: Sequence[float]) -> Sequence[float]:
        return list(map(math.log, xs)) if "x" in self._log_axes else xs

    def predict(self, xs: Sequence[float]) -> list[float]:
        return self.line.predict(self._to_line_x(xs))

    def compute_leverages(self, xs: Sequence[float]) -> list[float]:
        return self.line.compute_leverages(self._to_line_x(xs))

    def compute_residuals(self, block: PointBlock) -> list[float]:
        return self.line.compute_residuals(reduce(transform_block_to_log, self._log_axes, block))

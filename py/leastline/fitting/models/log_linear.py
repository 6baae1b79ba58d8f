"""The exponential and the power model, fitted as a least squares line through ln y."""

import math
from collections.abc import Sequence
from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.rational import HIGH_PRECISION, to_decimal
from leastline.core.tasks import Task
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.options import FitOptions
from leastline.fitting.points import PointBlock, Points
from leastline.fitting.transforms import transform_points_to_log
from leastline.formula.curve import Curve
from leastline.formula.expression import Expression

from .fitted_function import Parameter
from .line import LineFit
from .line import fit_model as fit_line
from .log_axes import LogAxesFit
from .named_curves import CurveDefinition
from .x_offset import apply_x_offset, choose_x_offset

_MAX_EXPONENT = 700.0


class LogLinearFit(LogAxesFit):
    """y = a·e^(b·(x − x0)), or y = a·xᵇ, which is the same function of ln x."""

    method = "log_linear"
    fits_y = False
    notes = (Diagnostic("statistics_of_log_y"),)

    def __init__(self, points: Points, line: LineFit, definition: CurveDefinition, curve: Curve) -> None:
        self.curve, rate = curve, line.slope_intercept[0]
        self.x0 = choose_x_offset(points, rate) if definition.rate_parameter else None
        self._x_offset = self.x0 or Fraction(0)
        if abs(log_a := line.predict_fraction(self._x_offset)) > _MAX_EXPONENT:
            raise Undefined(
                "The factor a is outside the range of floating point numbers: shift or rescale x."
            )
        values, dimensions = (Fraction(HIGH_PRECISION.exp(to_decimal(log_a))), rate), definition.dimensions
        parameters = list(map(Parameter, dimensions, values, dimensions.values(), strict=True))
        super().__init__(points, line, "xy" if definition.x_domain else "y", parameters)

    def to_y(self, value: float) -> float:
        return math.exp(value) if value < _MAX_EXPONENT else math.inf

    def from_y(self, y: Fraction) -> Fraction | None:
        return Fraction(HIGH_PRECISION.ln(to_decimal(y))) if y > 0 else None

    def compute_unscaled_covariance(self) -> list[list[Fraction]]:
        a, slope_term = self.parameters[0].value, self.line.terms[1]
        covariance = a * (self._x_offset - slope_term.alpha) * slope_term.variance
        return [
            [a * a * self.line.compute_leverage(self._x_offset), covariance],
            [covariance, slope_term.variance],
        ]

    def compute_residuals(self, block: PointBlock) -> list[float]:
        return super().compute_residuals(block) if self.sse else [0.0] * len(block)

    def build_expression(self, values: Sequence[Expression], constant_first: bool) -> Expression:
        return apply_x_offset(self.curve.substitute_parameters(values), self.x0)

    def compute_max_deviation(self, values: Sequence[Fraction]) -> Fraction:
        (a, b), (low, high) = values, self.line.points.x_bounds
        a_error = (a / self.parameters[0].value) - 1  # relative, as is b_error
        deviation = Fraction(0)
        for x in (low + (high - low) * Fraction(i, 32) for i in range(33)):
            b_error = math.expm1(min(float((b - self.parameters[1].value) * (x - self._x_offset)), 50))
            y = math.exp(min(float(self.line.predict_fraction(x)), _MAX_EXPONENT))
            deviation = max(deviation, abs(Fraction(y) * (a_error + Fraction(b_error) * (1 + a_error))))
        # The 10% margin covers x between the samples.
        return deviation * Fraction(11, 10)


def fit_model(
    points: Points, options: FitOptions, definition: CurveDefinition, curve: Curve
) -> Task[LogLinearFit]:
    if options.weighting == "sigma":
        raise Undefined("The fit by logarithms cannot use uncertainties in y: switch it off to use them.")
    if options.fix.strip() or options.bounds.strip():
        raise Undefined("The fit by logarithms cannot fix or bound a parameter: switch it off to do that.")
    log_points = (
        (yield from transform_points_to_log(points, "x", "The power model"))
        if definition.x_domain
        else points
    )
    log_points = yield from transform_points_to_log(log_points, "y", "The fit by logarithms")
    return LogLinearFit(points, (yield from fit_line(log_points, options)), definition, curve)

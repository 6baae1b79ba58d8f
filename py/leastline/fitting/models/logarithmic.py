"""y = a + b·ln x, fitted as the least squares line in ln x."""

from collections.abc import Sequence
from fractions import Fraction

from leastline.core.tasks import Task
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x
from leastline.fitting.transforms import transform_points_to_log
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import Expression, X, make_call, make_linear_combination

from .fitted_function import LiteralFactory, Parameter
from .line import fit_model as fit_line
from .log_axes import LogAxesFit


class LogarithmicFit(LogAxesFit):
    """Its parameters are those of the line in reverse order: intercept, then slope."""

    def compute_unscaled_covariance(self) -> list[list[Fraction]]:
        return [row[::-1] for row in reversed(self.line.compute_unscaled_covariance())]

    def compute_max_deviation(self, values: Sequence[Fraction]) -> Fraction:
        return self.line.compute_max_deviation(values[::-1])

    def build_expression(self, values: Sequence[Expression], constant_first: bool) -> Expression:
        return make_linear_combination([(values[0], None), (values[1], make_call("ln", X))])

    def build_stable_expression(self, make_literal: LiteralFactory) -> Expression:
        low, high = self.points.x_bounds
        if high > 2 * low:
            return super().build_stable_expression(make_literal)
        # Over a narrow range of x, a and b·ln x cancel, so use ln(x/x₁) for the minimum x₁.
        x1, (b, a) = make_literal(low), self.line.slope_intercept
        y1 = a + b * evaluate_expression(make_call("ln", x1))
        return make_linear_combination([(make_literal(y1), None), (make_literal(b), make_call("ln", X / x1))])


def fit_model(points: Points, options: FitOptions) -> Task[LogarithmicFit]:
    require_distinct_x(points)
    log_points = yield from transform_points_to_log(points, "x", "The logarithmic model")
    line = yield from fit_line(log_points, options)
    b, a = line.slope_intercept
    return LogarithmicFit(points, line, "x", [Parameter("a", a, (1, 0)), Parameter("b", b, (1, 0))])

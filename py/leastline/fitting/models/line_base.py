"""The base of every straight-line fit, whatever its method."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from leastline.core.rational import compute_sqrt
from leastline.fitting.moments import Moments
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points

from .fitted_function import Parameter
from .orthogonal import ZERO, OrthogonalFit, OrthogonalTerm


class LineVariance(NamedTuple):
    """The variances of a line's y at x = `pivot` and of its slope, in units of `Fit.error_scale`."""

    pivot: Fraction = ZERO  # the x at which y and the slope are uncorrelated
    y: Fraction = ZERO
    slope: Fraction = ZERO


class StraightLineFit(OrthogonalFit):
    """y = mx + b, where `line` is (m, b)."""

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        moments: Moments,
        line: tuple[Fraction, Fraction],
        variance: LineVariance | None = None,
        *,
        sse: Fraction | None = None,
        slope_interval: tuple[Fraction, Fraction] | None = None,
    ) -> None:
        (m, b), (pivot, y_variance, slope_variance) = line, variance or LineVariance()
        terms = [OrthogonalTerm(m * pivot + b, y_variance), OrthogonalTerm(m, slope_variance, pivot)]
        parameters = {1: Parameter("slope", m, (1, 1), slope_interval)}
        if self.has_intercept:
            parameters[0] = Parameter("intercept", b, (1, 0))
        sse = moments.compute_sse(m, b) if sse is None else sse
        super().__init__(points, options, moments, terms, [b, m], parameters, sse)
        self.slope_intercept: tuple[Fraction, Fraction] = line
        self.total_sum_of_squares = self.sst if self.has_intercept else moments.yy

    @cached_property
    def correlation(self) -> Fraction | None:
        product = self.moments.centred_xx * self.sst
        return self.moments.centred_xy / compute_sqrt(product) if product and self.has_intercept else None

"""The least squares line through the origin."""

from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x

from .line import LineFit
from .line_base import LineVariance


class OriginFit(LineFit):
    method = "origin"
    has_intercept = False


def fit_model(points: Points, options: FitOptions) -> Task[OriginFit]:
    if not points.n:  # one point, or one distinct x, is enough for this model
        require_distinct_x(points)
    moments = yield from points.compute_moments()
    sum_xx, sum_xy = moments.x[2], moments.xy[1]
    if not sum_xx:
        raise Undefined("Every x is 0, so the slope of a line through the origin is undefined.")
    return OriginFit(points, options, moments, (sum_xy / sum_xx, Fraction(0)), LineVariance(slope=1 / sum_xx))

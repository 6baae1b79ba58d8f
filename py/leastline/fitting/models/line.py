"""The least squares line. `least_squares.py` has its formulas."""

from leastline import least_squares
from leastline.core.tasks import Task
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x

from .line_base import LineVariance, StraightLineFit


class LineFit(StraightLineFit):
    is_exact = True
    has_anova = True


def fit_model(points: Points, options: FitOptions) -> Task[LineFit]:
    require_distinct_x(points)
    moments = yield from points.compute_moments()
    n, sum_x, *_ = sums = moments.five_sums
    variance = LineVariance(pivot=sum_x / n, y=1 / n, slope=1 / moments.centred_xx)
    return LineFit(points, options, moments, least_squares.fit_line(sums), variance)

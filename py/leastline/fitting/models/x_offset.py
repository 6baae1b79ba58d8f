"""The round offset x0 with which an exponential far from x = 0 is written in x − x0."""

import math
from fractions import Fraction

from leastline.core.number_format import round_for_display
from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.fitting.points import Points
from leastline.formula.expression import Expression, X, make_number
from leastline.formula.substitution import simplify_expression, substitute_symbols

# Without an offset, the factor may differ from the curve's values among the data by up to 10⁵ times.
_MAX_UNSHIFTED_EXPONENT = math.log(1e5)
_DISTANT_SPANS = 3  # the distance from 0, in ranges of x


def choose_x_offset(points: Points, rate: Fraction | float) -> Fraction | None:
    """Return the offset for an exponential with this `rate`, or None if it needs none."""
    low, high = points.x_bounds
    if low * high <= 0 or math.fabs(rate) * min(abs(low), abs(high)) <= _MAX_UNSHIFTED_EXPONENT:
        return None
    step = get_power_of_ten(get_magnitude(high - low))
    return low // step * step


def choose_distant_x_offset(points: Points) -> Fraction | None:
    """Return an offset if `points` are so far from 0 that any measurable rate may need one."""
    low, high = points.x_bounds
    return (
        choose_x_offset(points, math.inf)
        if min(abs(low), abs(high)) > _DISTANT_SPANS * (high - low)
        else None
    )


def apply_x_offset(expression: Expression, x0: Fraction | None) -> Expression:
    """Return `expression` with x − `x0` substituted for x."""
    values = {"x": X - make_number(round_for_display(x0, 17, 400))} if x0 else {}
    return simplify_expression(substitute_symbols(expression, values))

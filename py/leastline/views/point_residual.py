"""The predicted value and the residual of one point."""

import math
from fractions import Fraction

from leastline.core.number_format import format_minus_sign, round_for_display
from leastline.core.rational import get_magnitude
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import Points
from leastline.table.block import RowPosition

from .figure.hit_testing import locate_complete_point


def format_prediction_and_residual(fit: Fit, points: Points, row: RowPosition) -> tuple[str, str] | None:
    """Return both in plotted y, or None if the point is incomplete or the model is undefined there."""
    if not (location := locate_complete_point(points, row)):
        return None
    block, index = location
    x, y = block.x[index], block.y[index]
    if fit.slope_intercept:
        predicted = fit.slope_intercept[0] * x + fit.slope_intercept[1]
    elif x > fit.domain_start and math.isfinite(fitted := fit.predict_y([float(x)])[0]):
        # A smaller difference is floating-point error.
        predicted = y if math.isclose(fitted, y, rel_tol=1e-13) else Fraction(fitted)
    else:
        return None
    residual = y - predicted
    return _format_to_residual_precision(predicted, residual), _format_to_residual_precision(
        residual, residual
    )


def _format_to_residual_precision(value: Fraction, residual: Fraction) -> str:
    """Return `value` rounded to the third significant digit of `residual`, so that the two add up to y."""
    extra_digits = get_magnitude(value) - get_magnitude(residual) if value and residual else 3
    return format_minus_sign(
        round_for_display(value, min(max(3 + extra_digits, 3), 15), 0, whole_digits=9).text
    )

"""Back-calculated standards, and the limits of detection and quantification."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from leastline.core.rational import compute_sqrt
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.distributions import compute_critical_t
from leastline.fitting.models.fit_result import Fit

from .prediction import solve_for_x

# DIN 32645's k: at the quantification limit, the half width of the interval is x/k.
DIN_K = 3

# These are also the keys in the JSON output.
type LimitKey = Literal[
    "ich_detection", "ich_quantification", "din_decision", "din_detection", "din_quantification"
]


class BackCalculatedStandard(NamedTuple):
    x: Fraction
    y: Fraction
    estimated_x: Fraction | None
    percent_error: Fraction | None


def compute_back_calculated_standards(fit: Fit) -> Iterator[BackCalculatedStandard]:
    for _, x, y in fit.points:
        estimated_x = min(solve_for_x(fit, y), key=lambda root: abs(root - x), default=None)
        percent_error = 100 * (estimated_x - x) / x if estimated_x is not None and x else None
        yield BackCalculatedStandard(x, y, estimated_x, percent_error)


def get_limits_unavailable_reason(fit: Fit) -> Diagnostic | None:
    if not (fit.slope_intercept and fit.is_least_squares and fit.has_intercept):
        return Diagnostic("limits_need_least_squares_line")
    if not fit.slope_intercept[0]:
        return Diagnostic("limits_zero_slope")
    return None if fit.residual_sd else Diagnostic("limits_zero_residuals")


def _compute_din_quantification_limit(fit: Fit, alpha: Fraction, method_sd: Fraction) -> Fraction | None:
    """Return the smallest x > 0 with x² = c·(1 + leverage(x)), which is a quadratic equation."""
    c = (DIN_K * compute_critical_t(alpha, fit.df) * method_sd) ** 2
    below, at_zero, above = (fit.compute_leverage(Fraction(x)) for x in (-1, 0, 1))
    a, b, constant = 1 - c * ((above + below) / 2 - at_zero), -c * (above - below) / 2, c * (1 + at_zero)
    discriminant = b * b + 4 * a * constant
    if discriminant < 0 or b + compute_sqrt(discriminant) <= 0:
        return None
    return 2 * constant / (b + compute_sqrt(discriminant))


def compute_detection_limits(fit: Fit) -> dict[LimitKey, Fraction | None]:
    """Return the ICH limits, and for an unweighted line also those of DIN 32645."""
    if get_limits_unavailable_reason(fit):
        return {}
    assert fit.slope_intercept and fit.residual_sd
    slope = abs(fit.slope_intercept[0])
    # With weights, the residual SD is not that of a blank and is not in the unit of y.
    sigma = (fit.standard_errors[1] or Fraction(0)) if fit.points.is_weighted else fit.residual_sd
    limits: dict[LimitKey, Fraction | None] = {
        "ich_detection": Fraction(33, 10) * sigma / slope,
        "ich_quantification": 10 * sigma / slope,
    }
    if fit.points.is_weighted:
        return limits
    alpha, method_sd = Fraction(fit.options.limit_alpha), fit.residual_sd / slope
    decision_limit = (
        compute_critical_t(2 * alpha, fit.df)
        * method_sd
        * compute_sqrt(1 + fit.compute_leverage(Fraction(0)))
    )
    return {
        **limits,
        "din_decision": decision_limit,
        "din_detection": 2 * decision_limit,
        "din_quantification": _compute_din_quantification_limit(fit, alpha, method_sd),
    }

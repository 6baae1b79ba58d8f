"""Typed findings about a fit or a statistic. `views/diagnostics.py` has the message for each code."""

from fractions import Fraction
from typing import Literal, NamedTuple

type DiagnosticCode = Literal[
    # The parameters of a nonlinear fit.
    "parameters_diverge",
    "parameters_diverge_without_plateau",
    "parameters_confounded",
    "parameters_unidentifiable",
    "parameter_at_bound",
    "parameter_fixed",
    "not_stationary",
    "possible_overflow",
    # The method of a fit.
    "log_is_base_10",
    "statistics_of_log_y",
    "jackknife_stderr",
    "sen_interval",
    "sen_interval_truncated",
    # Why there is no standard error, or no prediction interval.
    "no_residual_df",
    "jackknife_undefined",
    "rank_method_without_stderr",
    "errors_in_x",
    "needs_observation_sigma",
    "needs_observation_weight",
    "weight_undefined",
    # Prediction.
    "x_outside_domain",
    "curve_undefined",
    "prediction_overflow",
    "extrapolation_overflow",
    # Inverse prediction and the x-intercept.
    "inverse_zero_slope",
    "inverse_without_solution",
    "inverse_insignificant_slope",
    "inverse_interval_unbounded",
    "x_intercept_zero_slope",
    "x_intercept_insignificant_slope",
    "x_intercept_fieller",
    # Inversion of an axis transform.
    "transform_uses_other_columns",
    "transform_without_inverse",
    "transform_inverse_not_unique",
    "transform_interval_out_of_range",
    # Derived quantities.
    "quantity_undefined",
    "quantity_gradient_undefined",
    "quantity_unidentifiable",
    "quantity_not_estimated",
    # Detection limits.
    "limits_need_least_squares_line",
    "limits_zero_slope",
    "limits_zero_residuals",
    # Model comparison.
    "fit_failed",
    "aicc_too_few_points",
    "aicc_perfect_fit",
    # Curvature of the residuals.
    "residuals_convex",
    "residuals_concave",
    "residuals_oscillate",
]


class Diagnostic(NamedTuple):
    code: DiagnosticCode
    names: tuple[str, ...] = ()  # the parameters, quantities or formulas that it concerns
    values: tuple[Fraction | float, ...] = ()
    cause: str = ""  # the message of the exception that led to it

"""The message for each diagnostic, as whole sentences."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from leastline.core.number_format import format_display_number, format_number
from leastline.fitting.diagnostics import Diagnostic, DiagnosticCode


class _Plural(NamedTuple):
    """The forms of a message for one name and for several."""

    singular: str
    plural: str


_DIVERGENCE = _Plural(
    "The data give no best {names}: the fit keeps improving as it tends to 0 or infinity, "
    "so it has no standard error and only the curve is meaningful.",
    "The data give no best {names}: the fit keeps improving as they tend to 0 or infinity, "
    "so they have no standard errors and only the curve is meaningful.",
)

# {0} and {1} are single names, and {names} lists them all. {value} and {values} are the numbers.
MESSAGES: dict[DiagnosticCode, str | _Plural] = {
    "parameters_diverge": _DIVERGENCE,
    "parameters_diverge_without_plateau": _Plural._make(
        f"{message} There may be no plateau in sight." for message in _DIVERGENCE
    ),
    "parameters_confounded": (
        "The data cannot tell {names} apart: other values fit equally well, so they have no standard errors."
    ),
    "parameters_unidentifiable": _Plural(
        "The data do not determine {names}: other values fit equally well, so it has no standard error.",
        "The data do not determine {names}: other values fit equally well, so they have no standard errors.",
    ),
    "parameter_at_bound": (
        "{0} is at its bound of {value}, so it has no standard error, and the others treat it as fixed."
    ),
    "parameter_fixed": "{0} is fixed at {value}.",
    "not_stationary": (
        "The search ended where the sum of squares is not flat, so the standard errors are approximate."
    ),
    "possible_overflow": (
        "This far from 0 an exponential can overflow and hide a better fit: try ({0}) for x."
    ),
    "log_is_base_10": "log is to base 10; ln is the natural logarithm.",
    "statistics_of_log_y": "Residuals, their SD and R² are those of ln y.",
    "jackknife_stderr": "Standard errors are from the jackknife.",
    "sen_interval": "The slope's interval is Sen's. The intercept is the median of y − slope·x.",
    "sen_interval_truncated": (
        "With so few points the interval spans every slope, and covers less than its confidence level."
    ),
    "no_residual_df": "There are no more points than parameters, so none is left to measure scatter.",
    "jackknife_undefined": "Without one of the points there is no line, so the jackknife is undefined.",
    "rank_method_without_stderr": (
        "Theil–Sen works from ranks, so it has an interval for the slope but no standard errors."
    ),
    "errors_in_x": "With errors in x as well, {0} regression gives no interval for a single reading.",
    "needs_observation_sigma": "An interval for a new reading needs that reading's own uncertainty.",
    "needs_observation_weight": "An interval for a new reading needs that reading's own weight.",
    "weight_undefined": "The weight {0} is undefined here.",
    "x_outside_domain": "This model is defined only for x > {value}.",
    "curve_undefined": "The curve has no value at this x.",
    "prediction_overflow": "The curve is too large to compute here.",
    "extrapolation_overflow": "The curve is too large to compute this far out.",
    "inverse_zero_slope": "The slope is 0, so x cannot be read back.",
    "inverse_without_solution": "No single x in or near the data's range gives this y.",
    "inverse_insignificant_slope": (
        "x cannot be read back: at this confidence level the slope cannot be told from zero (g ≥ 1)."
    ),
    "inverse_interval_unbounded": "The band never leaves this y on one side, so an interval is unbounded.",
    "x_intercept_zero_slope": "The slope is 0, so the line has no x-intercept.",
    "x_intercept_insignificant_slope": "The x-intercept has no interval: the slope cannot be told from zero.",
    "x_intercept_fieller": "The x-intercept's interval is Fieller's, since the slope is uncertain.",
    # {0} is the measured quantity, and {1} its transform.
    "transform_uses_other_columns": "{1} depends on other columns, so {0} is not worked out.",
    "transform_without_inverse": "No {0} gives {1} = {values}.",
    "transform_inverse_not_unique": "The inverse is not unique: {0} = {values} give the same {1}.",
    "transform_interval_out_of_range": "An interval reaches values of {1} that no nearby {0} gives.",
    "quantity_undefined": "{0} has no value. {cause}",
    "quantity_gradient_undefined": "{0} has no standard error, as its derivative has no value. {cause}",
    "quantity_unidentifiable": "The data do not determine {0}.",
    "quantity_not_estimated": "{0} has no standard error: it depends on a value that was not estimated.",
    "limits_need_least_squares_line": "Detection limits are defined for the least squares straight line.",
    "limits_zero_slope": "The slope is 0, so nothing can be detected.",
    "limits_zero_residuals": "The points have no scatter about the line to estimate limits from.",
    "fit_failed": "{cause}",
    "aicc_too_few_points": "AICc needs at least {value} points.",
    "aicc_perfect_fit": "A perfect fit has no AICc.",
    "residuals_convex": (
        "The residuals curve like a U rather than scatter evenly, "
        "so another model may suit these points better."
    ),
    "residuals_concave": (
        "The residuals curve like an arch rather than scatter evenly, "
        "so another model may suit these points better."
    ),
    "residuals_oscillate": (
        "The residuals follow a wave rather than scatter evenly, "
        "so another model may suit these points better."
    ),
}


def format_list(items: Sequence[str]) -> str:
    """Return `items` in the form "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def format_diagnostic(diagnostic: Diagnostic | None) -> str:
    """Return the message for `diagnostic`, or "" for None."""
    if diagnostic is None:
        return ""
    code, names, values, cause = diagnostic
    template = MESSAGES[code]
    if isinstance(template, _Plural):
        template = template.plural if len(names) > 1 else template.singular
    return template.format(
        *names,
        names=format_list(names),
        value=format_number(values[0], 6) if values else "",
        values=format_list([format_display_number(value) for value in values]),
        cause=cause,
    )


def format_diagnostics(diagnostics: Iterable[Diagnostic]) -> str:
    """Return the distinct messages for `diagnostics` as one paragraph."""
    return " ".join(dict.fromkeys(map(format_diagnostic, diagnostics)))

"""Goodness-of-fit measures. `views/goodness_of_fit.py` has their labels."""

from decimal import Decimal
from fractions import Fraction
from typing import Literal

from leastline.fitting.distributions import NORMAL_DF, compute_f_p_value
from leastline.fitting.models.fit_result import Fit

# These are also the keys in the JSON output.
type MeasureKey = Literal[
    "r",
    "r_squared",
    "r_squared_centred",
    "adjusted_r_squared",
    "residual_sd",
    "chi_squared",
    "reduced_chi_squared",
    "chi_squared_p",
]
type Measures = dict[MeasureKey, Fraction | Decimal | None]  # None where a measure is undefined


def compute_r_squared(fit: Fit) -> Fraction | None:
    """Return R² of a least squares fit. It is uncentred for a model without an intercept."""
    total = fit.total_sum_of_squares
    return 1 - fit.sse / total if total and fit.is_least_squares else None


def compute_adjusted_r_squared(fit: Fit) -> Fraction | None:
    r_squared = compute_r_squared(fit)
    if r_squared is None or fit.df < 1:
        return None
    return 1 - (1 - r_squared) * (fit.n - fit.has_intercept) / fit.df


def compute_chi_squared_p_value(fit: Fit) -> Decimal | None:
    """Return the upper tail probability of `fit.sse` as a χ² with `fit.df` degrees of freedom."""
    return compute_f_p_value(fit.sse / fit.df, fit.df, NORMAL_DF) if fit.df > 0 else None


def compute_headline_measures(fit: Fit) -> Measures:
    """Return the measures, at most two, that are shown beside the equation."""
    if not fit.has_intercept:
        return {
            "r_squared": compute_r_squared(fit),
            "r_squared_centred": 1 - fit.sse / fit.sst if fit.sst else None,
        }
    measures: Measures = {"r": fit.correlation} if fit.slope_intercept else {}
    if fit.is_least_squares:
        measures["r_squared"] = compute_r_squared(fit)
    return measures


def compute_measures(fit: Fit) -> Measures:
    """Return every measure that applies to `fit`."""
    measures = compute_headline_measures(fit)
    if fit.is_least_squares:
        measures["adjusted_r_squared"] = compute_adjusted_r_squared(fit)
    if not fit.has_uncertainties:
        return {**measures, "residual_sd": fit.residual_sd}
    return {
        **measures,
        "chi_squared": fit.sse,
        "reduced_chi_squared": fit.sse / fit.df if fit.df > 0 else None,
        "chi_squared_p": compute_chi_squared_p_value(fit),
    }

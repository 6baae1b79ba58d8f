"""The labels and explanations of the goodness-of-fit measures."""

from typing import Literal, NamedTuple

from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import MeasureKey

CONSTANT_Y_MESSAGE = "Every y is the same, so r and R² are undefined: there is no variation to explain."


class MeasureLabel(NamedTuple):
    name: str
    meaning: str
    scale: Literal["correlation", "magnitude", "probability"] = "magnitude"  # selects the number format
    short_name: str = ""  # replaces `name` beside the equation


MEASURE_LABELS: dict[MeasureKey, MeasureLabel] = {
    "r": MeasureLabel(
        "r", "How closely the points follow a straight line, from −1 (falling) to 1 (rising).", "correlation"
    ),
    "r_squared": MeasureLabel(
        "R²", "The share of the variation in y about its mean that the fit accounts for.", "correlation"
    ),
    "r_squared_centred": MeasureLabel(
        "R² (centred)",
        "The share of the variation about the mean of y; it can be negative without an intercept.",
        "correlation",
        "centred",
    ),
    "adjusted_r_squared": MeasureLabel(
        "Adjusted R²", "R² less what the fit's parameters would be expected to gain by chance.", "correlation"
    ),
    "residual_sd": MeasureLabel(
        "Residual SD", "The typical distance of a point from the fit, for a point of weight 1."
    ),
    "chi_squared": MeasureLabel(
        "χ²", "The sum of squared residuals, each measured in its own stated uncertainty."
    ),
    "reduced_chi_squared": MeasureLabel(
        "Reduced χ² (MSWD)",
        "χ² per degree of freedom: near 1 if the stated uncertainties explain the scatter.",
    ),
    "chi_squared_p": MeasureLabel(
        "p of χ²",
        "The chance of a χ² this large if the model and the stated uncertainties are right.",
        "probability",
    ),
}
_UNCENTRED_R_SQUARED = MeasureLabel(
    "R² (uncentred)",
    "The share of Σy² that the line accounts for, as Excel's LINEST and R report it.",
    "correlation",
    "R² uncentred",
)


def get_measure_label(fit: Fit, key: MeasureKey) -> MeasureLabel:
    if key == "r_squared" and not fit.has_intercept:
        return _UNCENTRED_R_SQUARED
    if key == "r_squared" and not fit.fits_y:
        return MEASURE_LABELS[key]._replace(short_name="R² of ln y")
    return MEASURE_LABELS[key]


def explain_undefined_measures(fit: Fit) -> list[str]:
    reasons = {
        "R² belongs to least squares in y, so this model has none.": not fit.is_least_squares,
        CONSTANT_Y_MESSAGE: not fit.sst,
        "With no more points than parameters, the scatter is undefined.": fit.df < 1,
    }
    return [message for message, applies in reasons.items() if applies]

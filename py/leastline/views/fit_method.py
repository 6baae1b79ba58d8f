"""The description of a fit's method, weights and residuals."""

from leastline.core.number_format import format_number
from leastline.fitting.models.fit_result import Fit, FitMethod
from leastline.fitting.options import WEIGHTINGS

from .diagnostics import format_diagnostic

_METHOD_NAMES: dict[FitMethod, str] = {
    "linear": "Least squares",
    "origin": "Least squares through the origin",
    "nonlinear": "Least squares in y",
    "log_linear": "Least squares in ln y, as in Excel's trendline and TI calculators",
    "deming": "Deming regression, with var(x errors) / var(y errors) = {ratio}",
    "orthogonal": "Orthogonal (Deming) regression, with var(x errors) / var(y errors) = {ratio}",
    "york": "York regression, with uncertainties in x and y",
    "theil_sen": "Theil–Sen: the median slope between pairs of points",
}
_WEIGHTED_METHODS = {
    "none": "{method}.",
    "column": "{method}, weighted by a column.",
    "sigma": "{method}, weighted by 1/σ².",
}


def format_method_name(fit: Fit) -> str:
    return _METHOD_NAMES[fit.method].format(ratio=format_number(fit.options.variance_ratio))


def format_fit_notes(fit: Fit) -> list[str]:
    """Return the messages for the warnings and the notes of `fit`."""
    return list(map(format_diagnostic, (*fit.warnings, *fit.notes)))


def describe_method(fit: Fit) -> list[str]:
    """Return sentences on the method, the weights and the source of the standard errors."""
    weighting = fit.options.weighting if fit.is_least_squares else "none"
    template = _WEIGHTED_METHODS.get(weighting, "{method}, weighted by {weight}.")
    sentences = [template.format(method=format_method_name(fit), weight=WEIGHTINGS[weighting])]
    sentences += format_fit_notes(fit)
    if fit.trusts_uncertainties:
        sentences.append("The standard errors come from the stated uncertainties, not from the scatter.")
    elif fit.points.is_weighted:
        sentences.append("The standard errors come from the scatter; only the ratios of the weights matter.")
    return sentences


def get_residual_label(fit: Fit) -> str:
    if fit.points.is_weighted and fit.is_least_squares:
        return "Weighted residual" if fit.fits_y else "Weighted residual of ln y"
    return "Residual" if fit.fits_y else "Residual of ln y"

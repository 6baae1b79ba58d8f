"""The warnings about a fit. The page, the command and the Python API all take them from here."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from leastline.core.errors import Undefined
from leastline.core.number_format import format_display_number
from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import compute_chi_squared_p_value

from .diagnostics import format_diagnostic
from .equation import Equation, build_equation
from .slope_bounds import describe_slope_bounds_warning

if TYPE_CHECKING:  # not imported at start-up
    from leastline.fitting.stats.residual_analysis import ResidualAnalysis

_CHI_SQUARED_ALPHA = 0.001  # in each tail


class FitWarning(NamedTuple):
    title: str  # a few words, shown beside the plot
    message: str


def _list_residual_warnings(document: Document, residuals: ResidualAnalysis) -> list[FitWarning]:
    warnings = []
    if residuals.flags:
        title = (
            f"{residuals.flag_count:,} points need a look"
            if residuals.flag_count > 1
            else f"The point {document.table.format_coordinates(residuals.flags[0].row)} needs a look"
        )
        warnings.append(FitWarning(title, f"{title}: see the residuals."))
    if residuals.curvature:
        warnings.append(FitWarning("The residuals are curved", format_diagnostic(residuals.curvature)))
    return warnings


def _list_chi_squared_warnings(fit: Fit) -> list[FitWarning]:
    """Return a warning if χ² contradicts the stated uncertainties from which the standard errors come."""
    p = compute_chi_squared_p_value(fit) if fit.trusts_uncertainties and fit.sse else None
    if p is None or _CHI_SQUARED_ALPHA < p < 1 - _CHI_SQUARED_ALPHA:
        return []
    title = (
        "The points scatter more than their uncertainties allow"
        if p <= _CHI_SQUARED_ALPHA
        else "The points scatter less than their uncertainties allow"
    )
    reduced_chi_squared = format_display_number(fit.sse / fit.df, 2)
    advice = "Check them, or take the standard errors from the scatter."
    return [FitWarning(title, f"{title} (reduced χ² is {reduced_chi_squared}). {advice}")]


def list_fit_warnings(fit: Fit, document: Document, residuals: ResidualAnalysis | None) -> list[FitWarning]:
    """Return the warnings about the parameters, the `residuals` and χ², the most serious first."""
    return [
        *(FitWarning("The parameters need a look", format_diagnostic(warning)) for warning in fit.warnings),
        *(_list_residual_warnings(document, residuals) if residuals else ()),
        *_list_chi_squared_warnings(fit),
    ]


def format_short_warning(fit: Fit, residuals: ResidualAnalysis, document: Document) -> str:
    """Return the title of the most serious warning, or "" if there is none."""
    return next((warning.title for warning in list_fit_warnings(fit, document, residuals)), "")


def list_setting_warnings(document: Document, equation: Equation | None) -> list[str]:
    """Return the warnings about settings that make the result differ from what the user may expect."""
    messages = []
    if equation and equation.is_imprecise:
        messages.append("With so few digits the equation strays from the fit, so do not calculate with it.")
    if document.is_weighting_inactive and not document.model.error_columns:
        messages.append("The uncertainties belong to x, so they do not weight this fit.")
    return messages


def collect_caveats(series: Analysis, fit: Fit) -> Task[list[str]]:
    """Return the message of every warning that the page shows for `series`."""
    from leastline.fitting.stats.residual_analysis import analyse_residuals

    residuals, document = None, series.document
    with suppress(OverflowError, Undefined):  # residuals beyond the range of floats cannot be tested
        residuals = yield from analyse_residuals(fit)
    messages = [
        *(warning.message for warning in list_fit_warnings(fit, document, residuals)),
        *list_setting_warnings(document, build_equation(fit, document)),
        describe_slope_bounds_warning(series),
    ]
    return list(filter(None, messages))

"""A summary of the fit in a few sentences that use the column names."""

from leastline.core.number_format import format_display_number
from leastline.core.rational import get_magnitude, to_decimal
from leastline.core.uncertainty_format import format_to_error_precision
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import compute_r_squared
from leastline.fitting.stats.inference import compute_coverage_factor
from leastline.fitting.stats.residual_analysis import ResidualAnalysis
from leastline.views.fit_description import describe_unit_step
from leastline.views.fit_warnings import list_fit_warnings

# By whether the fit is weighted, has an intercept, and is in y rather than ln y.
_R_SQUARED_SENTENCES = {
    (False, True, True): "R² says that the fit accounts for {share} of the variation in {y}.",
    (True, True, True): "R² says that the fit accounts for {share} of the weighted variation in {y}.",
    (False, False, True): "R² says that the fit accounts for {share} of the variation in {y} about zero.",
    (True, False, True): (
        "R² says that the fit accounts for {share} of the weighted variation in {y} about zero."
    ),
    (False, True, False): (
        "R² says that the fit accounts for {share} of the variation in the logarithm of {y}."
    ),
    (True, True, False): (
        "R² says that the fit accounts for {share} of the weighted variation in the logarithm of {y}."
    ),
}


def _append_unit(text: str, unit: str) -> str:
    return f"{text} {unit}".rstrip()


def _get_y_name(document: Document) -> str:
    """Return the name of y. With a series in each column, the axis label would name all of them."""
    table = document.table
    use_column_name = table.has_series_in_columns and not (
        document.fit_settings.y_as or table.selection.replicates
    )
    return table.y_column.quantity.name if use_column_name else document.y_quantity.name


def describe_trend(fit: Fit, document: Document) -> str:
    (x, x_unit), (y, y_unit) = document.x_quantity, (_get_y_name(document), document.y_quantity.unit)
    if not fit.slope_intercept:
        first, last = [
            _append_unit(format_display_number(value, 3), y_unit)
            for value in fit.predict_y(list(map(float, fit.points.x_bounds)))
        ]
        return f"The curve predicts that {y} is {first} at the lowest {x}, and {last} at the highest."
    slope, error = fit.slope_intercept[0], fit.standard_errors[0]
    if not slope:
        return f"The line predicts the same {y} whatever {x} is."
    change = format_to_error_precision(abs(slope), error) if error else format_display_number(abs(slope))
    step = describe_unit_step(document, f"{_append_unit('1', x_unit)} in {x}")
    qualifier = (
        ", though that is too uncertain to tell from no change"
        if error and abs(slope) <= compute_coverage_factor(fit) * error
        else ""
    )
    verb = "rises" if slope > 0 else "falls"
    return f"The line predicts that {y} {verb} by {_append_unit(change, y_unit)} for each {step}{qualifier}."


def describe_r_squared(fit: Fit, document: Document) -> str:
    """Return a sentence that interprets R², or "" if the fit has none."""
    r_squared, y = compute_r_squared(fit), _get_y_name(document)
    if r_squared is None:
        return ""
    if r_squared < 0:
        return f"R² is below 0: the mean of {y} is closer to the points than this fit is."
    decimals = 0 if r_squared == 1 else max(0, min(12, -2 - get_magnitude(1 - r_squared)))
    percentage = f"{to_decimal(100 * r_squared):.{decimals}f}%"
    sentence = _R_SQUARED_SENTENCES[fit.points.is_weighted, fit.has_intercept, fit.fits_y]
    return sentence.format(share=percentage, y=y)


def _describe_clean_residuals(fit: Fit, document: Document, residuals: ResidualAnalysis) -> str:
    """Return a sentence on tested residuals that raise no warning, and "" for any others."""
    if not fit.is_least_squares or residuals.flags or residuals.curvature:
        return ""
    if fit.df < 2:
        return "There are too few points to judge the residuals."
    return f"The residuals show no curve along {document.x_quantity.name}, and no point stands out."


def summarize_fit(fit: Fit, document: Document, residuals: ResidualAnalysis | None) -> list[str]:
    sentences = [
        describe_trend(fit, document),
        describe_r_squared(fit, document),
        _describe_clean_residuals(fit, document, residuals) if residuals else "",
        *(warning.message for warning in list_fit_warnings(fit, document, residuals)),
    ]
    return list(filter(None, sentences))

"""Descriptions of how a fit differs from an unweighted least squares fit of every row."""

from leastline.core.errors import format_count
from leastline.core.number_format import format_minus_sign
from leastline.core.time_format import SINGULAR
from leastline.document.analysis import Analysis
from leastline.document.axis_limits import RANGE_SETTINGS, format_axis_limit
from leastline.document.document import Document
from leastline.document.error_units import get_error_scales
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.options import ERROR_KINDS, WEIGHTINGS


def _describe_errors(document: Document, axis: str) -> str:
    """Return the name of the uncertainties on `axis`, or "" if it has none."""
    role, scale = f"{axis}_error", get_error_scales(document).get(axis)
    if uniform := document.get_uniform_error(role):
        return f"{document.get_measured_quantity(axis).name} (±{uniform})"
    if role not in document.role_columns:
        return ""
    name = document.table.columns[document.role_columns[role]].name
    return f"{name}, {scale.description}" if scale and scale.description else name


def _describe_weighting(document: Document) -> str:
    weighting = document.fit_options.weighting
    names = [
        name
        for axis in ("xy" if document.model.error_columns else "y")
        if (name := _describe_errors(document, axis))
    ]
    if weighting == "none" or (weighting in ERROR_KINDS and not names):
        return ""
    if document.model.error_columns:
        return f"with the errors in {' and '.join(names)}"
    if weighting in ERROR_KINDS:
        return (
            f"weighted by the uncertainties in {names[0]}"
            if weighting == "sigma"
            else f"weighted by {names[0]}"
        )
    return f"weighted by {WEIGHTINGS[weighting]}"


def _describe_fixed_parameters(document: Document) -> str:
    assignments = [
        " ".join(line.replace("=", " = ").split())
        for line in document.fit_settings.fix.splitlines()
        if line.strip()
    ]
    return f"with {', '.join(assignments)} fixed" if assignments and document.model.is_nonlinear else ""


def _describe_range(document: Document) -> str:
    if not document.fit_range:
        return ""
    start, stop = (format_minus_sign(format_axis_limit(document, name)) for name in RANGE_SETTINGS)
    name, unit = document.x_quantity
    range_text = (
        f"from {start} to {stop}" if start and stop else f"from {start}" if start else f"up to {stop}"
    )
    return f"only {name} {range_text} {'' if document.plots_dates else unit}".rstrip()


def _describe_method(fit: Fit | None, document: Document) -> str:
    """Return the name of the method, or "" for least squares in y."""
    if fit and not fit.is_least_squares:
        return document.model.title
    return "fitted by logarithms" if fit and not fit.fits_y else ""


def describe_conditions(analysis: Analysis) -> str:
    """Return the method, weighting, range, constraints, filter and exclusions that are not the default."""
    document, selection = analysis.document, analysis.document.table.selection
    excluded_count = sum(
        len(block) for series in analysis.series_analyses for block in series.points.excluded.values()
    )
    noun = "reading" if selection.replicates else "point" if document.table.has_series_in_columns else "row"
    clauses = [
        _describe_method(analysis.fit, document),
        _describe_weighting(document),
        _describe_range(document),
        _describe_fixed_parameters(document),
    ]
    if row_filter := document.table.row_filter:
        clauses.append(
            f"only rows where {document.table.columns[row_filter.column].name} is {row_filter.value}"
        )
    clauses.append(f"{format_count(excluded_count, noun)} excluded" if excluded_count else "")
    return "; ".join(filter(None, clauses))


def describe_fit(analysis: Analysis) -> str:
    """Return the variables, the point count and the conditions of the fit."""
    document, point_count = analysis.document, sum(series.points.n for series in analysis.series_analyses)
    subject = f"{document.y_label} against {document.x_label}, {format_count(point_count, 'point')}"
    if len(analysis.named_series) > 1:
        subject += f" in {len(analysis.named_series)} series"
    elif document.series_name:
        subject += f" of {document.series_name}"
    return "; ".join(filter(None, [subject, describe_conditions(analysis)]))


def describe_unit_step(document: Document, amount: str) -> str:
    """Return the noun phrase for a step of 1 in x: the time unit, or else an increase of `amount`."""
    is_time = document.time_unit and not document.fit_settings.x_as
    return SINGULAR[document.time_unit] if is_time else f"increase of {amount}"

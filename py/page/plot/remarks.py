"""Remarks under the plot on what the figure or the equation cannot show."""

from collections.abc import Iterator

from leastline.document.axis_limits import AXIS_LIMIT_SETTINGS
from leastline.views.diagnostics import format_diagnostic
from leastline.views.equation import has_exact_fractions
from leastline.views.figure.plot import describe_missing_prediction_band
from leastline.views.figure.view import MAX_DETAILED_POINTS
from leastline.views.fit_warnings import list_setting_warnings
from leastline.views.goodness_of_fit import CONSTANT_Y_MESSAGE
from page.browser import dom
from page.browser.app import App


def _iter_remarks(app: App) -> Iterator[str]:
    fit, points, document, figure_settings = (
        app.fit,
        app.analysis.points,
        app.document,
        app.document.figure_settings,
    )
    yield from (
        figure_settings.credit,
        CONSTANT_Y_MESSAGE if fit and fit.has_intercept and not fit.sst else "",
    )
    yield from list_setting_warnings(document, app.equation if fit else None)
    if fit and figure_settings.digits == "fraction" and not has_exact_fractions(fit):
        yield "This fit has no exact fractions short enough to print, so 15 digits are shown."
    if (
        fit
        and fit.error_scale is None
        and (figure_settings.confidence_band or figure_settings.prediction_band)
    ):
        yield f"No band can be drawn. {format_diagnostic(fit.no_error_scale_reason)}"
    elif fit and figure_settings.prediction_band:
        yield describe_missing_prediction_band(fit)
    has_error_bars = any(
        document.has_absolute_errors(role) and document.has_errors(role) for role in ("x_error", "y_error")
    )
    if app.analysis.plotted_point_count > MAX_DETAILED_POINTS and (
        has_error_bars or document.lesson_settings.residuals_of != "none"
    ):
        yield f"Error bars and residuals are drawn for up to {MAX_DETAILED_POINTS:,} points."
    bounds_by_axis = {"x": points.x_bounds, "y": points.y_bounds} if points.n else {}
    for axis, (minimum, maximum) in bounds_by_axis.items():
        lower_limit, upper_limit = map(document.get_axis_limit, AXIS_LIMIT_SETTINGS[axis])
        if (lower_limit is not None and minimum < lower_limit) or (
            upper_limit is not None and maximum > upper_limit
        ):
            yield f"Some fitted points lie beyond the {axis} axis's limits, which are set under Options."
    for axis, (minimum, _) in bounds_by_axis.items():
        if document.get_setting(f"log_{axis}") and minimum <= 0:
            yield f"Points with {axis} ≤ 0 are in the fit, but a logarithmic axis cannot show them."


def render_remarks(app: App) -> None:
    if not app.drag_gesture:
        dom.set_text("remarks", " ".join(filter(None, _iter_remarks(app))))

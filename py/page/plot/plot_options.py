"""The controls under the plot for the fit range, error bars and replicates, and the Show menu."""

from leastline.document.user_line import get_user_line
from leastline.views.plot_controls import PlotControls
from leastline.views.slope_bounds import describe_slope_bounds_warning
from page.browser import dom
from page.browser.app import App


def toggle_show_menu(app: App) -> None:
    dom.get_element("residuals-of").querySelector("[value=guess]").disabled = not get_user_line(app.document)
    app.menus.toggle("show", lambda: app.menus.open("show"))


def render_plot_options(app: App) -> None:
    if app.queue.changes or app.drag_gesture or app.queue.fit_task:
        return
    document, analysis = app.document, app.analysis
    can_weight, has_slope_bounds, has_replicates = PlotControls.from_analysis(app.visible_analysis)
    has_controls = document.fit_range or can_weight or has_slope_bounds or has_replicates
    dom.set_visible("plot-options", has_controls and not app.question)
    dom.set_visible("readings-field", has_replicates)
    dom.set_properties(
        "range", hidden=not document.fit_range, className="dates" if document.plots_dates else ""
    )
    dom.set_visible("weigh-field", can_weight)
    if can_weight:
        dom.get_element("weigh").checked = document.fit_settings.weighting == "sigma"
    dom.set_visible("extremes-field", has_slope_bounds)
    unavailable_reason = describe_slope_bounds_warning(analysis) if app.fit else ""
    dom.set_visible("extremes-note", unavailable_reason)
    dom.set_text("extremes-reason", unavailable_reason)
    dom.set_properties(
        "end-bars",
        textContent="Hide them" if document.fit_settings.end_bars else "Use the first and last bars",
        hidden=not (analysis.slope_bounds and analysis.slope_bounds.endpoint_lines),
    )

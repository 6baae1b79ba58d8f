"""The printed report: figure, equation, results, excluded points and derivation."""

from collections.abc import Iterable
from contextlib import suppress

import js

from leastline.core.errors import Undefined
from leastline.core.tasks import Task, run_to_completion
from leastline.document.analysis import Analysis
from leastline.fitting.models.fit_result import Fit
from leastline.views.derivation.builder import build_derivation
from leastline.views.derivation.renderer import render_derivation_html
from leastline.views.figure import svg
from leastline.views.figure.plot import Overlay
from leastline.views.figure.residual_plots import ResidualPlot
from leastline.views.figure.view import View
from leastline.views.report.full_report import build_report
from leastline.views.report.results import build_excluded_points_table
from leastline.views.report.series_comparison import build_series_comparison_tables
from leastline.views.result_format import prefix_series_name
from leastline.views.series_comparison import describe_series_comparison
from page.browser import dom
from page.browser.app import App
from page.browser.result_tables import render_table
from page.markup import escape_html, render_paragraph

from .export_action import as_export_action

_RESIDUAL_PLOT_SIZE = (760, 220)


def _render_paragraphs(texts: Iterable[str], class_name: str = "") -> str:
    return "".join(render_paragraph(text, class_name) for text in texts if text)


def _render_fit(
    analysis: Analysis, fit: Fit, view: View, has_calibration: bool, has_comparison: bool
) -> Task[tuple[str, str]]:
    """Return one series' summary, which goes above the figure, and its details, which go below."""
    report = yield from build_report(analysis, has_calibration, has_comparison)
    residual_figure = ResidualPlot(fit, analysis.document, report.diagnostics).build_figure(
        view.x, _RESIDUAL_PLOT_SIZE, Overlay()
    )
    summary = (
        _render_paragraphs([report.equation], "equation")
        + _render_paragraphs(report.result_lines, "quote")
        + _render_paragraphs([report.description], "note")
    )
    details = [
        ""
        if analysis.document.figure_settings.residual_plot
        else (yield from svg.render_svg(residual_figure)),
        _render_paragraphs([" ".join(report.summary)]),
        *map(render_table, report.tables),
    ]
    with suppress(Undefined):
        details.append(f"<h2>Steps</h2>{render_derivation_html((yield from build_derivation(analysis)))}")
    return summary, "".join(details)


def _render_report(app: App, has_calibration: bool, has_comparison: bool) -> Task[str]:
    analysis, view, figure_settings = app.analysis, app.view, app.document.figure_settings
    if app.visible_analysis.fitted_series:
        summary = _render_paragraphs(
            prefix_series_name(series, series.error_message)
            for series in analysis.named_series
            if not series.fit
        )
        details = _render_paragraphs([describe_series_comparison(analysis)]) + "".join(
            map(render_table, build_series_comparison_tables(analysis))
        )
        for series, fit in analysis.fitted_series:
            heading = f"<h1>{escape_html(series.document.series_name)}</h1>" if analysis.named_series else ""
            fit_summary, fit_details = yield from _render_fit(
                series, fit, view, has_calibration, has_comparison
            )
            summary, details = summary + fit_summary, details + heading + fit_details
    else:
        excluded_points = build_excluded_points_table(analysis.points, analysis.document)
        summary = _render_paragraphs([app.fit_unavailable_reason], "equation")
        details = render_table(excluded_points) if excluded_points.rows else ""
    figure = yield from svg.export_svg(app.visible_analysis, view, with_header=False)
    title = f"<h1>{escape_html(figure_settings.title or 'Least squares fit')}</h1>"
    return title + summary + figure + _render_paragraphs([figure_settings.credit], "note") + details


class PrintReport:
    def __init__(self, app: App) -> None:
        self.app = app
        self._rendered_key: object = None

    def render(self) -> Task[None]:
        app = self.app
        has_calibration = bool(
            app.document.fit_settings.unknowns or dom.get_element("calibration-details").open
        )
        has_comparison = bool(dom.get_element("compare-details").open)
        if self._rendered_key != (key := (app.analysis, app.view, app.fit, has_calibration, has_comparison)):
            dom.set_html("report", (yield from _render_report(app, has_calibration, has_comparison)))
            self._rendered_key = key


def on_beforeprint(app: App) -> None:
    """Render the report synchronously, since the browser's Print command does not wait."""
    app.flush_tasks()
    run_to_completion(app.get_component(PrintReport).render())


@as_export_action
async def print_report(app: App) -> None:
    await app.jobs.run(app.get_component(PrintReport).render())
    with suppress(*dom.BROWSER_ERRORS):
        await js.document.fonts.load('1em "STIX Two Math"')
    js.print()

"""The Stats panel: results, residual diagnostics and the comparison of models."""

import asyncio

from leastline.core.errors import LeastlineError
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.derived_quantities import (
    compute_builtin_quantities,
    derive_quantity,
    split_formulas,
)
from leastline.fitting.stats.inference import compute_lack_of_fit
from leastline.fitting.stats.model_comparison import compare_models
from leastline.fitting.stats.residual_analysis import ResidualAnalysis, compute_normal_quantiles
from leastline.formula.parser import FormulaError
from leastline.views.figure.residual_plots import ResidualPlot
from leastline.views.report.results import (
    build_anova_table,
    build_derived_table,
    build_flagged_points_table,
    build_goodness_of_fit_table,
    build_model_comparison_table,
    build_parameter_table,
    build_slope_bounds_table,
    build_x_intercept_table,
)
from leastline.views.report.series_comparison import build_series_comparison_tables
from leastline.views.report.summary import summarize_fit
from page.browser import dom
from page.browser.app import App
from page.browser.result_tables import render_table, update_scroll_focus
from page.markup import render_error, render_paragraph
from page.plot.residual_warning import ResidualWarning
from page.state.row_actions import format_row_key

from .diagnostic_plots import DiagnosticPlots

_MAX_LIVE_POINTS = 200  # with more, the panel is debounced during a drag
_DEBOUNCE_DELAY = 0.15  # seconds


def _render_summary(fit: Fit, document: Document, diagnostics: ResidualAnalysis | None) -> None:
    dom.set_html("fit-summary", "".join(map(render_paragraph, summarize_fit(fit, document, diagnostics))))


def _render_derived_quantities(fit: Fit, document: Document) -> str:
    """Return the errors of the invalid formulas, and a table of the other derived quantities."""
    quantities, errors = compute_builtin_quantities(fit), []
    try:
        for formula in split_formulas(document.fit_settings.derive):
            try:
                quantities.append(derive_quantity(fit, formula))
            except FormulaError as error:
                errors.append(render_error(error))
    except LeastlineError as error:
        errors.append(render_error(error))
    return "".join(errors) + (
        render_table(build_derived_table(quantities, document), show_title=False) if quantities else ""
    )


def _render_results(analysis: Analysis, fit: Fit) -> None:
    document = analysis.document
    tables = [
        build_parameter_table(fit, document),
        build_x_intercept_table(fit, document),
        build_slope_bounds_table(analysis),
        build_goodness_of_fit_table(fit),
    ]
    _render_summary(fit, document, None)
    dom.set_html("results", "".join(render_table(table) for table in tables if table.rows or table.notes))
    dom.set_html("derived", _render_derived_quantities(fit, document))
    names = [parameter.name for parameter in fit.parameters]
    example = f"4π²/{names[0]}" if fit.slope_intercept else f"ln(2)/{names[min(1, len(names) - 1)]}"
    dom.set_properties("derive", placeholder=f"A formula, such as {example}")


def _render_series_comparison(analysis: Analysis) -> None:
    dom.set_visible("series-comparison", len(analysis.named_series) > 1)
    tables = enumerate(build_series_comparison_tables(analysis))
    dom.set_html(
        "differences", "".join(render_table(table, show_title=index == 0) for index, table in tables)
    )
    dom.set_text("stats-series-name", analysis.document.series_name)


def _render_flagged_points(fit: Fit, document: Document, diagnostics: ResidualAnalysis) -> None:
    table = build_flagged_points_table(fit, document, diagnostics)
    buttons = [
        f'<button data-action="exclude-flagged" value="{format_row_key(flag.row)}">Exclude</button>'
        for flag in diagnostics.flags[: len(table.rows)]
    ]
    dom.set_html("flags", render_table(table, show_title=bool(buttons), row_buttons=buttons))


def _clear_sections(*element_ids: str) -> None:
    for element_id in element_ids:
        dom.set_html(element_id, "")


class StatsPanel:
    def __init__(self, app: App) -> None:
        self.app, self._plots = app, DiagnosticPlots(app)
        self._fit: Fit | None = None
        self._diagnostics: ResidualAnalysis | None = None
        self._has_anova = self._has_comparison = False  # rendered for `_fit`

    def _set_fit(self, fit: Fit | None) -> None:
        """Discard what was computed for the previous fit."""
        self._fit, self._diagnostics, self._plots.quantiles = fit, None, None
        self._has_anova = self._has_comparison = False
        _clear_sections("flags", "anova", "comparison")

    async def _render_diagnostics(self, fit: Fit) -> None:
        app, plots = self.app, self._plots
        if self._diagnostics is None:
            dom.set_visible("diagnostics", fit.n <= _MAX_LIVE_POINTS)
            self._diagnostics = await app.jobs.run(app.get_component(ResidualWarning).get_diagnostics(fit))
            plots.residual_plot = ResidualPlot(fit, app.document, self._diagnostics)
            _render_summary(fit, app.document, self._diagnostics)
            _render_flagged_points(fit, app.document, self._diagnostics)
        app.flagged_rows = [flag.row for flag in self._diagnostics.flags]
        dom.set_visible("diagnostics", True)
        app.request_frame()
        if dom.get_element("quantile-details").open and not plots.quantiles:
            plots.quantiles = await app.jobs.run(compute_normal_quantiles(self._diagnostics))
            app.request_frame()

    async def _render_expanded_sections(self, fit: Fit) -> None:
        app = self.app
        if dom.get_element("anova-details").open and not self._has_anova:
            table = build_anova_table(fit, await app.jobs.run(compute_lack_of_fit(fit)))
            dom.set_html("anova", render_table(table, show_title=False))
            self._has_anova = True
        if dom.get_element("compare-details").open and not self._has_comparison and not app.drag_gesture:
            candidates = await app.jobs.run(
                compare_models(app.analysis.points, app.document.fit_options, app.document.fit_settings.model)
            )
            dom.set_html(
                "comparison",
                render_table(build_model_comparison_table(candidates, fit.options), show_title=False),
            )
            self._has_comparison = True

    async def render(self) -> None:
        app, fit = self.app, self.app.fit
        is_fitting = fit is None and app.queue.fit_task and not app.is_fit_hidden
        dom.set_class("panel-stats", "stale", is_fitting)
        if is_fitting:
            return  # the stale results stay, so that the fields below them do not move
        _render_series_comparison(app.visible_analysis)
        dom.set_visible("derive-field", fit or app.document.fit_settings.derive)
        if fit is None:
            dom.set_html("fit-summary", render_paragraph(app.fit_unavailable_reason, "lead"))
            dom.set_visible("diagnostics", False)
            _clear_sections("results", "derived")
            self._set_fit(None)
            self._plots.residual_plot = None
            return
        if app.drag_gesture and fit.n > _MAX_LIVE_POINTS:
            dom.set_class("panel-stats", "stale", True)
            await asyncio.sleep(_DEBOUNCE_DELAY)
            dom.set_class("panel-stats", "stale", False)
        if fit is not self._fit:
            self._set_fit(fit)
            _render_results(app.analysis, fit)
        await self._render_diagnostics(fit)
        await self._render_expanded_sections(fit)
        update_scroll_focus(app, "stats")


async def render_panel(app: App) -> None:
    await app.get_component(StatsPanel).render()

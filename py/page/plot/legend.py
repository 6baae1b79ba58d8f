"""The legend, with each series' equation, and the sentence that compares the series."""

import js

from leastline.document.analysis import Analysis
from leastline.formula.renderer import render_expression
from leastline.views.equation import build_equation
from leastline.views.figure.marks import trace_marker
from leastline.views.figure.series_styles import SeriesStyle
from leastline.views.figure.theme import DARK_PALETTE, LIGHT_PALETTE
from leastline.views.series_comparison import describe_series_comparison
from page.browser import dom
from page.browser.app import App
from page.markup import escape_html, format_aria_bool, render_icon

_MAX_EQUATION_LENGTH = 60  # characters; the headline shows the current series' equation in full


def _render_marker(style: SeriesStyle) -> str:
    outline = trace_marker(8, 8, 5, style.vertices)
    return (
        f'<svg class="marker" viewBox="0 0 16 16" aria-hidden="true">'
        f'<path fill="{LIGHT_PALETTE[style.colour]}" d="{outline}"/>'
        f'<path class="dark" fill="{DARK_PALETTE[style.colour]}" d="{outline}"/></svg>'
    )


def _render_fit_summary(analysis: Analysis) -> str:
    if not analysis.fit:
        reason = escape_html(analysis.error_message) if analysis.points.unrestricted.n else "no points yet"
        return f'<span class="no-fit">{reason}</span>'
    equation = render_expression(build_equation(analysis.fit, analysis.document).right_side)
    ellipsis = "…" if len(equation) > _MAX_EQUATION_LENGTH else ""
    return f"<span>y = {escape_html(equation[:_MAX_EQUATION_LENGTH])}{ellipsis}</span>"


def _render_entry(app: App, index: int, analysis: Analysis | None) -> str:
    """Return the list item of the series `index`. `analysis` is None if the series is hidden."""
    table = app.table
    name = escape_html(app.document.replace_table(table.select_series(index)).series_name)
    summary = _render_fit_summary(analysis) if analysis and not app.is_fit_hidden else ""
    verb, icon, class_name = ("Hide", "eye", "") if analysis else ("Show", "eye-shut", "hidden-series")
    return (
        f'<li class="{class_name}"><button id="series-{index}" data-action="show-series" '
        f'value="{index}" aria-pressed="{format_aria_bool(index == table.current)}">'
        f"{_render_marker(SeriesStyle.from_table(table, index))}<b>{name}</b>{summary}</button>"
        f'<button id="hide-series-{index}" class="icon" data-action="toggle-series" value="{index}" '
        f'aria-label="{verb} {name}" title="{verb}">{render_icon(icon)}</button></li>'
    )


def render_legend(app: App) -> None:
    table = app.table
    dom.set_visible("series", table.has_named_series and not app.question)
    dom.set_visible("series-name-field", table.has_named_series)
    dom.set_visible("choose-columns", sum(column.is_numeric for column in table.columns) > 2)
    dom.set_html(
        "current-series",
        _render_marker(SeriesStyle.from_table(table)) + escape_html(app.document.series_name)
        if table.has_named_series
        else "",
    )
    if not table.has_named_series or app.queue.current_task:
        return
    analyses = {
        analysis.document.table.current: analysis for analysis in app.visible_analysis.series_analyses
    }
    entries = (_render_entry(app, index, analyses.get(index)) for index in range(len(table.series)))
    dom.set_html("legend", "".join(entries))
    if js.document.activeElement.id != "series-name":
        dom.get_element("series-name").value = table.current_series.name
    dom.set_optional_text("verdict", describe_series_comparison(app.visible_analysis))


def add_series(app: App) -> None:
    from page.state import series_actions

    app.menus.close()
    series_actions.add_series(app)

"""A fit as self-contained HTML for a notebook cell, without scripts or style sheets."""

from collections.abc import Iterable
from html import escape

from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.fitting.models.fit_result import Fit

from .figure.svg import build_export_figure, render_svg
from .fit_description import describe_fit
from .fit_warnings import collect_caveats
from .report.predictions import build_requested_tables
from .report.results import build_result_tables
from .report.series_comparison import build_series_comparison_tables
from .report.table import ResultTable, format_text_rows
from .result_format import format_equation_lines, format_result_lines, prefix_series_name
from .series_comparison import describe_series_comparison


def format_summary_lines(analysis: Analysis) -> Task[list[str]]:
    """Return the results, caveats, series comparison and description of the fit."""
    results = []
    for series, fit in analysis.fitted_series:
        lines = [*format_result_lines(series), *(yield from collect_caveats(series, fit))]
        results += [prefix_series_name(series, line) for line in lines]
    return list(
        filter(None, [*results, describe_series_comparison(analysis), f"Fitted: {describe_fit(analysis)}"])
    )


def build_series_tables(series: Analysis, fit: Fit) -> Task[list[ResultTable]]:
    tables = [
        *(yield from build_result_tables(series)),
        *(yield from build_requested_tables(fit, series.document)),
    ]
    return [table._replace(title=prefix_series_name(series, table.title)) for table in tables]


def _render_paragraph(lines: Iterable[str], tag: str = "span") -> str:
    text = "<br>".join(map(escape, lines))
    return text and f"<p><{tag}>{text}</{tag}></p>"


def _render_table(table: ResultTable) -> str:
    rows = []
    for index, row in enumerate(format_text_rows(table)):
        tag = "th" if table.header and not index else "td"
        rows.append("<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>")
    title, notes = _render_paragraph([table.title], "b"), _render_paragraph(table.notes)
    return f"{title}<table>{''.join(rows)}</table>{notes}"


def render_notebook_html(analysis: Analysis, import_summary: str) -> Task[str]:
    tables = list(build_series_comparison_tables(analysis))
    for series, fit in analysis.fitted_series:
        tables += yield from build_series_tables(series, fit)

    fragments = [
        (yield from render_svg(build_export_figure(analysis), css="max-width:100%;height:auto")),
        _render_paragraph(format_equation_lines(analysis), "b"),
        _render_paragraph((yield from format_summary_lines(analysis))),
        _render_paragraph(import_summary.splitlines()),
        *map(_render_table, tables),
    ]
    # Without these classes, a notebook typesets the text between two dollar signs as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(fragments)}</div>'

"""The text report that the command prints and `str(result)` returns."""

from collections.abc import Callable, Iterable

from leastline.document.analysis import Analysis
from leastline.fitting.models.fit_result import Fit
from leastline.views.derivation.builder import build_derivation
from leastline.views.derivation.renderer import render_derivation_latex, render_derivation_text
from leastline.views.notebook import build_series_tables, format_summary_lines
from leastline.views.report.series_comparison import build_series_comparison_tables
from leastline.views.report.table import render_table_text
from leastline.views.result_format import format_equation_lines

from .progress import run_task


def format_derivation(analysis: Analysis, form: str, latex: bool = False) -> str:
    document = analysis.document.replace_settings(steps_form=form)
    derivation = run_task(build_derivation(analysis._replace(document=document)))
    return render_derivation_latex(derivation) if latex else render_derivation_text(derivation)


def format_report(
    analysis: Analysis,
    data_description: str,
    format_extra_sections: Callable[[Analysis, Fit], Iterable[str]] = lambda *_: (),
) -> str:
    """Return the equations, the summary and `data_description`, followed by the tables of each series."""
    sections = [
        "\n".join(format_equation_lines(analysis)),
        "\n".join(run_task(format_summary_lines(analysis))),
        data_description,
    ]
    sections += map(render_table_text, build_series_comparison_tables(analysis))
    for series, fit in analysis.fitted_series:
        sections += [
            *map(render_table_text, run_task(build_series_tables(series, fit))),
            *format_extra_sections(series, fit),
        ]
    return "\n\n".join(filter(None, sections))

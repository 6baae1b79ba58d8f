"""The complete report of a fit, for export and printing."""

from typing import NamedTuple

from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.fitting.stats.model_comparison import compare_models
from leastline.fitting.stats.residual_analysis import ResidualAnalysis, analyse_residuals
from leastline.views.equation import build_equation
from leastline.views.fit_description import describe_fit
from leastline.views.result_format import format_result_lines, prefix_series_name

from .predictions import build_limits_table, build_requested_tables, build_standards_table
from .results import (
    build_excluded_points_table,
    build_flagged_points_table,
    build_model_comparison_table,
    build_result_tables,
)
from .summary import summarize_fit
from .table import ResultTable


class Report(NamedTuple):
    """The report of one series."""

    equation: str
    result_lines: list[str]
    description: str
    summary: list[str]
    tables: list[ResultTable]
    diagnostics: ResidualAnalysis


def build_report(
    analysis: Analysis, include_calibration: bool, include_model_comparison: bool
) -> Task[Report]:
    document, points, fit = analysis.document, analysis.points, analysis.fit
    assert fit is not None
    diagnostics = yield from analyse_residuals(fit)
    tables = [
        *(yield from build_result_tables(analysis)),
        *(yield from build_requested_tables(fit, document)),
    ]
    optional_tables = [
        build_flagged_points_table(fit, document, diagnostics),
        build_excluded_points_table(points, document),
    ]
    if include_calibration:
        optional_tables += [build_limits_table(fit, document), (yield from build_standards_table(fit))]
    if include_model_comparison:
        candidates = yield from compare_models(points, document.fit_options, document.fit_settings.model)
        optional_tables.append(build_model_comparison_table(candidates, document.fit_options))
    return Report(
        prefix_series_name(analysis, build_equation(fit, document).text),
        format_result_lines(analysis),
        describe_fit(analysis),
        summarize_fit(fit, document, diagnostics),
        tables + [table for table in optional_tables if table.rows],
        diagnostics,
    )

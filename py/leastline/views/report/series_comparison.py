"""Tables of the tests of whether series differ."""

from fractions import Fraction

from leastline.document.analysis import Analysis
from leastline.views.result_format import format_unit
from leastline.views.series_comparison import is_significant

from . import terms
from .predictions import add_date_annotation
from .table import (
    Entry,
    ResultTable,
    format_cell,
    format_error_cell,
    format_interval_cell,
    format_label,
    format_value_cell,
)


def build_series_comparison_tables(analysis: Analysis) -> list[ResultTable]:
    comparison, document, fitted_series = analysis.comparison, analysis.document, analysis.fitted_series
    if not comparison:
        return []
    tests = {
        "Slopes": comparison.slopes,
        "Intercepts, at a common slope": comparison.intercepts,
        "One curve or one each": comparison.curves,
    }
    rows: list[list[Entry]] = [
        [name, format_cell(test.f), *(format_cell(Fraction(df)) for df in test.df), format_cell(test.p, 3)]
        for name, test in tests.items()
        if test
    ]
    notes = [
        "Each is an F test of the extra sum of squares, which takes the scatter to be alike in all series."
    ]
    if comparison.intercepts and is_significant(analysis, comparison.slopes):
        notes.append("As the slopes differ, the common slope and the test of intercepts mean little.")
    tables = [ResultTable("Do they differ?", ("", terms.F, terms.DF, "Error df", terms.P), rows, notes)]
    first, second = (series.document.series_name for series, _ in fitted_series[:2])
    estimates = {
        "Common slope": comparison.common_slope,
        f"Slope of {second} less that of {first}": comparison.slope_difference,
    }
    unit = format_unit(fitted_series[0][1].parameters[0].dimension, document)
    rows = [
        [
            format_label(name, unit),
            format_value_cell(estimate.value, estimate.stderr),
            format_error_cell(estimate.stderr),
            format_interval_cell(estimate.interval, estimate.stderr),
        ]
        for name, estimate in estimates.items()
        if estimate
    ]
    header = ("", terms.VALUE, terms.STANDARD_ERROR, terms.build_interval_header(document.fit_settings.level))
    if rows:
        tables.append(ResultTable("Slopes", header, rows))
    if comparison.intersection:
        x, y = comparison.intersection
        lows, highs = zip(*(fit.points.x_bounds for _, fit in fitted_series), strict=True)
        notes = [] if min(lows) <= x <= max(highs) else ["This is outside the data."]
        if not is_significant(analysis, comparison.slopes):
            notes.append("The slopes cannot be told apart, so it could be anywhere.")
        names = (format_label("x", document.x_quantity.unit), format_label("y", document.y_quantity.unit))
        tables.append(
            ResultTable(
                "Where the lines cross",
                ("", *names),
                [["Crossing", add_date_annotation(document, format_cell(x)), format_cell(y)]],
                notes,
            )
        )
    return tables

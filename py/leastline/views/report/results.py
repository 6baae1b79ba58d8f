"""Tables of the parameters, the goodness of fit and the diagnostics."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from leastline.core.errors import LeastlineError
from leastline.core.number_format import format_power_of_ten
from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.models.registry import MODELS
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points
from leastline.fitting.stats import inference
from leastline.fitting.stats.derived_quantities import DerivedQuantity, compute_derived_quantities
from leastline.fitting.stats.goodness_of_fit import compute_measures
from leastline.fitting.stats.inference import VariationSource
from leastline.fitting.stats.model_comparison import ModelScore
from leastline.fitting.stats.prediction import compute_x_intercept
from leastline.fitting.stats.residual_analysis import ResidualAnalysis
from leastline.views.diagnostics import format_diagnostic, format_diagnostics
from leastline.views.equation import build_equation
from leastline.views.fit_method import describe_method
from leastline.views.goodness_of_fit import MEASURE_LABELS, explain_undefined_measures, get_measure_label
from leastline.views.result_format import format_unit
from leastline.views.slope_bounds import describe_slope_bounds_warning, get_extreme_lines

from . import terms
from .predictions import add_date_annotation
from .table import (
    MAX_LISTED_ROWS,
    Cell,
    Entry,
    ResultTable,
    Term,
    drop_columns,
    format_cell,
    format_error_cell,
    format_estimate_cell,
    format_interval_cell,
    format_label,
    format_measure_cell,
    format_value_cell,
)

_UNIT_HEADER = "Unit"
_ANOVA_SOURCE_LABELS: dict[VariationSource, Entry] = {
    VariationSource.REGRESSION: "Regression",
    VariationSource.RESIDUAL: "Residual",
    VariationSource.LACK_OF_FIT: terms.LACK_OF_FIT,
    VariationSource.PURE_ERROR: "Pure error",
    VariationSource.TOTAL: "Total",
}


def build_parameter_table(fit: Fit, document: Document) -> ResultTable:
    parameter_texts, estimates = (
        build_equation(fit, document).parameter_texts,
        inference.compute_parameter_estimates(fit),
    )
    rows: list[list[Entry]] = []
    for parameter, (name, value, stderr, interval, t, p) in zip(fit.parameters, estimates, strict=True):
        # Without a standard error or an interval to round to, the value is as in the equation.
        rounded = format_value_cell(value, stderr) if stderr else format_estimate_cell(value, interval)
        value_cell = (
            rounded
            if stderr or (interval and interval[0] < interval[1])
            else Cell(format_power_of_ten(parameter_texts[name]), value)
        )
        rows.append(
            [
                name,
                value_cell,
                format_error_cell(stderr),
                "" if fit.no_stderr_reason and not interval else format_interval_cell(interval, stderr),
                format_cell(t),
                format_cell(p, 3),
                format_unit(parameter.dimension, document),
            ]
        )
    notes = describe_method(fit)
    if fit.error_scale is None:
        reason = format_diagnostic(fit.no_error_scale_reason)
        notes.append(reason if fit.no_stderr_reason else f"Standard errors, t and p are undefined. {reason}")
    elif any(estimate.stderr == 0 for estimate in estimates):
        notes.append("t and p are undefined: the fit is perfect, so they would divide by an error of 0.")
    interval_header = terms.build_interval_header(fit.options.level)
    table = ResultTable(
        "Parameters",
        ("", terms.VALUE, terms.STANDARD_ERROR, interval_header, terms.T, terms.P, _UNIT_HEADER),
        rows,
        notes,
    )
    unused_columns: list[object] = [terms.STANDARD_ERROR, terms.T, terms.P] if fit.no_stderr_reason else []
    if fit.no_stderr_reason and not any(estimate.interval for estimate in estimates):
        unused_columns.append(interval_header)
    if not any(row[-1] for row in rows):
        unused_columns.append(_UNIT_HEADER)
    return drop_columns(table, *unused_columns)._replace(is_transposed=len(rows) <= 2)


def build_x_intercept_table(fit: Fit, document: Document) -> ResultTable:
    """Return the x-intercept table, which has no rows for a curve or a line through the origin."""
    x_intercept, interval_header = compute_x_intercept(fit), terms.build_interval_header(fit.options.level)
    table = ResultTable("x-intercept", ("", terms.VALUE, terms.STANDARD_ERROR, interval_header), [])
    if x_intercept is None or len(fit.parameters) < 2:
        return table
    x, stderr, interval, diagnostics = x_intercept
    row = (
        format_label("x at y = 0", document.x_quantity.unit),
        add_date_annotation(document, format_value_cell(x, stderr), interval),
        format_error_cell(stderr),
        format_interval_cell(interval, stderr),
    )
    table = table._replace(rows=[] if x is None else [row], notes=list(map(format_diagnostic, diagnostics)))
    return drop_columns(table, terms.STANDARD_ERROR, interval_header) if stderr is None else table


def build_derived_table(quantities: Sequence[DerivedQuantity], document: Document) -> ResultTable:
    rows = [
        (
            format_label(quantity.name, quantity.unit or format_unit(quantity.dimension, document)),
            format_value_cell(quantity.value, quantity.stderr),
            format_error_cell(quantity.stderr),
        )
        for quantity in quantities
    ]
    notes = [quantity.formula + "." for quantity in quantities if quantity.name != quantity.formula] + [
        format_diagnostics(quantity.diagnostics) for quantity in quantities if quantity.diagnostics
    ]
    table = ResultTable("Derived quantities", ("", terms.VALUE, terms.STANDARD_ERROR), rows, notes)
    return (
        table
        if any(quantity.stderr is not None for quantity in quantities)
        else drop_columns(table, terms.STANDARD_ERROR)
    )


def build_slope_bounds_table(analysis: Analysis) -> ResultTable:
    """Return the table of the extreme lines, which has no rows unless they were requested."""
    lines, warning = get_extreme_lines(analysis), describe_slope_bounds_warning(analysis)
    rows: list[list[Entry]] = []
    if lines:
        errors = [abs(first - second) / 2 for first, second in zip(*lines, strict=True)]
        for name, line in zip(
            ("Steepest", "Shallowest", "Half the difference"), (*lines, errors), strict=True
        ):
            rows.append([name, *map(format_value_cell, line, errors, strict=False)])
    return ResultTable(
        "Lines through the error bars", ("", "Slope", "Intercept"), rows, [warning] if warning else []
    )


def build_goodness_of_fit_table(fit: Fit) -> ResultTable:
    rows: list[tuple[Entry, Entry]] = [("Points", format_cell(Fraction(fit.n)))]
    for key, value in compute_measures(fit).items():
        label = get_measure_label(fit, key)
        rows.append((Term(label.name, label.meaning), format_measure_cell(value, label)))
    return ResultTable("Goodness of fit", [], rows, explain_undefined_measures(fit))


def build_anova_table(fit: Fit, lack_of_fit: Sequence[inference.AnovaRow]) -> ResultTable:
    regression_rows = inference.compute_anova(fit)
    rows: list[list[Entry]] = []
    for row in [*regression_rows[:2], *lack_of_fit, *regression_rows[2:]]:
        has_test = row.source in (VariationSource.REGRESSION, VariationSource.LACK_OF_FIT)
        mean = "" if row.source is VariationSource.TOTAL else format_cell(row.mean_square)
        test: list[Entry] = [format_cell(row.f), format_cell(row.p, 3)] if has_test else ["", ""]
        rows.append(
            [
                _ANOVA_SOURCE_LABELS[row.source],
                format_cell(Fraction(row.df)),
                format_cell(row.sum_of_squares),
                mean,
                *test,
            ]
        )
    notes = (
        []
        if regression_rows
        else ["This model's sums of squares do not add up to a total, so it has no regression F test."]
    )
    if regression_rows and regression_rows[0].f is None:
        notes.append("F is undefined: there is no residual scatter to compare with.")
    if lack_of_fit and lack_of_fit[0].f is None:
        notes.append("The lack-of-fit F is undefined: the repeats agree exactly.")
    elif lack_of_fit and (lack_of_fit[0].p or 0) < Decimal("0.05"):
        notes.append("The means of the repeats miss the fit by more than their own scatter explains.")
    header = ("", terms.DF, terms.SUM_OF_SQUARES, terms.MEAN_SQUARE, terms.F, terms.P)
    return ResultTable("Analysis of variance", header, rows, notes)


def build_result_tables(analysis: Analysis) -> Task[list[ResultTable]]:
    fit, document = analysis.fit, analysis.document
    assert fit is not None
    tables = [
        build_parameter_table(fit, document),
        build_x_intercept_table(fit, document),
        build_slope_bounds_table(analysis),
    ]
    yield 0.0
    try:
        tables.append(
            build_derived_table(compute_derived_quantities(fit, document.fit_settings.derive), document)
        )
    except LeastlineError as error:
        tables.append(build_derived_table([], document)._replace(notes=[str(error)]))
    tables.append(build_goodness_of_fit_table(fit))
    anova_table = build_anova_table(fit, (yield from inference.compute_lack_of_fit(fit)))
    if anova_table.rows:
        tables.append(anova_table)
    return [table for table in tables if table.rows or table.notes]


def build_flagged_points_table(
    fit: Fit, document: Document, diagnostics: ResidualAnalysis, max_rows: int = 20
) -> ResultTable:
    rows: list[list[Entry]] = [
        [
            document.table.format_coordinates(flag.row),
            *(format_cell(value, 3) for value in (flag.studentised, flag.leverage, flag.cooks_distance)),
            ", ".join(flag.reasons),
        ]
        for flag in diagnostics.flags[:max_rows]
    ]
    notes = [format_diagnostic(diagnostics.curvature)] if diagnostics.curvature else []
    if not fit.is_least_squares:
        notes.append("Outliers are judged by least squares theory, so this model flags none.")
    elif not rows:
        notes.append(
            "No point stands out." if fit.df > 1 else "There are too few points to judge any of them."
        )
    elif diagnostics.flag_count > len(rows):
        notes.append(f"These are the {len(rows)} most extreme of {diagnostics.flag_count:,}.")
    if any(flag.studentised is None for flag in diagnostics.flags[:max_rows]):
        notes.append("A point of leverage 1 pins the fit to itself, so its residual says nothing.")
    return ResultTable(
        "Points to check",
        ["Point", terms.STUDENTISED, terms.LEVERAGE, terms.COOKS_DISTANCE, "Why"],
        rows,
        notes,
        has_remark_column=True,
    )


def build_excluded_points_table(points: Points, document: Document) -> ResultTable:
    rows = [block.get_row(index, i) for index, block in points.excluded.items() for i in range(len(block))]
    table_rows: list[list[Entry]] = [
        [document.table.format_coordinates(row), Cell(str(document.table.get_position(row) + 1))]
        for row in rows[:MAX_LISTED_ROWS]
    ]
    notes = [f"The first {len(table_rows)} of {len(rows):,}."] if len(rows) > len(table_rows) else []
    return ResultTable("Excluded points", ["Point", "Row"], table_rows, notes)


def build_model_comparison_table(candidates: Sequence[ModelScore], options: FitOptions) -> ResultTable:
    best = min((candidate.aicc for candidate in candidates if candidate.aicc is not None), default=0.0)
    rows: list[list[Entry]] = [
        [
            MODELS[candidate.model].title,
            format_cell(candidate.residual_sd),
            format_cell(candidate.aicc),
            format_cell(None if candidate.aicc is None else round(candidate.aicc - best, 1)),
        ]
        for candidate in candidates
    ]
    notes = [
        "All are least squares in y, with the same points and weights. "
        "The other fits cannot be ranked with them."
    ]
    notes += [
        f"{MODELS[candidate.model].title}: {format_diagnostics(candidate.diagnostics)}"
        for candidate in candidates
        if candidate.diagnostics
    ]
    if options.trusts_uncertainties:
        notes.append("With stated uncertainties no variance is estimated, so the criterion is AIC = χ² + 2p.")
    residual_sd = MEASURE_LABELS["residual_sd"]
    criterion = "AIC" if options.trusts_uncertainties else "AICc"
    delta_header = terms.DELTA_AICC._replace(text=f"Δ{criterion}")
    return ResultTable(
        "Models compared",
        ("", Term(residual_sd.name, residual_sd.meaning), criterion, delta_header),
        rows,
        notes,
    )

"""Tables of predictions, inverse predictions and calibration statistics."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.number_format import (
    format_display_number,
    format_exact,
    format_minus_sign,
    format_percent,
)
from leastline.core.tasks import Task, map_with_progress
from leastline.document.document import Document
from leastline.document.prediction_input import UnknownSample, parse_x_list
from leastline.document.predictor import Predictor
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats import calibration
from leastline.fitting.stats.inference import Interval
from leastline.fitting.stats.prediction import InverseIntervalMethod, InversePrediction, Prediction
from leastline.views.diagnostics import format_diagnostic, format_diagnostics

from . import terms
from .table import (
    MAX_LISTED_ROWS,
    Cell,
    Entry,
    ResultTable,
    drop_columns,
    format_cell,
    format_estimate_cell,
    format_interval_cell,
    format_label,
)


def _format_date(document: Document, x: Fraction, interval: Interval | None) -> str:
    """Return `x` as a date, at a resolution no finer than `interval` supports."""
    origin, scale = document.time_scale
    half_width = (interval[1] - interval[0]) * scale / 2 if interval else 0
    step = next((step for step in (86400, 3600, 60) if half_width >= step), 1)
    timestamp = origin + x * scale
    return document.table.x_column.format_time(
        Fraction((timestamp // step if step == 86400 else round(timestamp / step)) * step)
    )


def add_date_annotation(document: Document, cell: Cell, interval: Interval | None = None) -> Cell:
    """Return `cell` annotated with its date, if x is a date axis."""
    if not document.plots_dates or not isinstance(cell.value, Fraction):
        return cell
    return cell._replace(annotation=_format_date(document, cell.value, interval))


def _format_header(document: Document, axis: str, use_names: bool, prefix: str = "") -> str:
    """Return the header for `axis`. `use_names` distinguishes measured from transformed values."""
    name, unit = document.get_quantity(axis)
    return format_label(prefix + (name if use_names else axis), unit)


def _build_prediction_table(
    fit: Fit, document: Document, predictions: Sequence[Prediction], use_names: bool
) -> ResultTable:
    rows: list[list[Entry]] = [
        [
            add_date_annotation(document, format_cell(prediction.x, 10)),
            format_estimate_cell(prediction.y, prediction.confidence),
            format_interval_cell(prediction.confidence),
            format_interval_cell(prediction.prediction),
            "extrapolated" if prediction.extrapolated else "",
        ]
        for prediction in predictions
    ]
    header = (
        _format_header(document, "x", use_names),
        _format_header(document, "y", use_names),
        terms.CONFIDENCE,
        terms.PREDICTION,
        "",
    )
    level = format_percent(fit.options.level)
    note = (
        f"{level} confidence interval for the mean of y."
        if fit.no_prediction_interval_reason
        else f"{level} confidence interval for the mean of y, and prediction interval for one new reading."
    )
    notes = [] if fit.no_stderr_reason else [note]
    table = ResultTable(
        "y at x",
        header,
        rows,
        [
            *notes,
            *dict.fromkeys(
                format_diagnostics(prediction.diagnostics)
                for prediction in predictions
                if prediction.diagnostics
            ),
        ],
        has_remark_column=True,
    )
    if fit.no_stderr_reason:
        return drop_columns(table, terms.CONFIDENCE, terms.PREDICTION)
    return drop_columns(table, terms.PREDICTION) if fit.no_prediction_interval_reason else table


_METHOD_NOTES: dict[InverseIntervalMethod | None, str] = {
    InverseIntervalMethod.APPROXIMATION: (
        "The usual interval (Massart) holds here, as g = {g} is at most 0.05."
    ),
    InverseIntervalMethod.FIELLER: "Fieller's exact interval is used, as g = {g} is above 0.05.",
    InverseIntervalMethod.BAND: "The interval runs to where the reading leaves the prediction band.",
}


def _build_inverse_table(
    fit: Fit, document: Document, inverses: Sequence[tuple[UnknownSample, InversePrediction]], use_names: bool
) -> ResultTable:
    rows: list[list[Entry]] = []
    notes = []
    for (name, readings), inverse in inverses:
        leading_cells: list[Entry] = [
            name,
            format_cell(inverse.y, 6),
            format_cell(Fraction(inverse.replicates)),
        ]
        readings_text = "from " + "; ".join(format_minus_sign(format_exact(reading)) for reading in readings)
        for x, interval, extrapolated in inverse.solutions:
            remark = f"{readings_text} (extrapolated)" if extrapolated else readings_text
            if interval and document.plots_dates:
                remark += "; between " + " and ".join(
                    _format_date(document, end, interval) for end in interval
                )
            rows.append(
                [
                    *leading_cells,
                    add_date_annotation(document, format_estimate_cell(x, interval), interval),
                    format_interval_cell(interval),
                    remark,
                ]
            )
        if not inverse.solutions:
            rows.append([*leading_cells, Cell("none"), "", readings_text])
        g = format_display_number(inverse.g or 0.0, 3)
        notes += [
            format_diagnostics(inverse.diagnostics),
            _METHOD_NOTES.get(inverse.method, "").format(g=g),
        ]
    interval_header = terms.build_interval_header(fit.options.level)
    header = (
        "",
        _format_header(document, "y", use_names, "Mean "),
        "n",
        _format_header(document, "x", use_names),
        interval_header,
        "Readings",
    )
    table = ResultTable(
        "x from y", header, rows, list(dict.fromkeys(filter(None, notes))), has_remark_column=True
    )
    return (
        drop_columns(table, interval_header)
        if fit.no_stderr_reason or fit.no_prediction_interval_reason
        else table
    )


def _pair_measured_and_plotted(measured: ResultTable, plotted: ResultTable) -> list[ResultTable]:
    """Return both tables, without the notes of `plotted` that `measured` already has."""
    new_notes = [note for note in plotted.notes if note not in " ".join(measured.notes)]
    return [measured, plotted._replace(title=f"{plotted.title}, as plotted", notes=new_notes)]


def build_prediction_tables(predictor: Predictor, xs: Sequence[Fraction]) -> Task[list[ResultTable]]:
    results, fit, use_names = (
        (yield from map_with_progress(predictor.predict_y, xs)),
        predictor.fit,
        bool(predictor.axes),
    )
    plotted = _build_prediction_table(
        fit, predictor.document, [result.plotted for result in results], use_names
    )
    measured = [prediction for result in results for prediction in result.measured]
    if not (use_names and measured):
        return [plotted]
    return _pair_measured_and_plotted(
        _build_prediction_table(fit, predictor.untransformed_document, measured, use_names), plotted
    )


def build_inverse_tables(predictor: Predictor, unknowns: Sequence[UnknownSample]) -> Task[list[ResultTable]]:
    results = yield from map_with_progress(
        lambda unknown: (unknown, predictor.predict_x(unknown.readings)), unknowns
    )
    fit, use_names = predictor.fit, bool(predictor.axes)
    plotted = _build_inverse_table(
        fit, predictor.document, [(unknown, result.plotted) for unknown, result in results], use_names
    )
    if not (use_names and predictor.has_measured_x):
        return [plotted]
    measured = [(unknown, result.measured) for unknown, result in results]
    return _pair_measured_and_plotted(
        _build_inverse_table(fit, predictor.untransformed_document, measured, use_names), plotted
    )


def build_requested_prediction_tables(fit: Fit, document: Document) -> Task[list[ResultTable]]:
    predictor = Predictor(fit, document)
    xs = yield from parse_x_list(
        predictor.input_document, document.fit_settings.at, predictor.get_input_bounds("x")
    )
    return (yield from build_prediction_tables(predictor, xs))


def build_requested_inverse_tables(fit: Fit, document: Document) -> Task[list[ResultTable]]:
    predictor = Predictor(fit, document)
    unknowns, heading = predictor.parse_unknowns()
    first, *rest = yield from build_inverse_tables(predictor, unknowns)
    notes = [f"The first line, {quote_text(heading)}, is taken for a heading."] if heading else []
    return [first._replace(notes=[*notes, *first.notes]), *rest]


def build_requested_tables(fit: Fit, document: Document) -> Task[list[ResultTable]]:
    """Return the tables for the predictions that `document` requests, or for their errors."""
    tables = []
    for build_tables in (build_requested_prediction_tables, build_requested_inverse_tables):
        try:
            tables += yield from build_tables(fit, document)
        except LeastlineError as error:
            tables.append(ResultTable("Predictions", [], [[str(error)]]))
    return [table for table in tables if table.rows]


def build_standards_table(fit: Fit) -> Task[ResultTable]:
    rows: list[list[Entry]] = []
    for x, y, estimated_x, error in islice(
        calibration.compute_back_calculated_standards(fit), MAX_LISTED_ROWS
    ):
        rows.append([format_cell(x, 8), format_cell(y, 8), format_cell(estimated_x), format_cell(error, 3)])
        yield len(rows) / min(fit.n, MAX_LISTED_ROWS)
    notes = [f"The first {MAX_LISTED_ROWS} of {fit.n:,} standards."] if fit.n > MAX_LISTED_ROWS else []
    if any(row[3] == format_cell(None) for row in rows):
        notes.append("The % error is undefined where x is 0, or where the fit never reaches y.")
    return ResultTable("Standards read back", ["x", "y", "x found", "% error"], rows, notes)


# The name and the method of each limit.
_LIMIT_LABELS: dict[calibration.LimitKey, tuple[str, str]] = {
    "ich_detection": ("Detection limit", "ICH 3.3σ/S, {sigma}"),
    "ich_quantification": ("Quantification limit", "ICH 10σ/S, {sigma}"),
    "din_decision": ("Decision limit", "DIN 32645, α = {alpha}"),
    "din_detection": ("Detection limit", "DIN 32645, α = {alpha}, β = α"),
    "din_quantification": ("Quantification limit", "DIN 32645, α = {alpha}, k = {k}"),
}


def describe_limit_method(fit: Fit, key: calibration.LimitKey) -> str:
    _, method = _LIMIT_LABELS[key]
    sigma = "σ = standard error of the intercept" if fit.points.is_weighted else "σ = residual SD"
    return method.format(
        sigma=sigma, alpha=format_percent(Fraction(fit.options.limit_alpha)), k=calibration.DIN_K
    )


def build_limits_table(fit: Fit, document: Document) -> ResultTable:
    limits = calibration.compute_detection_limits(fit)
    notes = [format_diagnostic(calibration.get_limits_unavailable_reason(fit))] if not limits else []
    if limits and fit.points.is_weighted:
        notes.append("DIN 32645 assumes equal scatter at every x, so it does not apply to a weighted line.")
    if None in limits.values():
        notes.append(
            "No x is measured to within a third of itself, so DIN's quantification limit is undefined."
        )
    rows: list[list[Entry]] = [
        [_LIMIT_LABELS[key][0], format_cell(value), describe_limit_method(fit, key)]
        for key, value in limits.items()
    ]
    return ResultTable(
        "Limits",
        ["", format_label("x", document.x_quantity.unit), "Method"],
        rows,
        notes,
        has_remark_column=True,
    )

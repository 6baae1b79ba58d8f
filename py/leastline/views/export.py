"""Export of data and results as CSV or tab-separated text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from io import StringIO
from itertools import chain, islice, repeat
from operator import add
from typing import NamedTuple

from leastline.core.number_format import round_to_significant
from leastline.core.sequences import take_items
from leastline.core.tasks import Task
from leastline.document import export_metadata
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import PointBlock
from leastline.reader.own_export import LAST_COLUMNS, NOTE_COLUMN
from leastline.table.block import Block
from leastline.table.numeric_array import NumericArray

from .fit_description import describe_conditions
from .report.full_report import Report, build_report
from .report.series_comparison import build_series_comparison_tables
from .report.table import Cell, ResultTable, flatten_rows
from .result_format import prefix_series_name
from .series_comparison import describe_series_comparison
from .spreadsheet import escape_spreadsheet_text, has_decimal_comma

_DIGITS = 17


class _TableWriter(NamedTuple):
    delimiter: str
    has_decimal_comma: bool

    @classmethod
    def from_document(cls, document: Document, as_csv: bool) -> _TableWriter:
        has_comma = has_decimal_comma(document)
        return cls((";" if has_comma else ",") if as_csv else "\t", has_comma)

    def localize_numbers(self, texts: Iterable[str]) -> list[str]:
        return [text.replace(".", ",") for text in texts] if self.has_decimal_comma else list(texts)

    def localize_text(self, text: str) -> str:
        """Return `text` with the decimal separator applied to the numbers in it."""
        return re.sub(r"(?<=\d)\.(?=\d)", ",", text) if self.has_decimal_comma else text

    def write_columns(self, columns: Sequence[Sequence[str]]) -> str:
        """Return `columns` as delimited text.

        Joining is several times faster than the csv module, which is used only if a cell needs quoting.
        """
        text = "\n".join([*map(self.delimiter.join, zip(*columns, strict=True)), ""])
        separator_count = text.count(self.delimiter) + text.count("\n")
        is_unquoted = separator_count == sum(map(len, columns)) and "\r" not in text and '"' not in text
        return text if is_unquoted else self.write_rows(zip(*columns, strict=True))

    def write_rows(self, rows: Iterable[Sequence[str]]) -> str:
        buffer = StringIO()
        csv.writer(buffer, delimiter=self.delimiter, lineterminator="\n").writerows(rows)
        return buffer.getvalue()


def _format_full_precision(cell: Cell) -> str:
    if isinstance(cell.value, Fraction):
        return round_to_significant(cell.value, _DIGITS).text
    if isinstance(cell.value, Decimal):
        return f"{cell.value:.{_DIGITS}g}"
    return cell.text if cell.value is None else repr(cell.value)


def _iter_table_rows(table: ResultTable, writer: _TableWriter) -> Iterator[list[str]]:
    """Yield the rows of `table`, with the cells' date annotations in an extra last column."""
    rows = flatten_rows(table)
    annotations = [
        " ".join(entry.annotation for entry in row if isinstance(entry, Cell) and entry.annotation)
        for row in rows
    ]
    for row, annotation in zip(
        rows, ["Date", *annotations[1:]] if any(annotations) else annotations, strict=True
    ):
        cells = [
            escape_spreadsheet_text(entry)
            if isinstance(entry, str)
            else writer.localize_numbers([_format_full_precision(entry)])[0]
            for entry in row
        ]
        cells[-1] = writer.localize_text(cells[-1]) if table.has_remark_column else cells[-1]
        yield [*cells, annotation] if annotation else cells


def _build_report_rows(report: Report, writer: _TableWriter) -> list[list[str]]:
    summary_rows = [
        ("Equation", writer.localize_text(report.equation)),
        *(("Result", writer.localize_text(line)) for line in report.result_lines),
        ("Fitted", report.description),
        *(("", writer.localize_text(line)) for line in report.summary),
    ]
    return [
        *(list(map(escape_spreadsheet_text, row)) for row in summary_rows),
        *_iter_titled_table_rows(report.tables, writer),
    ]


def _iter_titled_table_rows(tables: Iterable[ResultTable], writer: _TableWriter) -> Iterator[list[str]]:
    for table in tables:
        yield from [
            [],
            [table.title],
            *_iter_table_rows(table, writer),
            *([escape_spreadsheet_text(note)] for note in table.notes),
        ]


def export_results(analysis: Analysis, as_csv: bool, compare_models: bool = False) -> Task[str]:
    """Return the report of each series, followed by the series comparison."""
    writer, rows = _TableWriter.from_document(analysis.document, as_csv), list[list[str]]()
    for series in analysis.series_analyses:
        if rows:
            rows.append([])
        if series.fit:
            rows += _build_report_rows((yield from build_report(series, True, compare_models)), writer)
        else:
            rows.append(["No fit", escape_spreadsheet_text(prefix_series_name(series, series.error_message))])
    if sentence := describe_series_comparison(analysis):
        rows += [[], ["Series", escape_spreadsheet_text(writer.localize_text(sentence))]]
    return writer.write_rows(
        [*rows, *_iter_titled_table_rows(build_series_comparison_tables(analysis), writer)]
    )


def _format_floats(pattern: str, values: Sequence[float | None]) -> list[str]:
    if all(values) or None not in values:  # `all` is faster, and usually suffices
        return (f"{pattern} " * len(values) % tuple(values)).split()
    return ["" if value is None else pattern % value for value in values]


def _format_fitted_and_residuals(fit: Fit | None, block: PointBlock) -> list[list[str]]:
    """Return the fitted values and the residuals of `block`, blank where the model is undefined."""
    fitted, residuals = fit.compute_fitted_and_residuals(block) if fit else ([None] * len(block),) * 2
    if missing := {*block.x.missing_cells, *block.y.missing_cells}:
        fitted, residuals = (
            [None if i in missing else v for i, v in enumerate(values)] for values in (fitted, residuals)
        )
    # 15 digits, since a fitted value is y minus the residual and so has rounding noise.
    return [_format_floats("%.15g", fitted), _format_floats("%r", residuals)]


def _format_array(numbers: NumericArray | None, size: int) -> list[str]:
    if numbers is None or numbers.missing_cells:
        return [
            "" if numbers is None or i in numbers.missing_cells else numbers.format_cell(i)
            for i in range(size)
        ]
    return numbers.format_cells()


class _ExportColumn(NamedTuple):
    name: str
    role: str  # its role when the file is imported again, or "" for none
    format_cells: Callable[[Block, PointBlock], list[str]]


def _build_columns(series: Analysis, analysis: Analysis) -> list[_ExportColumn]:
    """Return the plotted columns of `series`, then their source columns. All series share one layout."""
    document = series.document
    table, roles, formulas = document.table, document.role_columns, document.formulas

    def build_source_column(index: int, name: str = "", role: str = "") -> _ExportColumn:
        def format_cells(block: Block, points: PointBlock) -> list[str]:
            if len(points) == len(block) and not (points.replicate_columns or table.columns[index].is_time):
                return _format_array(block.get_column(index), len(block))
            replicate_columns = points.replicate_columns if index == roles["y"] else ()
            return [
                "" if row in block.get_column(column).missing_cells else table.format_cell(block, row, column)
                for row, column in zip(points.row_indices, replicate_columns or repeat(index), strict=False)
            ]

        return _ExportColumn(name or table.columns[index].label, role, format_cells)

    def build_plotted_column(name: str, role: str) -> _ExportColumn:
        return _ExportColumn(name, role, lambda _, points: _format_array(getattr(points, role), len(points)))

    columns = [build_plotted_column(document.x_label, "x"), build_plotted_column(document.y_label, "y")]
    if table.x_column.is_time and "x" not in formulas:
        elapsed_time = build_plotted_column(f"x ({document.time_axis_description})", "x")._replace(role="")
        columns[:1] = build_source_column(roles["x"], document.x_label, "x"), elapsed_time
    for axis, role in (("x", "x_error"), ("y", "y_error")):
        is_derived = document.get_uniform_error(role) or (
            axis in formulas and document.has_absolute_errors(role)
        )
        if role in roles and not (is_derived or table.has_series_in_columns):
            # Export the source values, which match the header, rather than the converted errors.
            columns.append(build_source_column(roles[role], role=role))
        elif any(other.points.unrestricted.has_column(role) for other in analysis.series_analyses):
            kind = "σ" if document.get_error_kind(role) == "sigma" else "Weight"
            columns.append(build_plotted_column(f"{kind} of {document.get_label(axis)}", role))
    columns += [build_source_column(roles[axis], document.get_measured_label(axis)) for axis in formulas]
    return (
        columns
        if table.has_series_in_columns
        else [*columns, *map(build_source_column, document.operand_columns)]
    )


def _format_series_name(document: Document) -> str:
    """Return the series name, with any units that the column headers lack."""
    units = [
        unit
        for axis in "xy"
        if (unit := document.get_series_unit(axis)) and unit not in document.get_measured_label(axis)
    ]
    name = document.table.current_series.name
    return f"{name} ({', '.join(units)})" if units and document.table.has_series_in_columns else name


def _format_block(
    series: Analysis, index: int, columns: Sequence[_ExportColumn], writer: _TableWriter
) -> list[list[str]]:
    """Return the cells of block `index` by column, each in table order."""
    points, block = series.points, series.document.table.blocks[index]
    fitted_rows = points.blocks_by_index[index].row_indices if index in points.blocks_by_index else ()

    def format_points(point_block: PointBlock) -> list[list[str]]:
        texts = [writer.localize_numbers(column.format_cells(block, point_block)) for column in columns]
        if series.document.table.has_named_series:
            texts.append([escape_spreadsheet_text(_format_series_name(series.document))] * len(point_block))
        texts += map(writer.localize_numbers, _format_fitted_and_residuals(series.fit, point_block))
        if point_block.row_indices is fitted_rows:
            return [*texts, [export_metadata.INCLUDED] * len(point_block)]
        fitted_set = set(fitted_rows if point_block is included else ())
        return [
            *texts,
            [
                export_metadata.INCLUDED if row in fitted_set else export_metadata.EXCLUDED
                for row in point_block.row_indices
            ],
        ]

    included, excluded = points.unrestricted.blocks_by_index.get(index), points.excluded.get(index)
    if not (included and excluded):
        return format_points(nonempty) if (nonempty := included or excluded) else []
    row_indices = [*included.row_indices, *excluded.row_indices]
    order = sorted(range(len(row_indices)), key=row_indices.__getitem__)
    return [
        list(take_items(cells, order))
        for cells in map(add, format_points(included), format_points(excluded), strict=True)
    ]


def export_data_chunks(analysis: Analysis, as_csv: bool) -> Task[list[str]]:
    """Return chunks of text that list every point with its fitted value and residual, by series.

    The fit's conditions go in an extra last column of the first row, which keeps the table rectangular.
    """
    document, blocks = analysis.document, analysis.document.table.blocks
    writer, columns = _TableWriter.from_document(document, as_csv), _build_columns(analysis, analysis)
    header, roles = [column.name for column in columns], [column.role for column in columns]
    if analysis.named_series:
        header.append(_get_series_header(document))
        roles.append(export_metadata.SERIES_ROLE)
    note = f"{describe_conditions(analysis)} {export_metadata.format_settings_tag(document, roles)}".strip()
    header += [*LAST_COLUMNS, NOTE_COLUMN] if note else LAST_COLUMNS
    chunks = [writer.write_rows([list(map(escape_spreadsheet_text, header))])]
    notes = chain([escape_spreadsheet_text(note)], repeat(""))
    for series in analysis.series_analyses:
        columns = _build_columns(series, analysis)
        for index in range(len(blocks)):
            if cells := _format_block(series, index, columns, writer):
                if note:
                    cells.append(list(islice(notes, len(cells[0]))))
                chunks.append(writer.write_columns(cells))
            yield index / len(blocks)
    return chunks


def _get_series_header(document: Document) -> str:
    table = document.table
    return table.columns[table.code_column].name if table.code_column is not None else "Series"

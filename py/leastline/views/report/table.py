"""The result table type, cell formatting, and plain-text rendering."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from leastline.core.number_format import (
    format_correlation,
    format_display_number,
)
from leastline.core.uncertainty_format import format_to_error_precision
from leastline.fitting.stats import inference
from leastline.views.goodness_of_fit import MeasureLabel

UNDEFINED = "undefined"
MAX_LISTED_ROWS = 200
_MIN_DISPLAYED_P = Decimal("1e-300")


class Cell(NamedTuple):
    """A number, rounded in `text` and at full precision in `value`."""

    text: str
    value: Fraction | Decimal | float | None = None
    annotation: str = ""  # another form of the value, such as a date


class IntervalCell(NamedTuple):
    """An interval: one cell on the page, and two columns in text and spreadsheets."""

    low: Cell
    high: Cell


class Term(NamedTuple):
    text: str
    definition: str


class IntervalHeader(NamedTuple):
    name: str
    definition: str


type Entry = str | Term | Cell | IntervalCell


class ResultTable(NamedTuple):
    title: str
    header: Sequence[str | Term | IntervalHeader]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[str] = ()
    has_remark_column: bool = False
    is_transposed: bool = False  # the page shows its rows as columns


def format_cell(value: Fraction | Decimal | float | None, digits: int = 4) -> Cell:
    if isinstance(value, float) and abs(value) == float("inf"):
        return Cell("∞" if value > 0 else "−∞")
    if isinstance(value, Decimal) and 0 < value < _MIN_DISPLAYED_P:
        return Cell("< 10⁻³⁰⁰", value)
    return Cell(UNDEFINED) if value is None else Cell(format_display_number(value, digits), value)


def format_value_cell(value: Fraction | None, error: Fraction | None) -> Cell:
    """Return `value` rounded to `error`, or to 6 digits if there is no error."""
    return (
        Cell(format_to_error_precision(value, error), value)
        if value is not None and error
        else format_cell(value, 6)
    )


def format_error_cell(error: Fraction | None) -> Cell:
    return format_value_cell(error, error)


def _compute_half_width(interval: inference.Interval | None) -> Fraction | None:
    return (interval[1] - interval[0]) / 2 if interval else None


def format_interval_cell(interval: inference.Interval | None, error: Fraction | None = None) -> IntervalCell:
    """Return the interval's limits rounded to `error`, or else to its half-width."""
    return IntervalCell(
        *(format_value_cell(end, error or _compute_half_width(interval)) for end in interval or (None, None))
    )


def format_estimate_cell(value: Fraction | None, interval: inference.Interval | None) -> Cell:
    """Return `value` rounded to the half-width of `interval`."""
    return format_value_cell(value, _compute_half_width(interval))


def drop_columns(table: ResultTable, *headers: object) -> ResultTable:
    indices = [i for i, header in enumerate(table.header) if header not in headers]
    return table._replace(
        header=[table.header[i] for i in indices], rows=[[row[i] for i in indices] for row in table.rows]
    )


def format_label(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def format_measure_cell(value: Fraction | Decimal | None, label: MeasureLabel) -> Cell:
    if label.scale == "correlation" and isinstance(value, Fraction):
        return Cell(format_correlation(value), value)
    return format_cell(value, 3 if label.scale == "probability" else 4)


def _flatten_entry(entry: Entry | IntervalHeader, header: object) -> list[str | Cell]:
    if isinstance(entry, IntervalHeader):
        return [f"{entry.name} from", f"{entry.name} to"]
    if isinstance(entry, IntervalCell):
        return list(entry)
    cell = entry.text if isinstance(entry, Term) else entry
    return [cell, cell] if isinstance(header, IntervalHeader) else [cell]


def flatten_rows(table: ResultTable) -> list[list[str | Cell]]:
    """Return the header and the rows, with a separate column for each limit of an interval."""
    rows = [table.header, *table.rows] if table.header and table.rows else table.rows
    return [
        [entry for pair in zip_longest(row, table.header) for entry in _flatten_entry(*pair)] for row in rows
    ]


def _format_annotated_cell(cell: Cell) -> str:
    return f"{cell.text} ({cell.annotation})" if cell.annotation else cell.text


def format_text_rows(table: ResultTable) -> list[list[str]]:
    return [
        [entry if isinstance(entry, str) else _format_annotated_cell(entry) for entry in row]
        for row in flatten_rows(table)
    ]


def render_table_text(table: ResultTable) -> str:
    entries, rows = flatten_rows(table), format_text_rows(table)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    numeric = [any(isinstance(entry, Cell) for entry in column) for column in zip(*entries, strict=True)]
    lines = [
        "  ".join(
            text.rjust(width) if is_numeric else text.ljust(width)
            for text, width, is_numeric in zip(row, widths, numeric, strict=True)
        )
        for row in rows
    ]
    return "\n".join([table.title, *(f"  {line}".rstrip() for line in [*lines, *table.notes])])

"""Adding and moving points by their plot coordinates."""

from fractions import Fraction

from leastline.core.errors import LeastlineError
from leastline.core.limits import MAX_DIGITS, MAX_MAGNITUDE
from leastline.core.number_format import format_exact
from leastline.table.block import RowPosition
from leastline.table.decimal_array import DecimalArray
from leastline.table.edits import add_rows, get_last_row, set_cells

from .document import Document

TRANSFORMED_AXES_MESSAGE = "An axis shows a formula, so points are changed in the table, not on the plot."


def move_point(document: Document, row: RowPosition, x: Fraction | None, y: Fraction | None) -> Document:
    """Set the point at `row` to the plot coordinates `x` and `y`. None leaves a coordinate unchanged."""
    if document.formulas:
        raise LeastlineError(TRANSFORMED_AXES_MESSAGE)
    table, (origin, scale) = document.table, document.time_scale
    values = {
        table.selection.x: None if x is None else origin + x * scale,
        table.get_reading_columns(row)[0]: y,
    }
    cells = {
        column: DecimalArray.from_fractions([Fraction(format_exact(value))])
        for column, value in values.items()
        if value is not None
    }
    if any(cell.exponent < -MAX_MAGNITUDE - MAX_DIGITS for cell in cells.values()):
        raise LeastlineError("That point is too close to zero to be stored.")
    return document.replace_table(set_cells(table, row, cells))


def add_point(document: Document, x: Fraction, y: Fraction) -> Document:
    document = document if document.table.row_count else document.replace_settings(sketched=True)
    document = document.replace_table(add_rows(document.table, 1))
    return move_point(document, get_last_row(document.table), x, y)

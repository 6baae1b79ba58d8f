"""Loading of the frame's cells that a fit uses, under the `missing` policy."""

from collections.abc import Iterator
from typing import NamedTuple

from leastline.core.errors import LeastlineError
from leastline.document.document import Document
from leastline.reader.selection import update_date_origin
from leastline.table.decimal_array import BLOCK_ROWS, mark_missing

from .arguments import check_choice
from .exact_values import MISSING_VALUE_TEXTS
from .frames import Frame
from .progress import run_task

_MISSING_POLICIES = ("raise", "drop")


class MissingCell(NamedTuple):
    row: int
    column: int
    text: str


def _iter_missing_cells(
    frame: Frame, used_columns: list[int], group_column: int | None
) -> Iterator[MissingCell]:
    for column in used_columns:
        for block_index, numbers in enumerate(frame.columns[column].blocks):
            yield from (
                MissingCell(block_index * BLOCK_ROWS + row_index, column, text)
                for row_index, text in numbers.missing_cells.items()
            )
    if group_column is not None:
        labels = frame.columns[group_column].labels
        yield from (
            MissingCell(row, group_column, "None") for row, label in enumerate(labels) if label is None
        )


def load_frame_cells(
    document: Document, frame: Frame, group_column: int | None, missing: str
) -> tuple[Document, list[MissingCell]]:
    """Return `document` with the cells of `frame`, and the missing cell behind each dropped point.

    Dropped rows stay in the table, so that row indexes in the results match the caller's.
    """
    check_choice("missing", missing, _MISSING_POLICIES)
    table = document.table
    series_documents = document.split_series()
    used_columns = list(
        dict.fromkeys(
            i for series in series_documents for i in series.columns_in_use if i < len(frame.columns)
        )
    )
    # For each y column, the columns in which a missing cell drops its point.
    required_columns: dict[int, set[int]] = {}
    for series in series_documents:
        ys = series.table.selection.ys
        shared_columns = {*series.columns_in_use, *([] if group_column is None else [group_column])} - set(ys)
        required_columns |= {y: shared_columns | {y} | series.operand_columns.keys() for y in ys}
    dropped_points: dict[tuple[int, int], MissingCell] = {}
    for cell in _iter_missing_cells(frame, used_columns, group_column):
        if cell.row % BLOCK_ROWS in table.blocks[cell.row // BLOCK_ROWS].filtered_rows:
            continue
        input_column = frame.columns[cell.column]
        if cell.text not in MISSING_VALUE_TEXTS:
            raise LeastlineError(input_column.format_cell_error(cell.row, cell.text))
        if missing != "drop":
            raise LeastlineError(
                f'{input_column.name}[{cell.row}] is missing: pass missing="drop" to drop such points.'
            )
        for y in (y for y, columns in required_columns.items() if cell.column in columns):
            dropped_points.setdefault((cell.row, y), cell)

    column_blocks = {column: list(frame.columns[column].blocks) for column in used_columns}
    # A point that lacks a weight, an operand or a group is dropped by clearing its y.
    cleared_cells: dict[tuple[int, int], dict[int, str]] = {}
    for (row, y), cell in dropped_points.items():
        if cell.column not in (y, table.selection.x):
            cleared_cells.setdefault((y, row // BLOCK_ROWS), {})[row % BLOCK_ROWS] = ""
    for (y, block_index), missing_cells in cleared_cells.items():
        column_blocks[y][block_index] = mark_missing(column_blocks[y][block_index], missing_cells)
    blocks = tuple(
        block.replace(
            columns={
                **block.columns,
                **{column: column_blocks[column][block_index] for column in used_columns},
            }
        )
        for block_index, block in enumerate(table.blocks)
    )
    table = run_task(update_date_origin(table._replace(blocks=blocks)))
    return document.replace_table(table), sorted(dropped_points.values())

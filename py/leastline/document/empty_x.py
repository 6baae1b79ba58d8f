"""Forward filling of an x that is written only in the first row of its replicates."""

from contextlib import suppress

from leastline.core.errors import LeastlineError
from leastline.core.sequences import forward_fill
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.group_labels import DITTO_MARKS
from leastline.reader.selection import load_columns, select_columns, update_date_origin
from leastline.table.block import Block
from leastline.table.decimal_array import DecimalArray
from leastline.table.edits import update_column
from leastline.table.table import Table


def count_empty_x_runs(table: Table) -> list[int]:
    """Return, for each x in the first block, the number of rows below it that have a y and an empty x.

    The list is empty if no x is empty, if the first one is, or if any is text.
    """
    block = table.blocks[0]
    missing_xs, missing_ys = (block.get_column(column).missing_cells for column in table.selection.axes)
    if DITTO_MARKS.isdisjoint(missing_xs.values()):
        return []
    counts: list[int] = []
    for row_index in block.visible_rows:
        if row_index not in missing_xs:
            counts.append(0)
        elif not counts or missing_xs[row_index] not in DITTO_MARKS:
            return []
        elif row_index not in missing_ys:
            counts[-1] += 1
    return counts


def _has_skipped_line_above(block: Block, row_index: int) -> bool:
    """Return whether the source has a line that is not a row, such as a blank one, above `row_index`."""
    line, previous_line = block.lines[row_index], block.lines[row_index - 1] if row_index else 0
    return 0 < previous_line < line - 1 and line - 1 not in block.edits.removed


def forward_fill_x(table: Table, column: int | None = None) -> Task[Table]:
    """Fill the empty cells of `column` (default: x) from above, but not across a blank line.

    Only source rows that have another value are filled, and not cells that the user has edited.
    """
    column = table.selection.x if column is None else column
    table = yield from load_columns(table, [column])
    other_columns = {table.selection.x, *table.selection.ys} - {column}
    carried_x = DecimalArray.create_blank(1)

    def is_fillable(block: Block, row_index: int) -> bool:
        line = block.lines[row_index]
        if not line or row_index in block.summary_rows or (line, column) in block.edits.typed:
            return False
        return any(row_index not in block.get_column(other).missing_cells for other in other_columns)

    def fill_block(block: Block) -> Block:
        nonlocal carried_x
        xs = block.get_column(column).concatenate(carried_x)  # the previous block's last x is at len(block)
        run_starts = (
            i if xs.missing_cells.get(i) not in DITTO_MARKS or _has_skipped_line_above(block, i) else None
            for i in range(len(block))
        )
        sources = forward_fill(run_starts, len(block))
        carried_x = xs.take(sources[-1:] or [0])
        rows = [
            source if source != i and source not in xs.missing_cells and is_fillable(block, i) else i
            for i, source in enumerate(sources)
        ]
        return block.replace(columns={**block.columns, column: xs.take(rows)})

    table = table._replace(blocks=tuple((yield from map_with_progress(fill_block, table.blocks))))
    return (yield from update_date_origin(update_column(table, column, is_filled_down=True)))


def has_regular_x_gaps(table: Table) -> bool:
    """Return whether every x is directly followed by the same number of rows without one.

    Irregular gaps may be missing values, or unknown samples. The last run may be shorter.
    """
    counts = count_empty_x_runs(table)
    if len(counts) < 2 or len(set(counts[:-1])) > 1 or not 0 < counts[-1] <= counts[0]:
        return False
    lines, xs = table.blocks[0].lines, table.blocks[0].get_column(table.selection.x)
    return all(lines[row_index] == lines[row_index - 1] + 1 for row_index in xs.missing_cells if row_index)


def select_sparse_x(table: Table) -> Task[Table]:
    """Select the first numeric column as x if it has regular gaps, for which the default roles skip it."""
    first_numeric = next(index for index, column in enumerate(table.columns) if column.is_numeric)
    x, y = table.selection.axes
    if first_numeric in (x, y) or len(table.blocks) > 1 or table.x_column.kind != "number":
        return table
    xs = table.blocks[0].get_column(x)
    is_replicate_number = not xs.exponent and set(xs.mantissas) <= set(range(len(xs) // 2 + 1))
    selection = table.selection._replace(x=first_numeric, y=y if is_replicate_number else x)
    with suppress(LeastlineError):
        candidate = yield from select_columns(table, selection)
        return candidate if has_regular_x_gaps(candidate) else table
    return table

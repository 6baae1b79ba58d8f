"""Table edits. Each returns a new table that shares its unchanged blocks with the old one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from leastline.core.limits import MAX_LABEL, check_rows
from leastline.core.sequences import replace_item
from leastline.core.tasks import Task

from .block import Block, RowPosition
from .column import Column
from .decimal_array import BLOCK_ROWS, DecimalArray
from .table import RowGroup, Table


def _replace_block(table: Table, index: int, block: Block) -> Table:
    return table._replace(blocks=replace_item(table.blocks, index, block))


def get_last_row(table: Table) -> RowPosition:
    return RowPosition(len(table.blocks) - 1, len(table.blocks[-1]) - 1)


def _extend_block(block: Block, count: int, group: RowGroup | None) -> Block:
    """Return `block` with `count` empty rows appended, which belong to `group`."""
    new_cells = dict.fromkeys(block.columns, DecimalArray.create_blank(count))
    if group:
        new_cells[group.code_column] = DecimalArray([group.code] * count)
    columns = {index: block.get_column(index).concatenate(cells) for index, cells in new_cells.items()}
    return block.replace(columns=columns, lines=[*block.lines, *[0] * count])


def add_rows(table: Table, count: int) -> Table:
    """Append `count` empty rows to the current series."""
    check_rows(sum(map(len, table.blocks)) + count)
    blocks = list(table.blocks)
    while count > 0:
        last_block = blocks.pop() if blocks and len(blocks[-1]) < BLOCK_ROWS else Block({}, [])
        added_count = min(count, BLOCK_ROWS - len(last_block))
        blocks.append(_extend_block(last_block, added_count, table.current_series.group))
        count -= added_count
    return table._replace(blocks=tuple(blocks))


def insert_row(table: Table, row: RowPosition) -> Table:
    """Insert an empty row of the current series above `row`."""
    check_rows(sum(map(len, table.blocks)) + 1)
    block = insert_empty_rows(table.blocks[row.block_index], [row.row_index], table.current_series.group)
    return _replace_block(table, row.block_index, block)


def insert_empty_rows(block: Block, row_indexes: Sequence[int], group: RowGroup | None = None) -> Block:
    """Insert an empty row above each of `row_indexes`, which must be sorted."""
    size = len(block)
    order = sorted(
        range(size + len(row_indexes)), key=lambda i: (i, 1) if i < size else (row_indexes[i - size], 0)
    )
    return _extend_block(block, len(row_indexes), group).take(order)


def _replace_columns(block: Block, columns: Mapping[int, DecimalArray], typed: set[tuple[int, int]]) -> Block:
    """Return `block` with `columns` replaced, and the (line, column) cells in `typed` recorded as edited."""
    edits = block.edits._replace(typed=block.edits.typed | typed)
    return block.replace(columns={**block.columns, **columns}, edits=edits)


def set_cells(table: Table, row: RowPosition, cells: Mapping[int, DecimalArray]) -> Table:
    """Overwrite cells within one block from `row` downwards. `cells` is keyed by column."""
    block, start = table.blocks[row.block_index], row.row_index
    columns = {i: block.get_column(i).splice(start, start + len(new), new) for i, new in cells.items()}
    typed = {(line, i) for i, new in cells.items() for line in block.lines[start : start + len(new)] if line}
    return _replace_block(table, row.block_index, _replace_columns(block, columns, typed))


def fill_cells(table: Table, position: int, cells: Mapping[int, DecimalArray]) -> Table:
    """Overwrite the listed rows from `position` downwards, appending rows as needed."""
    count = max(map(len, cells.values()))
    table = add_rows(table, position + count - table.listed_count)
    targets = zip(range(count), table.iter_rows(position), strict=False)
    # Rows are contiguous while they share a block and their index advances with the offset.
    for _, run in groupby(targets, lambda target: (target[1].block_index, target[1].row_index - target[0])):
        offsets, rows = zip(*run, strict=True)
        table = set_cells(table, rows[0], {index: values.take(offsets) for index, values in cells.items()})
    return table


def _update_rows(
    table: Table, rows: Iterable[RowPosition], update: Callable[[Block, set[int]], Block]
) -> Task[Table]:
    """Apply `update` to each block with its indexes among `rows`, which must be in table order."""
    blocks = list(table.blocks)
    for index, block_rows in groupby(rows, lambda row: row.block_index):
        blocks[index] = update(blocks[index], {row.row_index for row in block_rows})
        yield index / len(blocks)
    return table._replace(blocks=tuple(blocks))


def _get_source_lines(block: Block, row_indexes: Iterable[int]) -> set[int]:
    return {block.lines[row_index] for row_index in row_indexes} - {0}


def remove_block_rows(block: Block, row_indexes: set[int]) -> Block:
    edits = block.edits._replace(removed=block.edits.removed | _get_source_lines(block, row_indexes))
    return block.take([i for i in range(len(block)) if i not in row_indexes]).replace(edits=edits)


def toggle_excluded(block: Block, row_indexes: set[int]) -> Block:
    edits = block.edits._replace(toggled=block.edits.toggled ^ _get_source_lines(block, row_indexes))
    return block.replace(excluded=block.excluded ^ row_indexes, edits=edits)


def _overwrite_cells(
    table: Table, rows: Iterable[RowPosition], columns: Sequence[int], cell: DecimalArray
) -> Task[Table]:
    """Write the single value `cell` to `columns` in each of `rows`."""

    def overwrite_block(block: Block, row_indexes: set[int]) -> Block:
        sources = [len(block) if i in row_indexes else i for i in range(len(block))]
        new_columns = {index: block.get_column(index).concatenate(cell).take(sources) for index in columns}
        typed = {(line, index) for line in _get_source_lines(block, row_indexes) for index in columns}
        return _replace_columns(block, new_columns, typed)

    return _update_rows(table, rows, overwrite_block)


def _resolve_reading_columns(
    table: Table, rows: Iterable[RowPosition]
) -> tuple[Iterable[RowPosition], Sequence[int], bool]:
    """Return `rows`, the y columns that they refer to, and whether the rows also hold other points."""
    rows = iter(rows)
    if (first_row := next(rows, None)) is None:
        return (), table.selection.ys, table.has_series_in_columns
    is_shared = first_row.reading_column is not None or table.has_series_in_columns
    return chain([first_row], rows), table.get_reading_columns(first_row), is_shared


def remove_rows(table: Table, rows: Iterable[RowPosition]) -> Task[Table]:
    """Remove `rows`. If they also hold other points, clear only the cells that no other point uses."""
    rows, ys, is_shared = _resolve_reading_columns(table, rows)
    if not is_shared:
        return _update_rows(table, rows, remove_block_rows)
    columns = ys if table.shares_x else [*ys, table.selection.x]
    return _overwrite_cells(table, rows, columns, DecimalArray.create_blank(1))


def set_excluded(table: Table, rows: Iterable[RowPosition], excluded: bool) -> Task[Table]:
    """Exclude or include `rows`. If they also hold other points, flag only their own cells."""
    rows, ys, is_shared = _resolve_reading_columns(table, rows)
    columns = ys if is_shared else [*ys, table.selection.x]
    if not is_shared and all(table.find_exclusion_column(column) is None for column in columns):
        changed = (
            row for row in rows if (row.row_index in table.blocks[row.block_index].excluded) != excluded
        )
        return _update_rows(table, changed, toggle_excluded)
    new_columns = (Column("", "text", excludes_in=y) for y in ys if table.find_exclusion_column(y) is None)
    table = table._replace(columns=(*table.columns, *new_columns))
    flag_columns = [index for index in map(table.find_exclusion_column, columns) if index is not None]
    return _overwrite_cells(table, rows, flag_columns, DecimalArray([int(excluded)]))


def count_corrections(table: Table) -> int:
    """Return the number of cells that the user typed, plus source rows that they toggled or removed."""
    count = 0
    for block in table.blocks:
        added_rows = [row_index for row_index, line in enumerate(block.lines) if not line]
        count += sum(cells.missing_cells.get(i) != "" for cells in block.columns.values() for i in added_rows)
        count += sum(line not in block.edits.removed for line, _ in block.edits.typed)
        count += len(block.edits.toggled | block.edits.removed)
    return count


def update_column(table: Table, index: int, **changes: Any) -> Table:
    return table._replace(
        columns=replace_item(table.columns, index, table.columns[index]._replace(**changes))
    )


def normalize_name(name: str) -> str:
    """Return `name` with its whitespace collapsed, truncated to `MAX_LABEL` characters."""
    return " ".join(name.split())[:MAX_LABEL]


def rename_column(table: Table, index: int, name: str) -> Table:
    name = normalize_name(name)
    if name in ("", table.columns[index].name, table.columns[index].label):
        return table
    return update_column(table, index, name=name)._replace(renamed=table.renamed | {index})

"""Select a table's columns and rows. A column is converted from the source when it is first needed."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task, map_with_progress
from leastline.table.block import Block
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.source import Source
from leastline.table.table import ColumnSelection, RowFilter, Table

from .conversion import convert_columns
from .decode.typed_cells import TYPED_POINT
from .group_labels import DITTO_MARKS, fill_group_labels
from .parsers.cells import parse_cells
from .sources.cell_source import CellSource

_MAX_FILTER_COLUMNS, _MAX_FILTER_VALUES = 4, 100
_MAX_LISTED_NAMES = 12


def find_column(table: Table, key: str | int) -> int:
    """Return the index of the column that `key` names, or else of the one at that position from 1."""
    names, text = [column.name for column in table.columns], " ".join(str(key).split())
    labels, quantities = (
        [column.label for column in table.columns],
        [re.split(r" [(\[+]", name)[0] for name in names],
    )
    for candidates in (names, labels, quantities) if isinstance(key, str) else ():
        for fold in (str, str.casefold):
            matches = [index for index, name in enumerate(candidates) if fold(name) == fold(text)]
            if len(matches) > 1:
                positions = ", ".join(str(index + 1) for index in matches)
                raise LeastlineError(
                    f"Columns {positions} are all named {quote_text(text)}: choose one by position."
                )
            if matches:
                return matches[0]
    if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(names):
        return int(text) - 1
    listed = ", ".join(map(quote_text, names[:_MAX_LISTED_NAMES])) + (
        ", …" if len(names) > _MAX_LISTED_NAMES else ""
    )
    raise LeastlineError(f"There is no column {quote_text(text)}; the columns are {listed}.")


def resolve_selection(
    table: Table, order: Sequence[int], selected_columns: Mapping[str, str | int]
) -> ColumnSelection:
    """Return the `selected_columns`, with the first of `order` for an axis that has none."""
    roles = {role: find_column(table, key) for role, key in selected_columns.items()}
    remaining = [index for index in order if index not in roles.values()]
    if "x" in roles and roles["x"] not in order[:2]:  # the default y stays
        remaining.sort(key=lambda index: (table.columns[index].kind == "date", index not in order[1:2]))
    for axis in [axis for axis in "xy" if axis not in roles]:
        if not remaining:
            raise LeastlineError(f"No column of numbers is left for {axis}.")
        roles[axis] = remaining.pop(0)
    return ColumnSelection().assign_roles(roles)


def _align_rows(block: Block, lines: Sequence[int]) -> list[int]:
    """Return the index in `lines` of each row of `block`, which is one past the end for an added row."""
    indexes = {line: index for index, line in enumerate(lines)}
    return [indexes.get(line, len(indexes)) for line in block.lines]


def load_columns(table: Table, indexes: Sequence[int]) -> Task[Table]:
    """Return `table` with the columns at `indexes` converted from the source."""
    source, blocks = table.source, {block.chunk: block for block in table.blocks if block.chunk}
    unloaded = [
        index
        for index in indexes
        if source and index < source.width and any(index not in block.columns for block in blocks.values())
    ]
    if not (source and unloaded):
        return table
    columns, converted = yield from convert_columns(
        CellSource.from_source(source), list(blocks), table.columns[: source.width], unloaded
    )
    converted_by_chunk = {block.chunk: block for block in converted}

    def add_columns(block: Block) -> Block:
        if not block.chunk:
            return block
        arrays, lines = converted_by_chunk[block.chunk].columns, converted_by_chunk[block.chunk].lines
        if block.lines != lines:
            rows = _align_rows(block, lines)
            arrays = {
                index: array.concatenate(DecimalArray.create_blank(1)).take(rows)
                for index, array in arrays.items()
            }
        return block.replace(columns={**arrays, **block.columns})

    return table._replace(
        columns=(*columns, *table.columns[source.width :]),
        blocks=tuple((yield from map_with_progress(add_columns, table.blocks))),
    )


def get_cell_texts(source: Source, block: Block, index: int) -> list[str | None]:
    """Return the source's text of a column in `block`, with None for a row that the user added."""
    if not block.chunk:
        return [None] * len(block)
    cells = CellSource.from_source(source).read_chunk(block.chunk, [index])
    texts: list[str | None] = [cell.strip().replace(TYPED_POINT, ".") for cell in cells.columns[index]]
    return (
        texts
        if block.lines == cells.lines
        else list(map([*texts, None].__getitem__, _align_rows(block, cells.lines)))
    )


def _collect_groups(source: Source, blocks: Sequence[Block], index: int) -> Task[tuple[str, ...]]:
    """Return every value of a text column, or none if they turn out to be many."""
    groups: dict[str | None, None] = {}
    for block_index, block in enumerate(blocks):
        groups |= dict.fromkeys(get_cell_texts(source, block, index))
        if len(groups) > _MAX_FILTER_VALUES:
            return ()
        yield block_index / len(blocks)
    return tuple(group for group in groups if group and group not in DITTO_MARKS)


def load_filter_values(table: Table) -> Task[Table]:
    """Return `table` with the values that a filter offers taken from every row, and not from a sample."""
    columns = list(table.columns)
    for count, index in enumerate([index for index, column in enumerate(columns) if column.groups]):
        is_offered = table.source and count < _MAX_FILTER_COLUMNS
        groups = (
            (yield from _collect_groups(table.source, table.blocks, index))
            if table.source and is_offered
            else ()
        )
        columns[index] = columns[index]._replace(groups=groups)
    return table._replace(columns=tuple(columns))


def _find_equal_texts(value: str, texts: Sequence[str | None], column: Column) -> set[str]:
    """Return the `texts` that mean `value`. In a column of numbers, 20 and 20.0 are equal."""
    cells = [value, *filter(None, set(texts))]
    numbers = parse_cells(cells, column)
    if column.kind != "number" or 0 in numbers.missing_cells:
        return {value}
    return {
        cell
        for row, cell in enumerate(cells)
        if row not in numbers.missing_cells and numbers.mantissas[row] == numbers.mantissas[0]
    }


def apply_row_filter(table: Table, row_filter: RowFilter | None) -> Task[Table]:
    """Return `table` with only the rows that pass `row_filter` visible. Added rows always pass."""
    if row_filter == table.row_filter:
        return table
    source, (index, value) = table.source, row_filter or (0, "")
    texts = yield from map_with_progress(
        lambda block: get_cell_texts(source, block, index) if source and row_filter else [], table.blocks
    )
    table, labels = yield from fill_group_labels(table, index, texts)

    def filter_block(block_index: int) -> Block:
        accepted = {None, *_find_equal_texts(value, labels[block_index], table.columns[index])}
        filtered_rows = frozenset(row for row, text in enumerate(labels[block_index]) if text not in accepted)
        return table.blocks[block_index].replace(filtered_rows=filtered_rows)

    blocks = yield from map_with_progress(filter_block, range(len(table.blocks)))
    return (yield from update_date_origin(table._replace(blocks=tuple(blocks), row_filter=row_filter)))


def filter_rows(table: Table, key: str | int, value: str) -> Task[Table]:
    index = find_column(table, key)
    table = yield from apply_row_filter(table, RowFilter(index, value))
    if not table.row_count:
        raise LeastlineError(f"No row has {quote_text(value)} in {quote_text(table.columns[index].name)}.")
    return table


def update_date_origin(table: Table) -> Task[Table]:
    """Return `table` with a date x counted from the earliest date among its points."""
    if table.x_column.kind != "date":
        return table
    views = [table.select_series(index) for index in range(len(table.series))]

    def list_earliest(block: Block) -> list[Fraction]:
        columns = (
            (block.get_column(view.selection.x), view.get_complete_rows(block, y))
            for view in views
            for y in view.selection.ys
        )
        return [dates[min(rows, key=dates.mantissas.__getitem__)] for dates, rows in columns if rows]

    earliest = yield from map_with_progress(list_earliest, table.blocks)
    return table._replace(
        date_origin=min((date for dates in earliest for date in dates), default=Fraction(0))
    )


def validate_selection(table: Table) -> None:
    for index in (table.selection.y, table.selection.x_error, table.selection.y_error):
        if index is not None and table.columns[index].kind == "date":
            raise LeastlineError(f"{quote_text(table.columns[index].name)} holds dates, which can only be x.")


def select_columns(table: Table, selection: ColumnSelection) -> Task[Table]:
    """Return `table` with another `selection` of columns. Edits and exclusions stay."""
    table = yield from load_columns(table.replace_selection(selection), selection.column_indexes)
    validate_selection(table)
    return (yield from update_date_origin(table))


def have_default_axes_changed(old: Table, new: Table) -> bool:
    """Return whether `new` fits a column that `old` did not use, or joins one that `old` fitted."""
    old_parts, new_parts = (
        {index for column in table.columns for index, _ in column.parts[1:]} for table in (old, new)
    )
    passed_over = {
        index
        for index, column in enumerate(old.columns)
        if any(entry.startswith("values\t") for entry in column.assumed)
    }
    return not (
        (new_parts - old_parts).isdisjoint(old.selection.axes) and passed_over.isdisjoint(new.selection.axes)
    )

"""Report how a table was read: its points, the lines that gave none, and the assumptions."""

from collections.abc import Iterator
from heapq import merge

from leastline.core.errors import LeastlineError, format_count, quote_text
from leastline.table.block import Block, RowPosition
from leastline.table.column import Column
from leastline.table.source import Assumption, SkippedLine
from leastline.table.table import Table

from .decision import ColumnOverrides
from .parsers.cells import classify_cell
from .parsers.units import split_unit


def _describe_missing_cell(name: str, text: str, column: Column) -> str:
    kind, unit = classify_cell(text), split_unit(text)[1]
    if not text:
        return f"{name} is empty"
    if kind == "missing" or (column.missing and kind == "number" and not unit):
        return f"{name} is missing ({quote_text(text)})"
    if unit and column.unit:
        return f"{name} is in {unit} ({quote_text(text)}), and its column in {column.unit}"
    return f"{name} is not a {column.kind if column.is_time else 'number'} ({quote_text(text)})"


def _list_axis_pairs(table: Table) -> list[tuple[int, int]]:
    """Return the x and y columns of all visible points."""
    selections = [series.selection for series in table.visible_series.values()]
    return list(dict.fromkeys((selection.x, y) for selection in selections for y in selection.ys))


def _find_incomplete_points(pairs: list[tuple[int, int]], block: Block) -> list[tuple[int, int, int]]:
    """Return the row, the x column and the y column of each. A run that has ended lacks nothing."""
    has_runs = len({x for x, _ in pairs}) > 1
    missing = ((x, y, block.get_column(x).missing_cells, block.get_column(y).missing_cells) for x, y in pairs)
    return sorted(
        (row, x, y)
        for x, y, missing_xs, missing_ys in missing
        for row in {*missing_xs, *missing_ys} - block.unlisted_rows
        if block.lines[row] and not (has_runs and missing_xs.get(row) == missing_ys.get(row) == "")
    )


def iter_block_skipped_lines(table: Table, block: Block) -> Iterator[SkippedLine]:
    """Yield the lines of `block` that gave no point, in order, as they are numbered in the source's text."""
    pairs = _list_axis_pairs(table)

    def describe_point(row: int, x: int, y: int) -> SkippedLine:
        role, index = ("x", x) if row in block.get_column(x).missing_cells else ("y", y)
        column, text = table.columns[index], block.get_column(index).missing_cells[row]
        return SkippedLine(
            block.lines[row], _describe_missing_cell(column.name if len(pairs) > 1 else role, text, column)
        )

    summaries = sorted(
        SkippedLine(block.lines[row], reason)
        for row, reason in block.summary_rows.items()
        if row not in block.filtered_rows
    )
    return merge(
        block.skipped, summaries, (describe_point(*point) for point in _find_incomplete_points(pairs, block))
    )


def iter_skipped_lines(table: Table) -> Iterator[SkippedLine]:
    """Yield every line of the input that gave no point, in order, except blank lines and the header.

    A row that was no line of the input has line 0, and its reason numbers it.
    """
    source, lines = (
        table.source,
        (line for block in table.blocks for line in iter_block_skipped_lines(table, block)),
    )
    first_line = next((block.chunk.first_line for block in table.blocks if block.chunk), 1)
    for line, reason, is_row in merge(source.skipped if source else (), lines):
        original_line = source.get_original_line(line) if source else line
        prefix = "" if original_line or line < first_line else f"in row {line - first_line + 1}, "
        yield SkippedLine(original_line, prefix + reason, is_row)


def count_skipped(table: Table) -> int:
    pairs = _list_axis_pairs(table)
    lines = [
        *(table.source.skipped if table.source else ()),
        *(line for block in table.blocks for line in block.skipped),
    ]
    return sum(line.is_row for line in lines) + sum(
        len(_find_incomplete_points(pairs, block)) + len(block.summary_rows.keys() - block.filtered_rows)
        for block in table.blocks
    )


def is_single_column(table: Table) -> bool:
    source = table.source
    return source is not None and sum(column.is_numeric for column in table.columns[: source.width]) == 1


def require_points(table: Table) -> Table:
    """Return `table`, or raise an error if no row of it is complete."""
    if not any(map(table.get_complete_rows, table.blocks)):
        first = next((line for line in iter_skipped_lines(table) if line.is_row), None)
        cause = f": {f'on line {first.line}, ' if first.line else ''}{first.reason}" if first else ""
        if first or table.source:
            raise LeastlineError(f"No row has both an x and a y{cause}.")
    return table


def describe_import(table: Table, point_count: int) -> str:
    source, pairs, series_count = table.source, _list_axis_pairs(table), len(table.visible_series)
    origin = f"{table.x_column.name} and {table.y_column.name}"
    if len(pairs) > 1:
        origin = f"{len({index for pair in pairs for index in pair})} columns"
    elif source and is_single_column(table) and table.selection.x == source.width:
        origin = f"{table.y_column.name}, fitted against its row number"
    skipped_count = count_skipped(table)
    return "".join(
        (
            f"{format_count(point_count, 'point')} from {origin}",
            f", in {series_count} series" if series_count > 1 else "",
            f" where {table.columns[table.row_filter.column].name} is {table.row_filter.value}"
            if table.row_filter
            else "",
            f" on sheet {source.options.sheet}" if source and len(source.sheets) > 1 else "",
            f"; {format_count(skipped_count, 'reading' if len(pairs) > 1 else 'row')} skipped"
            if skipped_count
            else "",
        )
    )


def _list_summary_assumptions(table: Table) -> list[Assumption]:
    """Return the assumption about those summary rows that would otherwise be points."""
    rows = [
        RowPosition(index, row)
        for index, block in enumerate(table.blocks)
        for row in block.summary_rows.keys() - block.filtered_rows
        if not any(row in block.get_column(axis).missing_cells for axis in table.selection.axes)
    ]
    if len(rows) > 1:
        return [Assumption(f"{len(rows):,} rows are totals or summaries", "Fit them", "sums", "all", True)]
    return [
        Assumption(
            f"the row {table.format_coordinates(row)} is a total or summary", "Fit it", "sums", "all", True
        )
        for row in rows
    ]


def get_assumptions(table: Table) -> list[Assumption]:
    """Return the assumptions about the rows and about the columns in use, and why others are not in use."""
    if not (source := table.source):
        return []
    assumptions = [
        *source.assumptions,
        *(_list_summary_assumptions(table) if source.options.sums != "skip" else ()),
    ]
    used = {*table.selection.column_indexes, *(index for pair in _list_axis_pairs(table) for index in pair)}
    grouping = (
        table.row_filter and table.row_filter.column,
        None if table.code_column is None else table.columns[table.code_column].codes_of,
    )
    for index, column in enumerate(table.columns):
        # By the word that reverses an assumption, whether it is shown.
        is_shown = {
            "empty": index in grouping,
            "values": index not in used,
            "text": index not in grouping,
            "numbers": index in used or not column.is_numeric,
            "labels": index in used or (column.kind == "text" and index not in grouping),
        }
        stored = ColumnOverrides(source.options, index).list_assumptions(column)
        assumptions += (
            item for item in stored if is_shown.get(str(item.answer).rpartition("=")[2], index in used)
        )
    return assumptions

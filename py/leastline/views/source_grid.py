"""A range of a table's source as a grid: how each line was read, and each column's type and role."""

from bisect import bisect
from typing import Literal, NamedTuple

from leastline.document.document import Document
from leastline.document.grouping import get_grouping_column
from leastline.reader.dialect.tokenizer import find_line_start, is_blank, split_lines
from leastline.reader.report import iter_block_skipped_lines
from leastline.reader.sources.cell_source import CellSource
from leastline.table.column import Column
from leastline.table.source import Chunk
from leastline.table.table import Table

type LineStatus = Literal["header", "data", "skipped", "blank"]

# The labels of the types, by the word of `read_as` that selects each.
COLUMN_TYPES = {
    "numbers": "Number",
    "dates": "Date",
    "hours": "Time, h:mm",
    "minutes": "Time, m:ss",
    "text": "Text",
}


class SourceLine(NamedTuple):
    number: int  # in the source's text
    status: LineStatus
    reason: str  # why the line is skipped, or why a data row is not fitted
    cells: list[str]


def get_column_type(column: Column) -> str:
    """Return the key of `COLUMN_TYPES` that describes `column`."""
    if column.kind == "duration":
        return "minutes" if column.order in ("ms", "mmss") else "hours"
    return {"number": "numbers", "date": "dates"}.get(column.kind, "text")


def get_column_roles(document: Document) -> dict[int, str]:
    """Return the role of each column in use: x, y, x_error, y_error or group."""
    table = document.table
    roles = {index: role for role, index in document.role_columns.items()}
    for series in table.series:
        roles |= {series.selection.x: "x"} | dict.fromkeys(series.selection.ys, "y")
    group = get_grouping_column(table)
    return roles if group is None else roles | {group: "group"}


def _locate_lines(table: Table, numbers: range) -> Chunk:
    """Return the lines `numbers` of the source. The search starts at the nearest block above them."""
    assert table.source
    chunks = [Chunk(0, 0, 1), *table.chunks]
    nearest = chunks[bisect(chunks, numbers.start, key=lambda chunk: chunk.first_line) - 1]
    text = table.source.text[nearest.start :]
    start, stop = (
        nearest.start + find_line_start(text, number - nearest.first_line + 1)
        for number in (numbers.start, numbers.stop)
    )
    return Chunk(start, stop, numbers.start)


def _classify_lines(table: Table, lines: Chunk) -> dict[int, tuple[LineStatus, str]]:
    """Return the status and the reason of each skipped line and row, in the blocks that overlap `lines`."""
    assert table.source
    statuses: dict[int, tuple[LineStatus, str]] = {
        line.line: ("skipped", line.reason) for line in table.source.skipped
    }
    for block in table.blocks:
        if not (block.chunk and block.chunk.start < lines.stop and lines.start < block.chunk.stop):
            continue
        statuses |= dict.fromkeys(block.lines, ("data", ""))
        statuses |= {block.lines[row]: ("data", "excluded from the fit") for row in block.excluded}
        statuses |= {block.lines[row]: ("data", "not among the selected rows") for row in block.filtered_rows}
        statuses |= dict.fromkeys(block.edits.removed, ("skipped", "it was removed from the points"))
        complete_lines = {block.lines[row] for row in table.get_complete_rows(block)}
        for line, reason, _ in iter_block_skipped_lines(table, block):
            # A row with several readings is data if one of them is a point.
            statuses[line] = ("data" if line in complete_lines else "skipped", reason)
    return statuses


def list_source_lines(table: Table, numbers: range) -> list[SourceLine]:
    """Return those of the lines `numbers` that the source of `table` has."""
    source = table.source
    assert source
    chunk = _locate_lines(table, numbers)
    statuses = _classify_lines(table, chunk)
    rows = CellSource.from_source(source).read_chunk(chunk, range(source.width))
    row_cells = dict(zip(rows.lines, map(list, zip(*rows.columns.values(), strict=True)), strict=True))
    first_line = table.chunks[0].first_line if table.chunks else 1
    texts, split_cells = split_lines(source.text[chunk.start : chunk.stop], source.dialect.separator)
    lines, outer_lines = [], {line.line for line in source.skipped}
    for number, text, cells in zip(numbers, texts, split_cells, strict=False):
        if is_blank(text):
            lines.append(SourceLine(number, "blank", "", []))
        elif number < first_line and number not in statuses:
            lines.append(SourceLine(number, "header", "", row_cells.get(number) or cells))
        else:
            status, reason = statuses.get(number, ("skipped", "not a row of the table"))
            is_row = number in row_cells and first_line <= number and number not in outer_lines
            lines.append(SourceLine(number, status, reason, row_cells[number] if is_row else [text]))
    return lines

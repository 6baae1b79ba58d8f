"""Resolve merged cells. A value applies to each row that it spans, and only to the first column."""

from leastline.core.tasks import Task
from leastline.reader.decode.typed_cells import TYPED_POINT

from .cell_text import clean_text, is_numeric
from .sheet import CellRange, Sheet

_MAX_HEADER_ROWS = 4


def _clear_covered_cells(sheet: Sheet, merged: CellRange) -> None:
    """Empty all but the first cell of `merged`. Covered cells may still contain earlier values."""
    for column in filter(merged.columns.__contains__, sheet.columns):
        rows = slice(merged.rows.start + (column == merged.columns.start), merged.rows.stop)
        sheet.columns[column][rows] = [""] * len(sheet.columns[column][rows])


def _is_header_name(sheet: Sheet, merged: CellRange) -> bool:
    """Return whether `merged` is a name that spans a multi-row header, rather than a label of data rows."""
    rows, column = merged.rows, merged.columns.start
    if (
        len(merged.columns) > 1
        or not 1 < len(rows) <= _MAX_HEADER_ROWS
        or sheet.count_numeric_cells(rows.start)
    ):
        return False
    if column not in sheet.get_row(rows.start) or not sheet.count_numeric_cells(rows.stop):
        return False
    return is_numeric(sheet.get_row(rows.stop).get(column, "")) or not sheet.count_numeric_cells(rows[-1])


def _join_header_rows(sheet: Sheet, rows: range) -> None:
    """Move the header in `rows` to its last row: "Abs" merged above "1" and "2" gives "Abs 1" and "Abs 2"."""
    for merged in sheet.merged_ranges:
        if merged.rows.start in rows and (name := sheet.get_row(merged.rows.start).get(merged.columns.start)):
            for column in filter(merged.columns.__contains__, sheet.get_row(rows.stop)):
                sheet.set_cell(merged.rows.start, column, name)
    for column, cells in sheet.columns.items():
        name = clean_text(" ".join(dict.fromkeys(cells[rows.start : rows.stop])).replace(TYPED_POINT, "."))
        sheet.set_cells(rows.start, column, [""] * (len(rows) - 1) + [name])


def resolve_merged_cells(sheet: Sheet) -> Task[None]:
    header_rows, row_count = range(0), sheet.row_count
    for merged in sheet.merged_ranges:
        _clear_covered_cells(sheet, merged)
        yield 1.0
    for merged in sorted(sheet.merged_ranges, key=lambda merged: merged.rows.start):
        if not header_rows and _is_header_name(sheet, merged):
            header_rows = merged.rows
            _join_header_rows(sheet, header_rows)
        if merged.rows.start not in header_rows and (
            text := sheet.get_row(merged.rows.start).get(merged.columns.start)
        ):
            # Empty rows stay empty, so a title or a data row that is merged only for height is one row.
            for row in range(merged.rows.start + 1, min(merged.rows.stop, row_count)):
                if sheet.get_row(row):
                    sheet.set_cell(row, merged.columns.start, text)
                yield 1.0

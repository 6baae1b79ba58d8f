"""Lay out a sheet as a rectangular, tab-separated grid."""

from itertools import pairwise, zip_longest

from leastline.core.limits import check_bytes, check_columns
from leastline.core.tasks import Task

from .sheet import ROWS_PER_STEP, Sheet

_MAX_EMPTY_COLUMNS = 25  # a wider gap becomes one empty column


def list_grid_columns(sheet: Sheet) -> list[int]:
    """Return the indexes of the columns of `sheet` that the grid contains, from the first non-empty one."""
    filled_columns = sorted(column for column, cells in sheet.columns.items() if any(cells))
    columns = filled_columns[:1]
    for previous, column in pairwise(filled_columns):
        gap = range(previous + 1, column)
        columns += [*(gap if len(gap) <= _MAX_EMPTY_COLUMNS else gap[:1]), column]
    check_columns(len(columns))
    return columns


def format_grid(sheet: Sheet, columns: list[int]) -> Task[str]:
    """Return `columns` of `sheet` as one line per row. An empty row is an empty line."""
    empty_row, chunks, length = "\t" * (len(columns) - 1), [], 0
    for start in range(0, row_count := sheet.row_count, ROWS_PER_STEP):
        slices = (sheet.columns[column][start : start + ROWS_PER_STEP] for column in columns)
        lines = map("\t".join, zip_longest(*slices, fillvalue=""))
        chunks.append("\n".join(["" if line == empty_row else line for line in lines]) + "\n")
        check_bytes(length := length + len(chunks[-1]), "The workbook's text")
        yield start / row_count
    return "".join(chunks)

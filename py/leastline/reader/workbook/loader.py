"""Select a sheet of a workbook, and load its cells."""

import re
from itertools import islice
from typing import NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import check_columns
from leastline.core.tasks import Task

from .cell_text import UNCALCULATED, is_numeric
from .containers import open_workbook
from .grid import format_grid, list_grid_columns
from .merged_cells import resolve_merged_cells
from .percentages import unify_percentages
from .sheet import Sheet, Workbook

_SAMPLE_ROWS, _SAMPLE_CELLS_PER_ROW = 500, 10
_DATE_OR_TIME = re.compile(r"-?\d+(?:[-/:]\d|\.\d+\.\d)")


class SheetCells(NamedTuple):
    """The cells of one sheet.

    Line n of `text` is row n, and ends in a newline. Cells are separated by tabs, are never quoted, and
    contain no tab or line break. All non-empty lines have the same number of cells. A numeric cell has
    TYPED_POINT for its decimal point.
    """

    text: str
    name: str
    sheet_names: tuple[str, ...]  # visible sheets first
    hidden_lines: frozenset[int]  # non-empty lines only, from 1
    hidden_columns: frozenset[int]  # from 0, as counted in `text`


def _score_sheet(sheet: Sheet) -> tuple[bool, bool, int]:
    """Return whether `sheet` has measurements, whether it has a table, and its count of numeric cells.

    A table is two visible rows with two numeric cells each. Measurements are a table that is not only
    dates and times.
    """
    visible_rows = (row for row in range(sheet.row_count) if row not in sheet.hidden_rows)
    sample = [
        list(islice(filter(is_numeric, sheet.get_row(row).values()), _SAMPLE_CELLS_PER_ROW))
        for row in islice(visible_rows, _SAMPLE_ROWS)
    ]
    table_rows = [cells for cells in sample if len(cells) >= 2]
    is_log = all(_DATE_OR_TIME.match(cell) for cells in table_rows for cell in cells)
    return len(table_rows) >= 2 and not is_log, len(table_rows) >= 2, sum(map(len, sample))


def _list_candidates(workbook: Workbook, sheet_name: str) -> list[str]:
    """Return the sheets that match `sheet_name` in any case, or the visible sheets if it is empty."""
    names = list(workbook.visibility)
    if not sheet_name:
        return [name for name in names if workbook.visibility[name]] or names
    if matches := [name for name in names if name.casefold() == sheet_name.casefold()]:
        return [sheet_name] if sheet_name in matches else matches
    raise LeastlineError(
        f"There is no sheet {quote_text(sheet_name)}; the sheets are {', '.join(map(quote_text, names))}."
    )


def _select_sheet(workbook: Workbook, names: list[str]) -> Task[tuple[str, Sheet]]:
    """Return the first of the sheets `names` that has measurements, or else the one with the best score."""
    best_score, best_name, best_sheet = (False, False, -1), names[0], Sheet()
    for name in names:
        sheet = yield from workbook.read_sheet(name)
        check_columns(len(sheet.columns))
        yield from resolve_merged_cells(sheet)
        if (score := _score_sheet(sheet)) > best_score:
            best_score, best_name, best_sheet = score, name, sheet
        has_measurements, has_table, _ = best_score
        if has_measurements:
            break
    if not has_table and any(UNCALCULATED in cells for cells in best_sheet.columns.values()):
        raise LeastlineError(
            f"Formulas on sheet {quote_text(best_name)} have no results yet: "
            "open the workbook, and save it again."
        )
    return best_name, best_sheet


def load_sheet(data: bytes, sheet_name: str) -> Task[SheetCells]:
    """Return the cells of the sheet `sheet_name` in `data`, or of the default sheet if that is empty."""
    try:
        workbook = yield from open_workbook(data)
        name, sheet = yield from _select_sheet(workbook, _list_candidates(workbook, sheet_name))
    except LeastlineError:
        raise
    except Exception:  # the zip, XML and xls parsers raise many exception types
        raise LeastlineError(
            "This workbook cannot be opened: it is damaged, encrypted or of another kind."
        ) from None
    yield from unify_percentages(sheet)
    columns = list_grid_columns(sheet)
    return SheetCells(
        text=(yield from format_grid(sheet, columns)),
        name=name,
        sheet_names=tuple(sorted(workbook.visibility, key=lambda name: not workbook.visibility[name])),
        hidden_lines=frozenset(row + 1 for row in sheet.hidden_rows if sheet.get_row(row)),
        hidden_columns=frozenset(
            index
            for index, column in enumerate(columns)
            if any(column in run for run in sheet.hidden_columns)
        ),
    )

"""The cells of a sheet, stored by column. Row and column indexes count from 0."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from leastline.core.limits import LimitExceededError, check_cells, check_rows
from leastline.core.tasks import Task

from .cell_text import is_numeric

ROWS_PER_STEP = 1000
_MAX_SHEETS = 1000


def check_sheet_count(sheet_count: int) -> None:
    if sheet_count > _MAX_SHEETS:
        raise LimitExceededError(f"The workbook has more sheets than the limit of {_MAX_SHEETS:,}.")


class CellRange(NamedTuple):
    rows: range
    columns: range


class Sheet:
    def __init__(self, cell_count: int = 0) -> None:
        """`cell_count` is the number of cells of other sheets that count towards the limit."""
        self.cell_count = cell_count
        # Each list ends at the last cell that was set. An empty cell is "", and no cell contains a tab.
        self.columns: defaultdict[int, list[str]] = defaultdict(list)
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[range] = []
        self.merged_ranges: list[CellRange] = []

    def set_cells(self, first_row: int, column: int, texts: list[str]) -> None:
        assert first_row >= 0, "row numbers start at 1"
        cells, row_count = self.columns[column], first_row + len(texts)
        self.cell_count += max(row_count - len(cells), 0)
        check_rows(row_count)
        check_cells(self.cell_count)
        cells += [""] * (first_row - len(cells))
        cells[first_row:row_count] = texts

    def set_cell(self, row: int, column: int, text: str) -> None:
        if len(cells := self.columns[column]) == row:
            cells.append(text)  # not counted: the limit on the file's size bounds cells that are set singly
        else:
            self.set_cells(row, column, [text])

    def get_row(self, row: int) -> dict[int, str]:
        """Return the non-empty cells of `row` by column."""
        return {
            column: cells[row] for column, cells in self.columns.items() if row < len(cells) and cells[row]
        }

    def count_numeric_cells(self, row: int) -> int:
        return sum(map(is_numeric, self.get_row(row).values()))

    @property
    def row_count(self) -> int:
        return max(map(len, self.columns.values()), default=0)


class Workbook(NamedTuple):
    visibility: Mapping[str, bool]  # by sheet name, in the workbook's order
    read_sheet: Callable[[str], Task[Sheet]]

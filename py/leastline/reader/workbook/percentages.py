"""Convert columns that mix fractions and percentages to one scale. In a spreadsheet, 0.11 equals 11%."""

import re
from itertools import groupby
from statistics import median

from leastline.core.tasks import Task
from leastline.reader.decode.typed_cells import TYPED_POINT

from .cell_text import format_number, format_percentage
from .sheet import Sheet

_NUMBER = rf"-?\d++(?:[.{TYPED_POINT}]\d++)?+(?:e[-+]\d++)?+"
# A plain 11 beside 20% lacks its sign, and is not 1100%. The two readings differ by a factor of 100, and
# this is its geometric midpoint.
_MAX_SCALE_RATIO = 10


def _parse_numbers(cells: list[str], rows: list[int], suffix: str) -> dict[int, float]:
    """Return, by row, the values of those `cells` in `rows` that are a number followed by `suffix`."""
    pattern = re.compile(f"({_NUMBER}){suffix}")
    return {
        row: float(match[1].replace(TYPED_POINT, "."))
        for row in rows
        if (match := pattern.fullmatch(cells[row]))
    }


def _rescale_cells(cells: list[str], rows: list[int]) -> None:
    """Convert the numbers among `cells` in `rows` to the scale of their majority."""
    fractions, percentages = _parse_numbers(cells, rows, ""), _parse_numbers(cells, rows, "%")
    typical_fraction = median([abs(value) for value in fractions.values() if value] or [0])
    if 100 * typical_fraction > _MAX_SCALE_RATIO * max(map(abs, percentages.values()), default=0) > 0:
        return
    for row, value in min(fractions, percentages, key=len).items():
        cells[row] = format_percentage(value) if row in fractions else format_number(value / 100)


def unify_percentages(sheet: Sheet) -> Task[None]:
    """Rescale the mixed columns of each table in `sheet`. A row without numbers ends a table."""
    for cells in sheet.columns.values():
        text = "\n".join(["", *cells, ""])
        if re.search(r"%(?<=\d%)\n", text) and re.search(rf"\n{_NUMBER}\n", text):
            for _, run in groupby(range(len(cells)), lambda row: sheet.count_numeric_cells(row) > 0):
                rows = list(run)
                # A first row with fewer numbers than the next is a header that numbers its columns.
                has_header = sheet.count_numeric_cells(rows[0]) < sheet.count_numeric_cells(rows[0] + 1)
                _rescale_cells(cells, rows[1:] if has_header else rows)
                yield 1.0

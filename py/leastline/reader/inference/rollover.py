"""Times of day that run through midnight, and months and days that run through New Year."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import accumulate, pairwise

from leastline.core.errors import quote_text
from leastline.core.tasks import Task, map_with_progress
from leastline.core.time_format import EPOCH
from leastline.reader.decision import ask, assume
from leastline.reader.parsers.dates import PLACEHOLDER_YEAR
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

from .column_cells import ColumnCells

_DAY = 86400
_LEAP_DAY = (date(PLACEHOLDER_YEAR, 2, 29) - EPOCH.date()).days * _DAY
_PERIODS = {"month_name": 12, "no_year": 366 * _DAY}


def _list_values(numbers: DecimalArray) -> list[float]:
    return [value for row, value in enumerate(numbers.floats) if row not in numbers.missing_cells]


def _find_direction(values: Sequence[float], period: int, is_clock: bool, has_groups: bool) -> int:
    """Return 1 if `values` fall only to start a new cycle, -1 for the reverse, and otherwise 0."""
    steps = [after - before for before, after in pairwise(values)]
    for direction in (1,) if is_clock else (1, -1):
        backward = [direction * step for step in steps if direction * step < 0]
        largest = max(direction * step for step in steps)
        # The step into the next day must be like the others. One into the next year need only be short.
        max_step = min(max(2 * largest, 0 if is_clock else period / 4), period / 2)
        # Each of several series may start the same cycle again.
        is_one_cycle = len(backward) == 1 and direction * (values[-1] - values[0]) < 0
        if backward and largest > 0 and -period < min(backward) <= max(backward) <= max_step - period:
            return direction if is_one_cycle or not has_groups else 0
    return 0


def _decide_years(
    cells: ColumnCells, column: Column, days: Sequence[tuple[int, float]]
) -> Callable[[int, float], int]:
    """Return the shift into years whose Februaries are right, for `days` given as cycle and seconds."""
    first, last = min(days), max(days)
    crossed = [cycle for cycle in range(first[0], last[0] + 1) if first < (cycle, _LEAP_DAY) < last]
    leap_cycles = [cycle for cycle, seconds in days if 0 <= seconds - _LEAP_DAY < _DAY]
    if crossed and not leap_cycles:
        if not (answer := cells.overrides.find("leap", "common")):
            statement = f"The days in {quote_text(column.name)} have no year, and pass the end of February"
            cells.resolve(ask(column, statement, {"common": "a February of 28 days", "leap": "one of 29"}))
        leap_cycles = crossed if answer == "leap" else []
    first_year = PLACEHOLDER_YEAR - min(leap_cycles) if leap_cycles else PLACEHOLDER_YEAR + 1 - first[0]

    def get_shift(cycle: int, seconds: float) -> int:
        month = (EPOCH.date() + timedelta(seconds // _DAY)).replace(day=1)
        return (month.replace(year=min(max(first_year + cycle, 1), 9999)) - month).days * _DAY

    return get_shift


def unroll_cycles(
    cells: ColumnCells, column: Column, arrays: list[DecimalArray]
) -> Task[tuple[Column, list[DecimalArray]]]:
    """Return `arrays` with each later cycle counted on, so that 0:01 after 23:59 is 24:01."""
    is_clock = column.kind == "duration" and column.order not in ("ms", "mmss")
    if not (period := _DAY if is_clock else _PERIODS.get(column.spelling)):
        return column, arrays
    values = [value for block in (yield from map_with_progress(_list_values, arrays)) for value in block]
    if len(values) < 2 or (
        is_clock and (values == sorted(values) or not 0 <= min(values) <= max(values) <= _DAY)
    ):
        return column, arrays
    answer, has_groups = (
        cells.overrides.find("continued", "restarted"),
        any(other.groups for other in cells.columns),
    )
    direction = (
        int(answer == "continued") if answer else _find_direction(values, period, is_clock, has_groups)
    )
    if direction and not answer:
        boundary, label = (
            ("midnight", "Keep them in one day") if is_clock else ("New Year", "Keep them in one year")
        )
        column = cells.resolve(assume(column, f"the times run through {boundary}", "restarted", label))
    cycles = accumulate(
        (direction * (direction * (after - before) < 0) for before, after in pairwise(values)), initial=0
    )
    pairs = list(zip(cycles, values, strict=True))
    get_shift = (
        _decide_years(cells, column, pairs)
        if column.spelling == "no_year"
        else lambda cycle, _: cycle * period
    )
    shifts = (get_shift(cycle, value) for cycle, value in pairs)

    def shift_block(numbers: DecimalArray) -> DecimalArray:
        scale = int(1 / numbers.unit)
        mantissas = [
            0 if row in numbers.missing_cells else mantissa + next(shifts) * scale
            for row, mantissa in enumerate(numbers.mantissas)
        ]
        return DecimalArray(mantissas, numbers.exponent, numbers.missing_cells)

    column = column._replace(spelling="past_midnight") if direction and is_clock else column
    return column, (yield from map_with_progress(shift_block, arrays))

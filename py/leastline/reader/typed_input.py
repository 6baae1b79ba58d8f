"""Parse what the user types into a field: one number, or the cells of a column."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from fractions import Fraction

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.number_format import format_exact
from leastline.core.time_format import EPOCH
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

from .decision import Decision
from .inference.date_format import ask_date_order, collect_order_evidence
from .inference.decimal_separator import ask_decimal_separator
from .parsers.cells import parse_cells
from .parsers.dates import TIME_ZONE, is_date
from .parsers.numbers import collect_decimal_evidence

_DAY = 86400
_HALF_YEAR = 183 * _DAY
_RATIO = re.compile(r"([^\s/]*\d) */ *([^\s/]*\d)")
_AMBIGUOUS_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}(?P<separator>[.,])\d{3}")

type Bounds = tuple[Fraction, Fraction]


def _create_ambiguity_error(decision: Decision[Column], remedy: str = "") -> LeastlineError:
    readings = " or ".join(sorted(decision.alternatives.values()))
    return LeastlineError(
        f"Does {quote_text(decision.example)} mean {readings}? Write it as {remedy or readings}."
    )


def _parse_typed_dates(cells: Sequence[str], column: Column) -> DecimalArray:
    """Parse dates in the order that they prove, or else in that of their column."""
    is_zoned = column.spelling == "zoned"
    for cell in filter(is_date, cells):
        if bool(TIME_ZONE.search(cell)) != is_zoned:
            mismatch = "a time zone, and {} has none" if is_zoned else "no time zone, and {} has one"
            raise LeastlineError(f"The fitted times have {mismatch.format(quote_text(cell))}.")
    is_digits = column.spelling == "digits" and "-" not in "".join(cells)
    column = column._replace(spelling=column.spelling if is_digits or not column.has_year else "")
    proven, ambiguous_cell = collect_order_evidence(cells, column.spelling)
    orders = proven or ({"dmy"} if "." in ambiguous_cell else {column.order} & {"dmy", "mdy"})
    if ambiguous_cell and len(orders) != 1:
        raise _create_ambiguity_error(
            ask_date_order(column, ambiguous_cell), "year-month-day" if column.has_year else ""
        )
    return parse_cells(cells, column._replace(order=min(orders, default="dmy")))


def _move_to_nearest_year(date: Fraction, reference: Fraction) -> Fraction | None:
    """Return `date` in the year that is nearest to `reference`, or None if that has no 29 February."""
    day, year = EPOCH + timedelta(date // _DAY), (EPOCH + timedelta(reference // _DAY)).year
    years = [y for y in (year - 1, year, year + 1) if y % 4 == 0 < y % 100 or (day.month, day.day) != (2, 29)]
    dates = (date + (day.replace(year=y) - day).days * _DAY for y in years)
    return next((value for value in dates if -_HALF_YEAR < value - reference <= _HALF_YEAR), None)


def _move_to_nearest_day(time: Fraction, reference: Fraction) -> Fraction:
    """Return 1:30 as 25:30 where the data ran through midnight."""
    return time + max(round((reference - time) / _DAY), 0) * _DAY if 0 <= time < _DAY else time


def _move_times(
    times: DecimalArray, reference: Fraction, move: Callable[[Fraction, Fraction], Fraction | None]
) -> DecimalArray:
    """Return each of `times` moved nearest to the one before it."""
    mantissas, missing_cells = list(times.mantissas), dict(times.missing_cells)
    for row in sorted(set(range(len(times))) - missing_cells.keys()):
        if (value := move(times[row], reference)) is None:
            mantissas[row], missing_cells[row] = 0, "29 Feb"
        else:
            mantissas[row], reference = int(value / times.unit), value
    return DecimalArray(mantissas, times.exponent, missing_cells)


def parse_typed_cells(
    cells: Sequence[str], column: Column, reference: Fraction | None = None
) -> DecimalArray:
    """Parse `cells` for `column`. A point is decimal whatever the source used, since the table shows points.

    `reference` is a value of the column, which gives a date its year, or a time its day.
    """
    if column.kind == "date":
        dates = _parse_typed_dates(cells, column)
        return (
            dates
            if column.has_year or reference is None
            else _move_times(dates, reference, _move_to_nearest_year)
        )
    if column.kind == "duration":
        times = parse_cells(cells, column)
        return (
            _move_times(times, reference, _move_to_nearest_day)
            if column.spelling == "past_midnight" and reference
            else times
        )
    evidence = collect_decimal_evidence(cells, column.unit)
    if "," in evidence.ambiguous_cell and len(evidence.proven) != 1:
        raise _create_ambiguity_error(ask_decimal_separator(column, evidence.ambiguous_cell))
    spelling = column.spelling or ("scaled" if column.unit else "fraction")
    return parse_cells(
        cells, column._replace(decimal=max(evidence.proven, default="point"), spelling=spelling)
    )


def parse_typed_numbers(
    cells: Sequence[str], column: Column = Column(""), reference: Fraction | None = None
) -> list[Fraction]:
    numbers = parse_typed_cells(cells, column, reference)
    for text in numbers.missing_cells.values():
        raise LeastlineError(f"{quote_text(text)} is not a {column.kind if column.is_time else 'number'}.")
    return [numbers[row] for row in range(len(numbers))]


def is_near_bounds(value: Fraction, bounds: Bounds | None) -> bool:
    """Return whether `value` is within `bounds`, widened on each side by twice their width."""
    if bounds is None:
        return False
    low, high = bounds
    return low - 2 * (high - low) <= value <= high + 2 * (high - low)


def parse_typed_number(
    text: str, unit: str = "", decimal_separator: str = "", bounds: Bounds | None = None
) -> Fraction:
    """Return the number in `text`, which may end in `unit`. A ratio such as 1/3 stays exact.

    15,230 and 15.230 follow `decimal_separator`, which is the table's. They are refused as ambiguous if
    only their other interpretation is near `bounds`, the range of the data.
    """
    text = text.strip()
    if ratio := _RATIO.fullmatch(text):
        numerator, denominator = map(parse_typed_number, ratio.groups())
        if not denominator:
            raise LeastlineError(f"The denominator of {quote_text(text)} is 0.")
        return numerator / denominator
    match = _AMBIGUOUS_THOUSANDS.fullmatch(text.removesuffix(unit).strip())
    if not (match and decimal_separator) or (match["separator"] == "." and decimal_separator == "point"):
        return parse_typed_numbers([text], Column("", unit=unit))[0]
    as_decimal = parse_typed_number(match[0].replace(",", "."))
    as_thousands = 1000 * as_decimal
    is_decimal = match["separator"] == "," and decimal_separator == "comma"
    value, alternative = (as_decimal, as_thousands) if is_decimal else (as_thousands, as_decimal)
    if is_near_bounds(value, bounds) or not is_near_bounds(alternative, bounds):
        return value
    if match["separator"] == ".":
        return as_decimal  # the page's table shows decimal points, whatever the source used
    raise LeastlineError(
        f"Does {quote_text(text)} mean {format_exact(as_decimal)} or {format_exact(as_thousands)}? "
        "Write it as one of those."
    )

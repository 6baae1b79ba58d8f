"""Parse cells such as 1:02:03 as seconds."""

import re
from collections.abc import Sequence

from leastline.table.decimal_array import DecimalArray

from .dates import convert_hour
from .number_shapes import normalize_text
from .numbers import format_source_cell

TWELVE_HOUR_TIME = re.compile(r"(0?\d|1[0-2])(:\d\d(?::\d\d)?|\.[0-5]\d)? ?([AaPp])\.? ?[Mm]\.?")
# Some phones write a colon before the milliseconds.
_DURATION = re.compile(
    r"(?:(\d{1,6}) days?,? )?(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d))?"
    r"(?:(?:[.,]|:(?=\d{3}$))(\d{1,9}))?(?: ?([AaPp])[Mm])?"
)
# By a column's order. A spreadsheet shows 9.30 as 9.3, and 10.00 as 10.
_WITHOUT_COLONS = {
    "hhmm": re.compile(r"(\d\d?)\.?([0-5]\d)\.?([0-5]\d)|(\d\d?)(?:[.,]?([0-5]\d)|[.,]([0-5]))?(?: ?\w+)??"),
    "mmss": re.compile(r"(\d{1,3})(?:[.,]([0-5]\d?))?"),
}
_WITH_UNITS = re.compile(
    r"(?:(?P<hours>\d{1,6}) ?h(?:rs?)? ?(?:(?P<bare>\d\d)$)?)?(?:(?P<minutes>\d{1,6}) ?m(?:ins?)? ?)?"
    r"(?:(?P<seconds>\d{1,6})(?P<fraction>[.,]\d{1,9})? ?s(?:ec)?)?"
)


def _normalize_duration(cell: str, order: str) -> str:
    """Return other formats with colons: 3 p.m., 1h 30m, and those that only `order` makes durations."""
    text = normalize_text(format_source_cell(cell))
    if match := TWELVE_HOUR_TIME.fullmatch(text):
        return f"{match[1]}{(match[2] or ':00').replace('.', ':')} {match[3]}m"
    if order in _WITHOUT_COLONS and (match := _WITHOUT_COLONS[order].fullmatch(text)):
        first, *others = filter(None, match.groups())
        return ":".join([first, *(field.ljust(2, "0") for field in others or ["0"])])
    if text and (match := _WITH_UNITS.fullmatch(text)):
        hours, minutes, seconds = (int(match[field] or 0) for field in ("hours", "minutes", "seconds"))
        minutes += int(match["bare"] or 0) + 60 * hours + seconds // 60
        return f"{minutes // 60}:{minutes % 60:02}:{seconds % 60:02}{match['fraction'] or ''}"
    # A stopwatch omits the minutes while they are 0.
    match = re.fullmatch(r"([0-5]?\d)([.,]\d+)?", text) if order == "ms" else None
    return f"0:{match[1]:0>2}{match[2] or ''}" if match else text


def is_duration(cell: str) -> bool:
    """Return whether `cell` has the shape of a duration. With one field, 45 min is a number and a unit."""
    return bool(
        _DURATION.fullmatch(cell)
        or (":" in cell and TWELVE_HOUR_TIME.fullmatch(cell))
        or (_WITH_UNITS.fullmatch(cell) and re.search(r"\d ?[a-z]+ ?\d", cell))
    )


def parse_durations(cells: Sequence[str], order: str) -> DecimalArray:
    """Return seconds. 1:30 is hours and minutes, unless `order` is ms or mmss or decimals follow."""
    nanoseconds, missing_cells = [0] * len(cells), {}
    for row, match in enumerate(map(_DURATION.fullmatch, map(str.strip, cells))):
        if not (match := match or _DURATION.fullmatch(_normalize_duration(cells[row], order))):
            missing_cells[row] = format_source_cell(cells[row])
            continue
        days, sign, first, second, third, fraction, meridiem = match.groups("")
        seconds = (24 * int(days or 0) + convert_hour(first, meridiem)) * 60 + int(second)
        if days or third or meridiem or not (fraction or order in ("ms", "mmss")):
            seconds = seconds * 60 + int(third or 0)
        nanoseconds[row] = (-1 if sign else 1) * (seconds * 10**9 + int(fraction.ljust(9, "0")))
    return DecimalArray(nanoseconds, -9, missing_cells).reduce()

"""Convert cell values to the text in which a sheet is stored."""

import re
from datetime import datetime, timedelta
from fractions import Fraction

from leastline.core.time_format import format_duration
from leastline.reader.decode.typed_cells import TYPED_POINT

# A formula without a result. It has the form of a spreadsheet error, and so is read as a missing value.
UNCALCULATED = "#UNCALCULATED!"
EPOCH_1900, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)

_MILLISECONDS_PER_DAY = 86_400_000
# 27 years. A larger value in a time format is a timestamp whose date is not displayed.
_MAX_DURATION_DAYS = 10_000
# A workbook stores a long string once, however many cells refer to it.
_MAX_TEXT_LENGTH = 400
# A tab and a cell, unless the cell is a decimal of up to 15 characters that "%.15g" would reproduce.
_NONCANONICAL_NUMBER = re.compile(
    r"\t(?=[^\t]{16}|(?!-?+(?:[1-9][0-9]*+|0(?!\.0000))(?:\.[0-9]++(?<!0))?+\t))([^\t]++)"
)
# A number, date or duration, typed or stored as text, with an optional unit.
_NUMERIC_CELL = re.compile(rf"[-−+$€£.]*\d(?:[-−+\d{TYPED_POINT}.,:/ eET±]*\d)?(?: ?\S{{1,15}})?")


def is_numeric(cell: str) -> bool:
    """Return whether `cell` has the form of a number, a date or a duration."""
    return _NUMERIC_CELL.fullmatch(cell) is not None


def clean_text(text: str) -> str:
    """Return `text` truncated, on one line, and without tabs or TYPED_POINT."""
    return " ".join(text[:_MAX_TEXT_LENGTH].replace(TYPED_POINT, "").split())


def format_number(value: float, decimal_places: int = 0) -> str:
    """Return `value` as a typed number, padded to `decimal_places`.

    Spreadsheets display 15 digits. Any beyond those are the rounding error of a formula.
    """
    text = f"{value:.15g}"
    if decimal_places and "e" not in text:
        integer_part, _, fraction_part = text.partition(".")
        return f"{integer_part}{TYPED_POINT}{fraction_part:0<{decimal_places}}"
    return text.replace(".", TYPED_POINT)


def format_numbers(stored_values: list[str]) -> list[str]:
    """Return `format_number(float(value))` for each of `stored_values`.

    Most values are already canonical, and skip the slow conversion to float.
    """
    segments = _NONCANONICAL_NUMBER.split("\t".join(["", *stored_values, ""]))
    text = "\t%.15g".join(segments[::2]) % tuple(map(float, segments[1::2]))
    return text[1:-1].replace(".", TYPED_POINT).split("\t")


def format_percentage(value: float, decimal_places: int = 0) -> str:
    # Round first, so that the error of the product cannot reach the 15th digit.
    return format_number(float(f"{value:.15g}") * 100, decimal_places) + "%"


def format_serial_date(days: float, epoch: datetime = EPOCH_1900) -> str:
    """Return the ISO date, and the time unless it is midnight, that lies `days` after `epoch`."""
    if 0 <= days < 60 and epoch == EPOCH_1900:
        days += 1  # Excel counts a 29 February 1900
    try:
        timestamp = epoch + timedelta(milliseconds=round(days * _MILLISECONDS_PER_DAY))
    except OverflowError:
        return "#####"  # as a spreadsheet displays a date that is out of range
    return timestamp.isoformat(" ").removesuffix(" 00:00:00")


def format_serial_duration(days: float) -> str:
    """Return `days` as h:mm:ss, rounded to the millisecond as in a spreadsheet."""
    seconds, milliseconds = divmod(round(days * _MILLISECONDS_PER_DAY), 1000)
    if milliseconds or seconds < 0:
        return format_duration(seconds + Fraction(milliseconds, 1000))
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def format_serial_time(days: float, epoch: datetime = EPOCH_1900) -> str:
    """Return the text of a cell that displays a time. Whole days count, so the hour after 24:00 is 25:00."""
    return format_serial_duration(days) if days < _MAX_DURATION_DAYS else format_serial_date(days, epoch)

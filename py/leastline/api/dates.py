"""Conversion of Python, NumPy and pandas dates and durations to seconds. Zoned times become UTC."""

import sys
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.core.time_format import EPOCH, SECONDS_IN
from leastline.table.decimal_array import DecimalArray, mark_missing

from .exact_values import MISSING_VALUE_TEXTS

_NUMPY_KINDS = {"datetime64": "date", "timedelta64": "duration"}
_SECONDS_PER_TICK = {
    code: Fraction(SECONDS_IN[unit]) for code, unit in zip("smhDW", SECONDS_IN, strict=False)
} | {code: Fraction(1, 1000**power) for power, code in enumerate(("ms", "us", "ns", "ps", "fs", "as"), 1)}
_ATTOSECONDS_PER_SECOND = 10**18


def get_time_kind(value: Any) -> str:
    """Return "date" or "duration", or "" if `value` is neither."""
    if isinstance(value, date) or type(value).__name__ == "Period":
        return "date"
    return "duration" if isinstance(value, timedelta | time) else _NUMPY_KINDS.get(type(value).__name__, "")


def has_zone(value: Any) -> bool:
    return isinstance(value, datetime) and value.tzinfo is not None


def to_ticks(times: Any) -> tuple[Any, Fraction]:
    """Return NumPy dates or durations as integer ticks, and the seconds per tick."""
    unit, count = sys.modules["numpy"].datetime_data(times.dtype)
    if unit in _SECONDS_PER_TICK:
        return times.astype("int64"), count * _SECONDS_PER_TICK[unit]
    if times.dtype.kind == "M":
        return to_ticks(times.astype("datetime64[D]"))
    raise LeastlineError("A duration in months, in years or without a unit has no fixed length: use days.")


def _to_attoseconds(value: Any) -> int:
    if hasattr(value, "to_timestamp"):
        value = value.to_timestamp()
    if hasattr(value, "asm8"):  # pandas: the NumPy scalar keeps the nanoseconds
        value = value.asm8
    if hasattr(value, "dtype"):
        ticks, seconds_per_tick = to_ticks(value)
        return int(int(ticks) * seconds_per_tick * _ATTOSECONDS_PER_SECOND)
    if isinstance(value, time):
        value = datetime.combine(EPOCH, value, None)
    if isinstance(value, datetime):
        value -= EPOCH.replace(tzinfo=UTC) if has_zone(value) else EPOCH
    elif isinstance(value, date):
        value -= EPOCH.date()
    return int(value // timedelta(microseconds=1)) * 10**12


def convert_time_block(values: Sequence[Any], kind: str) -> DecimalArray:
    """Return `values` in seconds. Values that are not of `kind` become missing cells."""
    missing_cells = {
        i: str(value) for i, value in enumerate(values) if get_time_kind(value) != kind or value != value
    }
    mantissas = [0 if i in missing_cells else _to_attoseconds(value) for i, value in enumerate(values)]
    return mark_missing(DecimalArray(mantissas, -18).reduce(), missing_cells)


def is_missing(value: Any) -> bool:
    """Return whether `value` is None, NaN, NaT, NA or masked. The string "None" is a valid label."""
    return not isinstance(value, str | int) and str(value) in MISSING_VALUE_TEXTS

"""Axis ticks and their labels. Ticks are integer multiples of a decimal step, so 0.3 prints as 0.3."""

import math
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from leastline.core.number_format import format_decimal, format_minus_sign
from leastline.core.rational import get_power_of_ten
from leastline.core.time_format import EARLIEST, EPOCH, LATEST

from .view import Axis

_MAX_LABEL_DIGITS = 7
_DAY = 86400
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)
_DAY_STEPS = (_DAY, 2 * _DAY, 7 * _DAY, 14 * _DAY)
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 24000, 120000)


class Ticks(NamedTuple):
    marks: list[tuple[float, str]]
    note: str = ""  # an offset or a date that the labels omit, for the axis title


def _format_tick(digits: int, exponent: int, scientific: bool) -> str:
    if not scientific or not digits:
        return format_minus_sign(format_decimal(digits, exponent))
    digit_text = str(abs(digits))
    power = exponent + len(digit_text) - 1
    return format_minus_sign(f"{format_decimal(digits, 1 - len(digit_text))}e{power}")


def _compute_linear_ticks(low: float, high: float, count: float) -> Ticks:
    min_step = (high - low) / count
    exponent = math.floor(math.log10(min_step))
    multiple = next(m for m in (1, 2, 5, 10) if m * 1.15 >= min_step / 10.0**exponent or m == 10)
    multiple, exponent = (1, exponent + 1) if multiple == 10 else (multiple, exponent)
    unit = get_power_of_ten(exponent)
    first, last = math.ceil(Fraction(low) / unit / multiple), math.floor(Fraction(high) / unit / multiple)
    values = [index * multiple for index in range(first, last + 1)]
    base, note = 0, ""
    if values and len(str(max(map(abs, values)))) > _MAX_LABEL_DIGITS:
        # The digits that all labels share move to the axis title.
        base_unit = 10 ** len(str(values[-1] - values[0]))
        base = round(Fraction(values[0], base_unit)) * base_unit
        note = f"{'+' if base > 0 else '−'} {format_decimal(abs(base), exponent)}"
    max_digits = len(str(max((abs(value - base) for value in values), default=0)))
    scientific = exponent < -5 or max_digits + exponent > _MAX_LABEL_DIGITS
    return Ticks(
        [(float(value * unit), _format_tick(value - base, exponent, scientific)) for value in values], note
    )


def _compute_log_ticks(axis: Axis, count: float) -> Ticks:
    if axis.span < 1 and axis.to_value(0) < axis.to_value(1):
        return _compute_linear_ticks(axis.to_value(0), axis.to_value(1), count)
    stride = math.ceil(axis.span / count)
    multiples = (1, 2, 5) if axis.span * 2.5 <= count or axis.span < 2 else (1,)
    decades = range(
        max(-300, math.floor(axis.low)) // stride * stride, min(300, math.ceil(axis.high)) + 1, stride
    )
    marks = [(m * 10.0**k, _format_tick(m, k, not -4 <= k <= 5)) for k in decades for m in multiples]
    return Ticks([mark for mark in marks if 0 <= axis.to_fraction(mark[0]) <= 1])


def compute_number_ticks(axis: Axis, count: float) -> Ticks:
    return (
        _compute_log_ticks(axis, count) if axis.is_log else _compute_linear_ticks(axis.low, axis.high, count)
    )


def compute_date_ticks(
    axis: Axis, count: float, origin: Fraction, scale: int, has_year: bool = True
) -> Ticks | None:
    """Return ticks on round dates, or None if the view is finer than seconds or outside the calendar."""
    low, high = float(origin) + axis.low * scale, float(origin) + axis.high * scale
    min_step = (high - low) / count
    if axis.is_log or min_step < 0.5 or low < EARLIEST or high > LATEST - 32 * _DAY:
        return None
    start, stop = EPOCH + timedelta(seconds=low), EPOCH + timedelta(seconds=high)
    note = ""
    if step := next((step for step in (*_CLOCK_STEPS, *_DAY_STEPS) if step >= min_step), 0):
        seconds = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
        dates = [EPOCH + timedelta(seconds=second) for second in seconds]
        time_format = "%H:%M:%S" if step < 60 else "%H:%M"
        labels = [
            f"{date.day} {date:%b}" if second % _DAY == 0 else format(date, time_format)
            for date, second in zip(dates, seconds, strict=True)
        ]
        first = dates[0] if dates else start
        if step < _DAY or (has_year and start.year != stop.year):
            note = f"from {first.day} {first:%b}" + (f" {first.year}" if has_year else "")
        elif has_year:
            note = str(start.year)
    else:
        months = next(step for step in _MONTH_STEPS if step * 30.4 * _DAY >= min_step)
        indices = range(
            math.ceil((start.year * 12 + start.month - 1) / months) * months,
            stop.year * 12 + stop.month,
            months,
        )
        dates = [date for i in indices if (date := datetime(i // 12, i % 12 + 1, 1)) >= start]
        labels = [format(date, "%b" if not has_year else "%Y" if months >= 12 else "%b %Y") for date in dates]
    values = [((date - EPOCH).total_seconds() - float(origin)) / scale for date in dates]
    return Ticks(list(zip(values, labels, strict=True)), note)

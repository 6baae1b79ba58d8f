"""Formatting of dates and durations, which are stored in seconds."""

from datetime import datetime, timedelta
from fractions import Fraction

from .number_format import round_for_display

# A year is the Julian year of 365.25 days.
SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800, "years": 31557600}
SINGULAR = dict(zip(SECONDS_IN, ("second", "minute", "hour", "day", "week", "year"), strict=True))
EPOCH = datetime(1970, 1, 1)
SERIAL_OF_EPOCH = 25569  # the spreadsheet serial number of EPOCH
EARLIEST = (datetime.min - EPOCH) // timedelta(seconds=1)
LATEST = (datetime.max - EPOCH) // timedelta(seconds=1)


def _format_subseconds(seconds: Fraction) -> str:
    return f".{int(seconds % 1 * 10**9):09}".rstrip(".0")


def format_date(seconds: Fraction, has_year: bool = True) -> str:
    if not EARLIEST <= seconds <= LATEST:
        return f"{round_for_display(seconds, 6).text} s after 1970"
    timestamp = EPOCH + timedelta(seconds=seconds // 1)
    date_text = timestamp.date().isoformat() if has_year else f"{timestamp.day} {timestamp:%b}"
    if seconds % 86400 == 0:
        return date_text
    time_text = timestamp.time().isoformat("seconds" if seconds % 60 else "minutes")
    return f"{date_text} {time_text}{_format_subseconds(seconds)}"


def format_duration(seconds: Fraction) -> str:
    minutes, second = divmod(abs(seconds) // 1, 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{second:02}{_format_subseconds(abs(seconds))}"

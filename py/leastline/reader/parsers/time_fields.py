"""Join the cells of a time that is split over several columns, such as Year, Month and Day."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from .dates import PLACEHOLDER_YEAR, convert_hour, expand_year
from .months import parse_month
from .numbers import format_source_cell

_FIELD_PATTERNS = {
    "year": r"(?:1[7-9]|2[01])?\d\d",
    "quarter": r"[Qq]?[1-4]",
    "month": r"0?[1-9]|1[0-2]",
    "date": r"\w[^:]*",
    "day": r"\d{1,5}",
    "day_of_year": r"[0-3]?\d?\d",
    "hour": r"[01]?\d|2[0-4]",
    "minute": r"[0-5]?\d",
    "second": r"[0-5]?\d(?:[.,]\d+)?",
    "clock": r"[012]?\d:\d\d.*",
    "half": r"[AaPp]\.? ?[Mm]\.?",
}


@lru_cache(maxsize=4096)
def normalize_time_field(cell: str, field: str) -> str:
    """Return `cell` as a value of `field`, or an empty string if it is out of range."""
    # A data frame writes 9 as 9.0 once its column has a missing value.
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", format_source_cell(cell))
    text = str(parse_month(text) or text) if field == "month" else text
    return text if re.fullmatch(_FIELD_PATTERNS[field], text) else ""


def _format_date(fields: Mapping[str, str]) -> str:
    if "date" in fields:
        return fields["date"]
    if "year" not in fields:
        return f"{date(PLACEHOLDER_YEAR, int(fields['month']), int(fields['day'])):%d %b}"
    year = expand_year(fields["year"])
    if "day_of_year" in fields:
        return (date(year, 1, 1) + timedelta(int(fields["day_of_year"]) - 1)).isoformat()
    month = 3 * int(fields["quarter"][-1]) - 2 if "quarter" in fields else int(fields["month"])
    return date(year, month, int(fields.get("day", 1))).isoformat()


def _format_time(fields: Mapping[str, str]) -> str:
    if "clock" in fields:
        return fields["clock"] + (f" {fields['half'][0]}m" if "half" in fields else "")
    seconds, separator, fraction = fields.get("second", "0").replace(",", ".").partition(".")
    hour = convert_hour(fields.get("hour", "0"), fields.get("half", "")[:1])
    return f"{hour:02}:{fields.get('minute', ''):0>2}:{seconds:0>2}{separator}{fraction}"


def join_time_fields(cells: Mapping[str, str], is_date: bool) -> str:
    """Return one cell for the `cells` of a row, by field. If they are no time, it lists them."""
    fields = {field: normalize_time_field(cell, field) for field, cell in cells.items()}
    with suppress(ValueError):
        if all(fields.values()) and is_date:
            has_time = "hour" in fields or "clock" in fields
            return _format_date(fields) + (f" {_format_time(fields)}" if has_time else "")
        if all(fields.values()):
            return (f"{fields['day']} days " if "day" in fields else "") + _format_time(fields)
    return " + ".join(cell or "?" for cell in cells.values()) if any(cells.values()) else ""

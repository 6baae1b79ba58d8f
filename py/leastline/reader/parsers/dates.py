"""Parse cells as dates, in seconds since 1970. Other formats are first converted to ISO 8601."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

from leastline.core.time_format import EPOCH, SERIAL_OF_EPOCH
from leastline.table.decimal_array import DecimalArray

from .months import parse_month
from .number_shapes import normalize_text
from .numbers import format_source_cell

# For dates without a year: a leap year, so that 29 February exists, and one that no data has.
PLACEHOLDER_YEAR = 1904
TIME_ZONE = re.compile(r"\d:\d\d(?:[:.,]\d+)* ?(?:[AaPp]\.?[Mm]\.? ?)?(?:Z|UTC|GMT|[-+]\d\d)")

_FILLER_WORDS = ("de", "del", "of", "г", "r")
_NUMERIC_DATE = re.compile(r"(\d{1,2}|\d{4})([-/.]) ?(\d{1,2})\2 ?(\d{1,2}|\d{4})\.?")
_TIMESTAMP = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?")
_TIME_OF_DAY = re.compile(
    r"(\d{1,2})(:\d\d(?::\d\d(?:[.,:]\d+)?)?)\s?(?:([AaPp])\.?[Mm]\.?)?"
    r" ?(?:Z|UTC|GMT)?([-+]\d\d(?::?\d\d)?)?\s*$"
)
# A weekday in any language: a word before or after a numeric date.
_WEEKDAY = re.compile(
    r"^(?:[^\W\d]|-(?=f)){1,14}\.?(?:, ?| )(?=\d{1,4}[-/.] ?\d\d?[-/.]|\d\d?/\d\d?$)"
    r"| ?[(（][^\W\d]{1,9}\.?[)）]$|(?<=[-/.]\d\d) [^\W\d]{2,9}$|(?<=[-/.]\d{4}),? [^\W\d]{2,9}$"
)
# These have the shape of a day with its weekday: 3/4, 3/16 in, 1.25 cm, 1-10 mg.
_MEASUREMENT = re.compile(
    r"\d+/ ?\d+(?: (?:in|inch|cups?|tb?sp|oz|lb|mi))?|\d+[-.,] ?\d+(?: ?\(?[^\W\d]+\.?\)?)?"
)
_UTC_EPOCH = EPOCH.replace(tzinfo=UTC)

type _DateFields = tuple[str, str | int, str]  # year, month and day


def expand_year(text: str) -> int:
    """Return the year that `text` stands for. Two digits are 1950 to 2049."""
    return int(text) if len(text) == 4 else int(text) + (1900 if int(text) >= 50 else 2000)


def convert_hour(hour: str, meridiem: str | None) -> int:
    """Return `hour` on the 24-hour clock. `meridiem` is the first letter of AM or PM, if given."""
    return int(hour) % 12 + 12 * (meridiem in "Pp") if meridiem else int(hour)


def _split_digits(text: str) -> _DateFields | None:
    """Split a date that has the shape of a number: 202401, 20240115, 01.2024, 2024.01 or 01/24."""
    if match := re.fullmatch(r"((?:19|20)\d\d)(?:(\d\d)(\d\d)?|\.(\d\d))", text):
        return match[1], match[2] or match[4], match[3] or "1"
    match = re.fullmatch(r"(\d\d?)(?:\.(?=\d{4})|[-/])((?:19|20)?\d\d)", text)
    return (match[2], match[1], "1") if match else None


def _order_fields(first: str, second: str, third: str, order: str) -> _DateFields:
    if len(first) == 4 or order == "ymd":
        return first, second, third
    return (third, first, second) if order == "mdy" else (third, second, first)


def _split_worded(text: str, has_year: bool) -> _DateFields | None:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|er|º)\b", "", text.lower().replace("-feira", ""))
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in _FILLER_WORDS]
    numbers = re.findall(r"\d+", text)
    if len(words) == 2 and text.startswith(words[0]):
        del words[0]  # a weekday
    if len(words) != 1 or not (month := parse_month(words[0])) or not 1 <= len(numbers) <= 2:
        return None
    if len(numbers) == 2 and len(numbers[0]) == 4:
        # Jan 2000 15 is a month and a value.
        return (numbers[0], month, numbers[1]) if text.startswith(numbers[0]) else None
    if len(numbers) == 2:
        return numbers[1], month, numbers[0]
    # A spreadsheet shows a month as Jan-26, and a day as 26-Jan.
    if len(numbers[0]) == 4 or (has_year and re.fullmatch(r"\D+\d\d", text)):
        return numbers[0], month, "1"
    return ("", month, numbers[0]) if len(numbers[0]) <= 2 else None


def _split_date(text: str, order: str, spelling: str) -> _DateFields | None:
    if spelling == "digits":
        return _split_digits(text)
    text = _WEEKDAY.sub("", text)
    text = re.sub("[年月년월] ?", "-", text).rstrip("-日일") if not text.isascii() else text
    if match := _NUMERIC_DATE.fullmatch(text):
        return _order_fields(match[1], match[3], match[4], order)
    if match := re.fullmatch(r"(\d{4})[-/M](\d\d?)|(\d\d?)[-/](\d{4})", text):
        return match[1] or match[4], match[2] or match[3], "1"
    if match := re.fullmatch(r"(\d{4})[- ]?Q(\d)|Q(\d)[-/ ](\d{4})", text):
        return match[1] or match[4], max(3 * int(match[2] or match[3]) - 2, 0), "1"
    # Without a final point, 3/4 is a day only in a column that is known to hold days.
    match = re.fullmatch(r"(\d\d?)[-/.,] ?(\d\d?)(\.?)", text)
    if match and (match[3] or spelling == "no_year"):
        return _order_fields(match[1], match[2], "", "mdy" if order == "mdy" else "dmy")
    return _split_worded(text, spelling != "no_year")


@lru_cache(maxsize=20_000)
def _format_iso_date(text: str, order: str, spelling: str) -> str:
    text = normalize_text(text).rstrip(" ,T").strip(' "')
    if week := re.fullmatch(r"(\d{4})[- ]?W(\d\d?)", text):
        return f"{week[1]}-W{week[2]:0>2}-1"
    if not (fields := _split_date(text, order, spelling)):
        return ""
    year, month, day = fields
    if len(year) not in ((0,) if spelling == "no_year" else (2, 4)):
        return ""
    return f"{expand_year(year) if year else PLACEHOLDER_YEAR:04}-{month:0>2}-{day:0>2}"


def format_iso(cell: str, order: str, spelling: str = "") -> str:
    """Return `cell` in ISO 8601, or nothing if it lacks the shape of a date. The date may not exist."""
    if len(cell) > 60:
        return ""
    if spelling == "digits" and (timestamp := _TIMESTAMP.fullmatch(cell.strip())):
        return "{}-{}-{}T{}:{}:{}".format(*timestamp.groups("00"))
    colon_index = cell.find(":")
    if colon_index < 1 or not (time := _TIME_OF_DAY.search(cell, max(colon_index - 2, 0))):
        return _format_iso_date(cell, order, spelling)
    day = _format_iso_date(cell[: time.start()], order, spelling)
    minutes = f"{time[2][:6]}.{time[2][7:]}".rstrip(".")
    return day and f"{day}T{convert_hour(time[1], time[3]):02}{minutes}{time[4] or ''}"


@lru_cache(maxsize=20_000)
def parse_datetime(cell: str, order: str, spelling: str = "") -> datetime | None:
    try:
        return datetime.fromisoformat(
            format_iso(cell, order, spelling) or ("" if spelling == "no_year" else cell.strip())
        )
    except ValueError:
        return None


def parse_dates(cells: Sequence[str], order: str, spelling: str = "") -> DecimalArray:
    """Return seconds since 1970, to the microsecond. A time with a zone is converted to UTC."""
    missing_cells = {}
    try:
        datetimes = list(map(datetime.fromisoformat, cells))
    except ValueError:
        parsed = [parse_datetime(cell, order, spelling) for cell in cells]
        missing_cells = {row: format_source_cell(cells[row]) for row, value in enumerate(parsed) if not value}
        datetimes = [value or EPOCH for value in parsed]
    deltas = [value - (_UTC_EPOCH if value.tzinfo else EPOCH) for value in datetimes]
    microseconds = [(delta.days * 86400 + delta.seconds) * 10**6 + delta.microseconds for delta in deltas]
    return DecimalArray(microseconds, -6, missing_cells).reduce()


def convert_serial_dates(days: DecimalArray) -> DecimalArray:
    """Return a spreadsheet's serial `days` as seconds since 1970, rounded to the millisecond."""
    numerator, denominator = (86_400_000 * days.unit).as_integer_ratio()
    milliseconds = [
        (2 * day * numerator + denominator) // (2 * denominator) - SERIAL_OF_EPOCH * 86_400_000
        if row not in days.missing_cells
        else 0
        for row, day in enumerate(days.mantissas)
    ]
    return DecimalArray(milliseconds, -3, days.missing_cells).reduce()


def is_date(cell: str) -> bool:
    """Return whether `cell` has the shape of a date, with or without a year."""
    return bool(
        format_iso(cell, "dmy")
        or (not _MEASUREMENT.fullmatch(cell.strip(' ",')) and format_iso(cell, "dmy", "no_year"))
    )


def describe_date(cell: str, order: str, spelling: str = "") -> str:
    """Return the date of `cell` in words, or the name of `order` if there is no such date."""
    if not (value := parse_datetime(cell, order, spelling)):
        return f"{'day' if order == 'dmy' else 'month'} first"
    return f"{value.day} {value:%B}" + ("" if spelling == "no_year" else f" {value.year}")

"""Interpret Excel's number format codes, which make a number a date, a time, a percentage or a quantity."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial

from xlrd.formatting import FDT, std_format_code_types, std_format_strings  # type: ignore[import-untyped]

from .cell_text import (
    format_number,
    format_percentage,
    format_serial_date,
    format_serial_duration,
    format_serial_time,
)

type Formatter = Callable[[float], str]

_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₽]")
_UNIT = re.compile(r"(?:[^\W\d_]|[%‰°])[^\s,;:()\"\x01]{0,14}")
# First the literal text; then elapsed-time codes; colours, conditions and padding, which are ignored;
# words that only resemble codes; and single code characters.
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|(?P<symbol>[$€£¥₹₽°‰ ])'
    r"|(?P<elapsed>\[(?:h+|m+|s+)\])|\[[^\]]*\]|[_*].|(?P<general>General|Standard)|(?P<code>.)",
    re.IGNORECASE,
)


def get_builtin_format(format_id: int) -> str:
    # East Asian date and time formats differ by country. `format_serial_time` tells them apart by size.
    default = "h:mm" if std_format_code_types.get(format_id) == FDT else "General"
    # Built-in currency formats display the symbol of whoever opens the file, so it is no unit.
    return re.sub(r'"\$"|\$', "", std_format_strings.get(format_id, default))


def find_unit(prefix: str, suffix: str) -> str:
    """Return the unit or currency in the text that a cell displays around its number, or ""."""
    prefix, suffix = prefix.strip().strip("(-+− "), suffix.strip().strip(") ")
    if _CURRENCY.fullmatch(suffix) or _UNIT.fullmatch(suffix):
        return suffix
    return prefix if _CURRENCY.fullmatch(prefix) else ""


def _parse_first_section(format_code: str) -> tuple[str, str, str]:
    """Return the codes for a positive number, and the literal prefix and suffix of its digits."""
    codes, prefix, suffix = "", "", ""
    for token in _TOKEN.finditer(format_code):
        if token["code"] == ";":
            break
        codes += "#" if token["general"] else token["elapsed"] or token["code"] or ""
        literal = token["quoted"] or token["escaped"] or token["currency"] or token["symbol"] or ""
        if re.search("[0#?]", codes):
            suffix += literal
        else:
            prefix += literal
    return codes.lower(), prefix, suffix


def create_formatter(format_code: str, epoch: datetime) -> Formatter:
    """Return the function that converts a number with `format_code` to cell text."""
    codes, prefix, suffix = _parse_first_section(format_code[:255])
    if "[" in codes:
        return format_serial_duration
    if re.search("[hs]", codes) and "y" not in codes:
        return partial(format_serial_time, epoch=epoch)
    if re.search("[ymd]", codes):
        return partial(format_serial_date, epoch=epoch)
    decimals = re.search(r"\.(0*)", codes)
    decimal_places = len(decimals[1]) if decimals and "e" not in codes else 0
    if "%" in codes:
        return partial(format_percentage, decimal_places=decimal_places)
    # A comma after the digits divides the display by 1000, so its "k" is no unit of the stored number.
    if re.search(r"[0#?],+(?![0#?,])", codes):
        return format_number
    if unit := find_unit(prefix, suffix):
        return lambda value: f"{format_number(value, decimal_places)} {unit}"
    return (lambda value: format_number(value, decimal_places)) if decimal_places else format_number

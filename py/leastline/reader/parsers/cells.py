"""Classify one cell, and parse a block of cells in their column's format."""

import re
from collections.abc import Sequence
from functools import lru_cache

from leastline.reader.decode.typed_cells import TYPED_POINT
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

from .dates import convert_serial_dates, is_date, parse_dates
from .durations import is_duration, parse_durations
from .number_shapes import get_shape, parse_shape
from .numbers import DecimalEvidence, parse_numbers
from .rare_numbers import UNCERTAINTY, is_rare_number, parse_any_numbers
from .units import split_unit

NUMERIC_KINDS = ("number", "date", "duration")
SPREADSHEET_ERROR = r"#(?:[A-Z][A-Z/0]+[!?]|N/?A|NV|#+)"

_MAX_CLASSIFIED_LENGTH = 400
_RECIPROCAL_NAME = re.compile(r"1/(?:[^\W\d]|[(\[][^\W\d].*)")  # 1/v or 1/[S]
_MISSING_VALUE = re.compile(
    rf"(?i:n/?a|n\.[ad]\.?|nd|nan|nat|null|none|nil|missing|[-+]?inf(?:inity)?|<na>|bdl|b?lo[dq])"
    rf"|[-.*?_/]*|[<>≤≥]=? ?(?:[-+.,\d].*|[A-Za-z]{{2,4}})|{SPREADSHEET_ERROR}|Err:\d+"
)


@lru_cache(maxsize=4096)
def _classify_shape(shape: bytes) -> str:
    text = shape.decode(errors="replace").strip().replace(TYPED_POINT, ".")
    if parse_shape(shape).sign or (is_rare_number(text) and not is_date(text)):
        return "number"
    if _MISSING_VALUE.fullmatch(text):
        return "missing"
    if "0" not in text:
        return "text"
    if is_date(text):
        return "date"
    if is_duration(text):
        return "duration"
    value = re.sub(r"^\((.*)\)", r"\1", UNCERTAINTY.sub("", text)) if UNCERTAINTY.search(text) else text
    return "number" if parse_shape(split_unit(value)[0].encode()).sign else "text"


def classify_cell(cell: str) -> str:
    """Return the kind of `cell`: number, date, duration, missing or text."""
    if cell.startswith("1/") and _RECIPROCAL_NAME.fullmatch(cell):
        return "text"
    return _classify_shape(get_shape(cell.strip()[:_MAX_CLASSIFIED_LENGTH]))


def parse_cells(
    cells: Sequence[str],
    column: Column,
    line_numbers: Sequence[int] = (),
    evidence: DecimalEvidence | None = None,
) -> DecimalArray:
    if column.order == "serial":
        return convert_serial_dates(parse_numbers(cells, "comma", line_numbers=line_numbers))
    if column.kind == "date":
        return parse_dates(cells, column.order, column.spelling)
    if column.kind == "duration":
        return parse_durations(cells, column.order)
    return parse_any_numbers(cells, column, line_numbers, evidence)

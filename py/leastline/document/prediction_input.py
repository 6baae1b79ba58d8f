"""Parsing of typed prediction inputs and axis limits, in the table's number and date formats.

Ambiguous input is rejected with a message that says how to rewrite it.
"""

import re
from fractions import Fraction
from typing import NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.number_format import format_exact
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.parsers.cells import classify_cell
from leastline.reader.typed_input import Bounds, is_near_bounds, parse_typed_number, parse_typed_numbers
from leastline.table.column import Column

from .axis_limits import AXIS_LIMIT_SETTINGS
from .document import Document

MAX_UNKNOWNS = 1000

_DIGIT_GROUPS = re.compile(r"[-−+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
# Matches up to the last colon that is not part of a dilution or a time, such as 1:10.
_NAME_PREFIX = re.compile(r"(.*(?:(?<!\d):|:(?!\d)|:(?=\d+[.,]\d)))")


class UnknownSample(NamedTuple):
    name: str
    readings: list[Fraction]


def _split_at_commas(word: str, decimal_separator: str, has_decimal_commas: bool) -> list[str]:
    """Return the numbers in `word`: two in 0.52,0.54, and one in 0,52. Raise if that is ambiguous."""
    parts = word.split(",")
    if len(parts) == 1 or _DIGIT_GROUPS.fullmatch(word):
        return [word]
    if (
        len(parts) == 2
        and "." not in parts[1]
        and (decimal_separator == "comma" or has_decimal_commas or parts[0].lstrip("-−") == "0")
        and ("." not in word or re.fullmatch(r"[-−]?\d{1,3}(?:\.\d{3})+", parts[0]))
    ):
        return [word]
    has_digit_groups = any(re.fullmatch(r"\d{3}|0\d+", part) for part in parts[1:])
    is_list = "." in word or (len(parts) > 2 and decimal_separator != "comma" and parts[::2].count("0") < 2)
    if is_list and not has_digit_groups:
        return parts
    alternatives = "one number or two" if len(parts) == 2 else "one number or several"
    raise LeastlineError(
        f"Is {quote_text(word)} {alternatives}?"
        " Write a decimal point, or a space after each comma that separates two numbers."
    )


def _split_values(text: str, column: Column, decimal_separator: str, bounds: Bounds | None) -> list[str]:
    """Split `text` at tabs or semicolons, or else at spaces and at the commas that are not in a number."""
    if re.search(r"[\t;]", text):
        return [cell for cell in map(str.strip, re.split(r"[\t;]", text)) if cell not in ("", column.unit)]
    for spaced in re.findall(r"(?<![\d.,])\d{1,3}(?: \d{3}(?!\d))+", text):
        joined_value, first_value = Fraction(spaced.replace(" ", "")), Fraction(spaced.split()[0])
        if bounds and is_near_bounds(joined_value, bounds) and 10 * first_value < max(map(abs, bounds)):
            raise LeastlineError(
                f"Is {quote_text(spaced)} one number or several? Write it without spaces, or add commas."
            )
    words = [word for word in re.split(r",?[ ]+|,$", text.strip()) if word not in ("", column.unit)]
    has_decimal_commas = len(words) > 1 and all(word.count(",") == 1 for word in words)
    return [cell for word in words for cell in _split_at_commas(word, decimal_separator, has_decimal_commas)]


def _split_lines(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_UNKNOWNS:
        raise LeastlineError(f"The list has {len(lines):,} lines, and the limit is {MAX_UNKNOWNS:,}.")
    return lines


def parse_x(document: Document, text: str, bounds: Bounds | None = None) -> Fraction:
    """Return the plotted x for `text`: a number or, on a time axis, also a date or duration."""
    column = document.table.x_column
    if column.is_time and not document.fit_settings.x_as and classify_cell(text) != "number":
        origin, scale = document.time_scale
        midpoint = origin + scale * sum(bounds or ()) / Fraction(2)
        return (parse_typed_numbers([text], column, midpoint)[0] - origin) / scale
    return parse_typed_number(text, document.x_quantity.unit, document.decimal_separator, bounds)


def parse_axis_limit(
    document: Document, name: str, text: str, bounds: Bounds | None = None
) -> Fraction | None:
    """Return the value for the range or axis limit setting `name`, or None if `text` is blank."""
    if not text.strip():
        return None
    if name in AXIS_LIMIT_SETTINGS["y"]:
        return parse_typed_number(text, document.y_quantity.unit, document.decimal_separator, bounds)
    return parse_x(document, text, bounds)


def parse_uncertainty(text: str, unit: str = "") -> str:
    """Return `text` in the form that the uncertainty settings store, such as "0.05" or "5%"."""
    size = re.sub(r"^(?:\+/?-|±)", "", text.strip()).strip()
    if size.endswith("%"):
        return f"{format_exact(parse_typed_number(size[:-1]))}%"
    return size and format_exact(parse_typed_number(size, unit))


def parse_x_list(document: Document, text: str, bounds: Bounds | None = None) -> Task[list[Fraction]]:
    column = document.table.x_column._replace(unit=document.x_quantity.unit)
    cells = [
        cell
        for line in _split_lines(text)
        for cell in (
            [line]
            if column.is_time and classify_cell(line) in ("date", "duration")
            else _split_values(line, column, document.decimal_separator, bounds)
        )
    ]
    return (
        yield from map_with_progress(
            lambda cell: parse_x(document, cell, bounds), _split_lines("\n".join(cells))
        )
    )


def _split_sample_name(line: str, line_number: int) -> tuple[str, str]:
    """Return the sample name at the start of `line`, which may be empty, and the rest of the line."""
    first, *others = re.split(r"[\t;]", line, maxsplit=1)
    if (
        others
        and classify_cell(first) != "number"
        and not _NAME_PREFIX.match(first.strip().removesuffix(":"))
    ):
        return first.strip().removesuffix(":"), others[0]
    if match := _NAME_PREFIX.match(line):
        return match[1][:-1].strip(), line[match.end() :]
    if not (line[0].isalpha() or line[0] == "#"):
        return "", line
    first, *others = re.split(r" {2,}|, ", line, maxsplit=1)
    words = first.split()
    # “Sample 101” is a name if a wider gap follows it; in “B 3.0, 4.1” the number is a reading.
    if others and (
        len(words) == 1
        or not words[-1][0].isdigit()
        or ("  " in line and not re.search(r"[.,]\d", words[-1]))
    ):
        return first, others[0]
    match = re.fullmatch(r"(.*?)[ ,]+([-−+.]?\d.*)", line)
    if not match:
        return line, ""
    # In “Sample 1 0.52”, the 1 may be part of the name or a reading.
    numbers = re.split(r",? +|,(?=\d*\.|\d+,)", match[2])
    has_equal_widths = len(match[1]) == 1 and len({len(number) for number in numbers}) == 1
    is_ambiguous = numbers[0].isdigit() or ("  " in match[2] and "  " not in line.removesuffix(match[2]))
    if ":" in line or (
        len(numbers) > 1 and is_ambiguous and not match[1][-1].isdigit() and not has_equal_widths
    ):
        raise LeastlineError(
            f"On line {line_number}, put a colon and a space after the name, as in “Sample 1: 0.52”."
        )
    return match[1], match[2]


def _can_be_sample_number(readings: list[Fraction], previous: Fraction | None) -> bool:
    """Return whether `readings[0]` is an integer that follows `previous` or is far from the rest."""
    first, *rest = readings
    if not rest or first.denominator != 1:
        return False
    distance = min(abs(first - other) for other in rest)
    return first - 1 == previous or distance > max(3 * (max(rest) - min(rest)), max(map(abs, rest)) / 3)


def _is_header_row(line: str) -> bool:
    """Return whether `line` has nothing that could be a mistyped reading, as in “Sample, OD 1, OD 2”."""
    return ":" not in line and not re.search(r"\d[.,]\d|\d\d|[.,]\d|(?:^|[\t;] *)\d", line)


def parse_unknowns(
    document: Document, text: str, bounds: Bounds | None = None
) -> tuple[list[UnknownSample], str]:
    """Return the samples in `text`, and its header row if it has one.

    A line has an optional name, then replicate readings. Lines with the same name are pooled.
    """
    column, decimal_separator = (
        document.table.y_column._replace(unit=document.y_quantity.unit),
        document.decimal_separator,
    )
    lines, header, previous_first_value = _split_lines(text), "", None
    readings_by_name: dict[str, list[Fraction]] = {}
    for line_number, line in enumerate(lines, 1):
        if line_number == 1 < len(lines) and _is_header_row(line) and not re.fullmatch(r"\S+[ ,]+\d", line):
            header = line
            continue
        name, rest = _split_sample_name(line, line_number)
        readings = [
            parse_typed_number(cell, column.unit, decimal_separator, bounds)
            for cell in _split_values(rest, column, decimal_separator, bounds)
        ]
        if not readings:
            raise LeastlineError(f"Line {line_number} ({quote_text(line)}) has no reading.")
        if not name and _can_be_sample_number(readings, previous_first_value):
            raise LeastlineError(
                f"On line {line_number}, is {format_exact(readings[0])} a name? Put a colon after it;"
                " or, if it is a reading, a name and a colon before it."
            )
        previous_first_value = None if name else readings[0]
        readings_by_name.setdefault(name or f"Unknown {line_number}", []).extend(readings)
    return [UnknownSample(*pair) for pair in readings_by_name.items()], header

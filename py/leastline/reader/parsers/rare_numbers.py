"""Rarer formats of a number: ¾, 1 1/2, 2.05(3), 900 µA among mA, Apr, 2019-20.

`parse_numbers` reads a block first. Only the cells that it rejects are converted here.
"""

import re
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import gcd
from unicodedata import normalize

from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

from .dates import expand_year
from .months import parse_month
from .number_shapes import normalize_text
from .numbers import DecimalEvidence, parse_numbers
from .units import get_conversion_factor, split_unit

UNCERTAINTY = re.compile(r"(?<=\d)\(\d{1,3}(?:[.,]\d+)?\)| ?(?:±|\+/-|\+-) ?[\d.,]+(?:[eE][-+]?\d+)?(?: ?%)?")

_FRACTION = re.compile(
    r"(?P<sign>[-+]?) ?(?:(?P<whole>\d{1,9})(?: +|-))?(?P<numerator>\d{1,9})/(?P<denominator>\d{1,9})"
    r' ?(?P<unit>[^\W\d][^\s\d]{0,14}|["″])?'
)
# With a footnote's mark, or a note in parentheses: 2023*, 2023 (p), 2.1 (0.3). 5² is a power, unlike 2021².
_ANNOTATED_NUMBER = re.compile(
    r"([-+−]?\d[\d.,]*)(?: ?[*†‡]{1,3}|#| ?\([a-z]\)| \([-+±]?\d[-–\d.,;% ]*\)| \d\)|(?<=\d{4})[¹²³⁴-⁹]⁾?)"
)
_YEAR_SPAN = re.compile(r"(?:FY ?)?(\d{4}|\d\d(?=/\d\d$)) ?[-/] ?(\d\d|\d{4})")
_ROUNDING = Context(prec=17)
_MAX_CELL_LENGTH = 60


def match_fraction(cell: str) -> re.Match[str] | None:
    text = re.sub("[¼-¾⅐-⅞]", lambda match: " " + normalize("NFKC", match[0]), cell[:_MAX_CELL_LENGTH])
    return _FRACTION.fullmatch(normalize_text(text).strip())


def is_rare_number(cell: str) -> bool:
    return bool(match_fraction(cell) or _ANNOTATED_NUMBER.fullmatch(cell))


def parse_year_span(cell: str) -> int | None:
    """Return the first year of a span of two, such as 2019-20 or 19/20."""
    match = _YEAR_SPAN.fullmatch(normalize_text(cell).strip())
    return expand_year(match[1]) if match and str(expand_year(match[1]) + 1).endswith(match[2]) else None


def _format_decimal(value: Fraction, min_places: int = 0) -> str:
    """Return `value` with an exponent and no decimal separator, so that it is no evidence of one."""
    if 10 ** value.denominator.bit_length() % value.denominator:
        value = Fraction(_ROUNDING.divide(value.numerator, value.denominator))
    places = next(places for places in count(min_places) if (value * Fraction(10) ** places).denominator == 1)
    return f"{value * Fraction(10) ** places}e{-places}"


@lru_cache(maxsize=4096)
def _convert_cell(cell: str, spelling: str, unit: str) -> tuple[str, Fraction | None]:
    """Return a text that `parse_numbers` may accept, and any factor that converts it to `unit`."""
    if spelling in ("month_name", "year_span"):
        return str(parse_month(cell) or parse_year_span(cell) or cell), None
    if match := match_fraction(cell):
        numerator, denominator = int(match["numerator"]), int(match["denominator"])
        # Among decimals, 04/12 and 10/12 are more likely days, and 2019/2023 years.
        is_reduced = gcd(numerator, denominator) == 1 and not re.search(r"\b0|\d{4}/", cell)
        if not (denominator and (is_reduced or spelling == "fraction") and match["unit"] in (None, unit)):
            return cell, None
        value = int(match["whole"] or 0) + Fraction(numerator, denominator)
        return _format_decimal(-value if match["sign"] == "-" else value), None
    if match := _ANNOTATED_NUMBER.fullmatch(cell):
        return match[1], None
    text = cell if cell.startswith("(") else UNCERTAINTY.sub("", cell, count=1)
    number, cell_unit = split_unit(text)
    factor = get_conversion_factor(cell_unit, unit) if cell_unit and spelling == "scaled" else None
    return (number, factor) if factor else (text, None)


def parse_any_numbers(
    cells: Sequence[str], column: Column, line_numbers: Sequence[int], evidence: DecimalEvidence | None
) -> DecimalArray:
    decimal = column.decimal or "point"
    numbers = parse_numbers(cells, decimal, column.unit, line_numbers, evidence)
    rejected_cells, converted, factors = numbers.missing_cells, list(cells), {}
    for row, text in rejected_cells.items():
        if 0 < len(text) < _MAX_CELL_LENGTH:
            converted[row], factors[row] = _convert_cell(cells[row].strip(), column.spelling, column.unit)
    if all(converted[row] == cells[row].strip() for row in factors):
        return numbers
    numbers = parse_numbers(converted, decimal, column.unit, line_numbers, evidence)
    if any(factors.values()):
        for row, factor in factors.items():
            if factor and row not in numbers.missing_cells:
                shift = len(str(factor.denominator)) - len(str(factor.numerator))
                converted[row] = _format_decimal(numbers[row] * factor, numbers.decimal_places[row] + shift)
        numbers = parse_numbers(converted, decimal, column.unit, line_numbers)
    missing_cells = {row: rejected_cells[row] for row in numbers.missing_cells}
    return DecimalArray(
        numbers.mantissas, numbers.exponent, missing_cells, decimal_places=numbers.decimal_places
    )

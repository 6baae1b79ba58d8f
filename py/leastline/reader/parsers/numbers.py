"""Parse a block of cells as exact numbers.

A column has few distinct shapes, so each is parsed once. A value is its digits times its shape's scale.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import mul, neg

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import MAX_DIGITS, MAX_MAGNITUDE
from leastline.core.sequences import take_items
from leastline.reader.decode.typed_cells import TYPED_POINT
from leastline.table.decimal_array import DecimalArray

from .number_shapes import NumberShape, normalize_text, parse_shape
from .plain_decimals import ZERO_DIGITS, count_decimal_places, parse_plain_decimals

DECIMAL_SEPARATORS = {"point": ".", "comma": ","}
PERIOD = r"(?i:hour|day|week|month|year)"
CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR)"

_NON_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
_MAX_SHOWN_LENGTH = 60


def format_source_cell(cell: str) -> str:
    """Return `cell` as it is shown in messages and in the table."""
    return cell.strip()[:_MAX_SHOWN_LENGTH].replace(TYPED_POINT, ".")


def _join_cells(cells: Sequence[str], unit: str) -> bytes:
    """Return one line for each of `cells`, normalized and without `unit`."""
    text = normalize_text("\n".join(map(str.strip, cells) if unit else cells))
    if re.fullmatch(CURRENCY, unit):
        # The accounting format shows zero as a dash.
        text = re.sub(rf"(?m)^(?:{re.escape(unit)} *-|- *{re.escape(unit)})$", "0", text).replace(unit, "")
    elif re.fullmatch(PERIOD + "s?|%", unit):
        text = re.sub(f"(?i){unit.removesuffix('s')}s?", "", text)  # Day 3, 1 day, 3 days, %5
    elif unit:
        text = (text + "\n").replace(unit + "\n", "\n")[:-1]
    return text.encode(errors="replace")


def _split_shapes(lines: bytes) -> tuple[list[bytes], dict[bytes, NumberShape]]:
    """Return the shape of each line, and the parsed form of each distinct shape."""
    lines = b"\n" + lines
    # No thousands separator follows a leading zero, so 0,125 gets a shape of its own.
    for separator in (separator for separator in (b",", b".") if b"0" + separator in lines):
        for prefix in (b"\n", b"-", b"+", b" ", b"(", b"\t"):
            lines = lines.replace(prefix + b"0" + separator, prefix + b"\xff" + separator)
    shapes = lines[1:].translate(ZERO_DIGITS).split(b"\n")
    return shapes, {shape: parse_shape(shape) for shape in set(shapes)}


class DecimalEvidence:
    """What the cells parsed so far show about their column's decimal separator."""

    def __init__(self) -> None:
        self.proven: set[str] = set()  # keys of DECIMAL_SEPARATORS
        self.ambiguous_cell = ""  # one whose value depends on the separator; one with a comma if any has

    def add_shapes(
        self, cells: Sequence[str], shapes: list[bytes], parsed: Mapping[bytes, NumberShape]
    ) -> None:
        separators = {shape.proven_separator for shape in parsed.values()}
        self.proven |= {name for name, separator in DECIMAL_SEPARATORS.items() if separator in separators}
        ambiguous = [
            (shape.ambiguous_separator, shapes.index(key))
            for key, shape in parsed.items()
            if shape.ambiguous_separator
        ]
        if ambiguous and (not self.ambiguous_cell or min(ambiguous)[0] not in self.ambiguous_cell + "."):
            self.ambiguous_cell = cells[min(ambiguous)[1]].strip()

    def add_plain(self, cells: Sequence[str], lines: bytes, decimal_places: bytes, decimal: str) -> None:
        """Add plain decimals, of which only those with three decimal places can be ambiguous."""
        if decimal in self.proven or not any(decimal_places):
            return
        separator = DECIMAL_SEPARATORS[decimal].encode()
        if (
            decimal_places.translate(None, b"\0\3")
            or b"0000" + separator in lines.translate(ZERO_DIGITS)
            or b"\n0" + separator in b"\n" + lines.replace(b"-", b"")
        ):
            self.proven.add(decimal)
        else:
            self.ambiguous_cell = self.ambiguous_cell or cells[decimal_places.index(3)].strip()


def collect_decimal_evidence(cells: Sequence[str], unit: str = "") -> DecimalEvidence:
    evidence = DecimalEvidence()
    evidence.add_shapes(cells, *_split_shapes(_join_cells([cell.replace("\n", "¶") for cell in cells], unit)))
    return evidence


def _create_limit_error(cells: Sequence[str], row: int, line_numbers: Sequence[int]) -> LeastlineError:
    location = f" on line {line_numbers[row]}" if line_numbers else ""
    return LeastlineError(
        f"The number {quote_text(format_source_cell(cells[row]))}{location} is past the limit: at most "
        f"{MAX_DIGITS} digits, and a size from 1e-{MAX_MAGNITUDE} to 1e{MAX_MAGNITUDE}."
    )


def _split_exponents(digits: Iterable[int], shapes: Iterable[NumberShape]) -> tuple[list[int], list[int]]:
    """Return mantissas and exponents from the digits of each cell, which are 153 for 1.5e3."""
    mantissas, exponents = [], []
    for value, (sign, decimal_places, exponent_digits, exponent_sign, _, _, _) in zip(
        digits, shapes, strict=True
    ):
        mantissa, exponent = divmod(value, 10**exponent_digits)
        mantissas.append(sign * mantissa)
        exponents.append(exponent_sign * exponent - decimal_places if mantissa else -decimal_places)
    return mantissas, exponents


def _is_within_limits(mantissa: int, exponent: int) -> bool:
    # Subtracting one in the next digit keeps 1e300 itself within the limit.
    return not mantissa or (
        exponent + len(str(abs(mantissa))) > -MAX_MAGNITUDE
        and exponent + len(str(abs(mantissa) * 10 - 1)) <= MAX_MAGNITUDE + 1
    )


def parse_numbers(
    cells: Sequence[str],
    decimal: str = "point",
    unit: str = "",
    line_numbers: Sequence[int] = (),
    evidence: DecimalEvidence | None = None,
) -> DecimalArray:
    """Return the values of `cells`. `decimal` settles ambiguous cells, such as 1,250.

    `evidence` is updated on the way, which saves a long column a second pass.
    """
    if not cells:
        return DecimalArray([])
    lines, separator = _join_cells(cells, unit), DECIMAL_SEPARATORS[decimal]
    is_typed = TYPED_POINT.encode() in lines
    plain_separator = (TYPED_POINT if is_typed else separator).encode()
    if decimal_places := count_decimal_places(lines, plain_separator, len(cells)):
        if evidence and not is_typed:
            evidence.add_plain(cells, lines, decimal_places, decimal)
        return parse_plain_decimals(lines, plain_separator, decimal_places)

    shapes, parsed = _split_shapes(lines)
    if len(shapes) != len(cells):
        return parse_numbers(
            [cell.replace("\n", "¶") for cell in cells], decimal, unit, line_numbers, evidence
        )
    if evidence:
        evidence.add_shapes(cells, shapes, parsed)
    for key, shape in parsed.items():
        if shape.is_too_long:
            raise _create_limit_error(cells, shapes.index(key), line_numbers)
        if shape.ambiguous_separator not in ("", separator):
            parsed[key] = shape._replace(decimal_places=0)
    digits, missing_cells = lines.translate(None, _NON_DIGITS).split(b"\n"), {}
    if invalid_shapes := {key for key, shape in parsed.items() if not shape.sign}:
        for row in [row for row, shape in enumerate(shapes) if shape in invalid_shapes]:
            missing_cells[row], digits[row] = format_source_cell(cells[row]), b"0"

    if not any(shape.exponent_digits for shape in parsed.values()):
        places = {key: shape.decimal_places for key, shape in parsed.items()}
        max_places = max(places.values())
        scales = {key: shape.sign * 10 ** (max_places - places[key]) for key, shape in parsed.items()}
        values = map(mul, map(int, digits), take_items(scales, shapes), strict=True)
        return DecimalArray(values, -max_places, missing_cells, decimal_places=take_items(places, shapes))

    mantissas, exponents = _split_exponents(map(int, digits), take_items(parsed, shapes))
    if max(map(abs, exponents)) >= MAX_MAGNITUDE - MAX_DIGITS:
        checks = list(map(_is_within_limits, mantissas, exponents, strict=True))
        if not all(checks):
            raise _create_limit_error(cells, checks.index(False), line_numbers)
    min_exponent = min(0, *exponents)
    powers = {exponent: 10 ** (exponent - min_exponent) for exponent in set(exponents)}
    values = map(mul, mantissas, take_items(powers, exponents), strict=True)
    return DecimalArray(values, min_exponent, missing_cells, decimal_places=map(neg, exponents))

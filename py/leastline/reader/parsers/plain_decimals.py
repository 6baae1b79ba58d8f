"""The fast path for a block of plain decimals: digits, with at most a minus sign and a decimal separator.

The cells are joined by newlines, and `bytes` methods process all of them at once.
"""

import re
from operator import mul

from leastline.core.limits import MAX_DIGITS
from leastline.core.sequences import take_items
from leastline.table.decimal_array import DecimalArray

# 0xFF, which UTF-8 never holds, marks a significant leading zero, and becomes 1 in a shape.
ZERO_DIGITS = bytes.maketrans(b"123456789\xff", b"0" * 9 + b"1")
_TOO_MANY_DIGITS = b"0" * (MAX_DIGITS // 2)
_FRACTION_PART = re.compile(rb"(0+)\n")
# The byte 128 + n stands for the end of a cell that has n decimal places.
_PLACES_OFFSET = 128
_ASCII = bytes(range(_PLACES_OFFSET))
_TO_PLACES = bytes(code % _PLACES_OFFSET for code in range(256))


def count_decimal_places(lines: bytes, separator: bytes, cell_count: int) -> bytes:
    """Return each cell's number of decimal places, or nothing unless all cells are plain decimals."""
    shape = (lines + b"\n").translate(ZERO_DIGITS)
    if b"-" in shape:
        shape = (b"\n" + shape).replace(b"\n-", b"\n")[1:]
    if not shape.isascii() or _TOO_MANY_DIGITS in shape:
        return b""
    # If all cells end alike, counting is several times as fast as replacing.
    may_be_uniform = shape.translate(None, b"0") == (separator + b"\n") * cell_count
    while (index := shape.find(separator)) >= 0:
        if not (fraction := _FRACTION_PART.match(shape, index + 1)) or not shape.endswith(b"0", 0, index):
            return b""
        suffix, places = b"0" + separator + fraction[0], len(fraction[1])
        if may_be_uniform and shape.count(suffix) == cell_count:
            return bytes([places]) * cell_count
        shape, may_be_uniform = shape.replace(suffix, bytes([_PLACES_OFFSET + places])), False
    codes = shape.replace(b"0\n", bytes([_PLACES_OFFSET])).translate(None, b"0")
    decimal_places = codes.translate(_TO_PLACES, _ASCII)
    return decimal_places if len(decimal_places) == len(codes) == cell_count else b""


def parse_plain_decimals(lines: bytes, separator: bytes, decimal_places: bytes) -> DecimalArray:
    is_uniform = decimal_places.count(decimal_places[0]) == len(decimal_places)
    max_places = decimal_places[0] if is_uniform else max(decimal_places)
    mantissas = map(int, lines.translate(None, separator).split())
    if not is_uniform:
        scales = [10 ** (max_places - places) for places in range(max_places + 1)]
        mantissas = map(mul, mantissas, take_items(scales, decimal_places), strict=True)
    return DecimalArray(mantissas, -max_places, decimal_places=decimal_places)

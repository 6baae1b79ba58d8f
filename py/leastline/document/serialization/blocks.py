"""Encoding and decoding of a block of rows."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from operator import floordiv, mul, sub
from typing import Any

from leastline.core.limits import MAX_DIGITS, MAX_MAGNITUDE
from leastline.core.sequences import take_items
from leastline.table.block import Block, Edits
from leastline.table.decimal_array import DecimalArray
from leastline.table.source import Chunk, SkippedLine

from .schema import Record, drop_empty_fields, require_known_fields, require_valid

_MAX_BLOCK_ROWS = 250_000
_MAX_FIXED_WIDTH = 30  # digits
_PUBLIC_FIELDS = ("rows", "columns", "excluded")
_PRIVATE_FIELDS = ("hidden", "withheld", "lines", "chunk", "skipped", "typed", "toggled", "removed")


def _shift_digits(
    values: Sequence[int], shifts: Sequence[int], operation: Callable[[int, int], int]
) -> list[int]:
    """Return `operation(value, 10**shift)` for each value and its shift."""
    powers = {shift: 10**shift for shift in set(shifts)}
    return list(map(operation, values, take_items(powers, shifts), strict=True))


def _iter_fixed_width_encodings(digits: list[int]) -> Iterator[Record]:
    """Yield `digits` as one string of equally wide numbers, less each useful offset."""
    for offset in sorted({min([0, *digits]), min(digits, default=0)}, key=abs):
        width = len(str(max(digits, default=0) - offset))
        if width <= _MAX_FIXED_WIDTH:
            text = "".join([f"{value - offset:0{width}}" for value in digits])
            yield {"digits": text} | drop_empty_fields({"least": offset})


def _encode_column(values: DecimalArray, minimize_size: bool) -> Record:
    decimal_places, missing_cells = values.decimal_places, values.missing_cells
    if missing_cells:  # these take the first value's places, so that one number can still serve all rows
        default = next((count for row, count in enumerate(decimal_places) if row not in missing_cells), 0)
        decimal_places = tuple(
            default if row in missing_cells else count for row, count in enumerate(decimal_places)
        )
    distinct_places, digits = set(decimal_places), list(values.mantissas)
    if distinct_places != {-values.exponent}:
        max_places = max([-values.exponent, *distinct_places])
        scaled = list(values.scale_mantissas(10 ** (max_places + values.exponent)))
        digits = _shift_digits(scaled, [max_places - count for count in decimal_places], floordiv)
    record: Record = {"digits": digits}
    if minimize_size:
        deltas = list(map(sub, digits, [0, *digits], strict=False))  # short for sorted values
        candidates: list[Record] = [record, {"steps": deltas}, *_iter_fixed_width_encodings(digits)]
        record = min(
            candidates, key=lambda encoding: len(zlib.compress(str(encoding).replace(" ", "").encode()))
        )
    return record | drop_empty_fields(
        {"places": decimal_places[0] if len(distinct_places) == 1 else decimal_places, "gaps": missing_cells}
    )


def encode_block(block: Block, minimize_size: bool) -> Record:
    """Return the record of `block`. With `minimize_size`, try each encoding and keep the shortest."""
    lines = block.lines
    return {"rows": len(block)} | drop_empty_fields(
        {
            "columns": {
                index: _encode_column(values, minimize_size) for index, values in block.columns.items()
            },
            "excluded": sorted(block.excluded),
            "hidden": sorted(block.filtered_rows),
            "withheld": block.summary_rows,
            "lines": lines.start if isinstance(lines, range) else any(lines) and lines,
            "chunk": block.chunk,
            "skipped": block.skipped,
            "typed": sorted(block.edits.typed),
            "toggled": sorted(block.edits.toggled),
            "removed": sorted(block.edits.removed),
        }
    )


def _decode_integers(values: Any, row_count: int) -> list[int]:
    require_valid(type(values) is list and len(values) == row_count and set(map(type, values)) <= {int})
    return list(values)


def _decode_row_texts(record: Record, row_count: int) -> dict[int, str]:
    texts = {int(row): text for row, text in record.items()}
    require_valid(all(0 <= row < row_count and type(text) is str for row, text in texts.items()))
    return texts


def _decode_digits(record: Record, row_count: int) -> list[int]:
    if "steps" in record:
        return list(accumulate(_decode_integers(record["steps"], row_count)))
    digits, offset = record["digits"], record.get("least", 0)
    if type(digits) is not str:
        return _decode_integers(digits, row_count)
    width = len(digits) // max(row_count, 1)
    require_valid(
        0 < width <= _MAX_FIXED_WIDTH
        and len(digits) == width * row_count
        and digits.isascii()
        and digits.isdigit()
    )
    require_valid(type(offset) is int and abs(offset) <= 10 ** (2 * MAX_MAGNITUDE + MAX_DIGITS))
    return [offset + int(digits[start : start + width]) for start in range(0, len(digits), width)]


def _decode_column(record: Record, row_count: int) -> DecimalArray:
    require_known_fields(record, ("digits", "least", "steps", "places", "gaps"))
    mantissas, stored_places = _decode_digits(record, row_count), record.get("places", 0)
    is_uniform = type(stored_places) is int
    decimal_places = [stored_places] * row_count if is_uniform else _decode_integers(stored_places, row_count)
    distinct_places = set(decimal_places)
    require_valid(all(-MAX_MAGNITUDE <= count <= MAX_MAGNITUDE + MAX_DIGITS for count in distinct_places))
    max_places = max([0, *distinct_places])
    if distinct_places != {max_places}:
        mantissas = _shift_digits(mantissas, [max_places - count for count in decimal_places], mul)
    require_valid(max(map(abs, mantissas), default=0) <= 10 ** (MAX_MAGNITUDE + max_places))
    if max_places > MAX_MAGNITUDE:
        smallest = min(map(abs, filter(None, mantissas)), default=10**MAX_DIGITS)
        require_valid(smallest >= 10 ** (max_places - MAX_MAGNITUDE))
    missing_cells = _decode_row_texts(record.get("gaps", {}), row_count)
    require_valid(not any(mantissas[row] for row in missing_cells))
    return DecimalArray(mantissas, -max_places, missing_cells, decimal_places=decimal_places)


def decode_block(record: Record, column_count: int, has_source: bool) -> Block:
    """Return the block in `record`. The private fields are valid only if the table `has_source`."""
    require_known_fields(record, (*_PUBLIC_FIELDS, *_PRIVATE_FIELDS))
    row_count, lines = record["rows"], record.get("lines", 0)
    require_valid(type(row_count) is int and 0 <= row_count <= _MAX_BLOCK_ROWS)
    require_valid(has_source or record.keys().isdisjoint(_PRIVATE_FIELDS))
    columns = {
        int(index): _decode_column(column, row_count) for index, column in record.get("columns", {}).items()
    }
    excluded, filtered_rows = frozenset(record.get("excluded", ())), frozenset(record.get("hidden", ()))
    require_valid(all(0 <= index < column_count for index in columns))
    require_valid(all(type(row) is int and 0 <= row < row_count for row in excluded | filtered_rows))
    return Block(
        columns,
        lines if isinstance(lines, list) else range(lines, lines + row_count) if lines else [0] * row_count,
        excluded,
        filtered_rows,
        Chunk(*record["chunk"]) if "chunk" in record else None,
        tuple(SkippedLine(*line) for line in record.get("skipped", ())),
        _decode_row_texts(record.get("withheld", {}), row_count),
        Edits(
            frozenset(map(tuple, record.get("typed", ()))),
            frozenset(record.get("toggled", ())),
            frozenset(record.get("removed", ())),
        ),
    )

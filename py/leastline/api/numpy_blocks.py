"""Conversion of NumPy arrays to exact decimal blocks. Imported only when the caller passes an array."""

from typing import Any

import numpy as np

from leastline.table.decimal_array import BLOCK_ROWS, DecimalArray, mark_missing

from .dates import to_ticks
from .exact_values import convert_block, split_into_blocks
from .float_to_decimal import MAX_EXPONENT, compute_shortest_decimals
from .numpy_decimal_array import NumpyDecimalArray

_BATCH_ROWS = 4 * BLOCK_ROWS  # small enough for the CPU cache


def _convert_float64_array(values: Any, name: str) -> list[DecimalArray]:
    magnitudes = np.abs(values)
    if (
        magnitudes.max() > 10.0**MAX_EXPONENT
        or magnitudes.min(where=magnitudes > 0, initial=1) < 10.0**-MAX_EXPONENT
    ):
        return [convert_block(block.tolist(), name) for block in split_into_blocks(values)]
    return list(
        map(
            NumpyDecimalArray,
            *map(split_into_blocks, (*compute_shortest_decimals(values), values)),
            strict=True,
        )
    )


def _convert_finite_array(values: Any, name: str) -> list[DecimalArray]:
    if values.dtype.kind in "Mm":
        ticks, seconds_per_tick = to_ticks(values)
        unit = DecimalArray.from_fractions([seconds_per_tick])
        scaled_blocks = (
            DecimalArray(block.tolist()).scale_mantissas(unit.mantissas[0])
            for block in split_into_blocks(ticks)
        )
        return [DecimalArray(mantissas, unit.exponent).reduce() for mantissas in scaled_blocks]
    if values.dtype.kind == "i":
        return [
            NumpyDecimalArray(block, np.zeros_like(block), block)
            for block in split_into_blocks(values.astype(np.int64))
        ]
    if values.dtype.kind == "u":
        return [DecimalArray(block.tolist()) for block in split_into_blocks(values)]
    if values.dtype != np.float64:
        # Converting a float32 to float64 would add spurious digits to its repr.
        return [convert_block(block.astype(str).tolist(), name) for block in split_into_blocks(values)]
    batches = (values[start : start + _BATCH_ROWS] for start in range(0, len(values), _BATCH_ROWS))
    return [numbers for batch in batches for numbers in _convert_float64_array(batch, name)]


def convert_array(array: Any, name: str) -> list[DecimalArray]:
    """Return numbers, dates or durations as blocks, with masked and non-finite values as missing."""
    is_masked, values = np.ma.getmaskarray(array), np.asarray(array)
    is_missing = is_masked | ~np.isfinite(values)
    if not is_missing.any():
        return _convert_finite_array(values, name)
    blocks = _convert_finite_array(np.where(is_missing, np.zeros_like(values), values), name)
    missing_cells: list[dict[int, str]] = [{} for _ in blocks]
    for row in np.flatnonzero(is_missing).tolist():
        missing_cells[row // BLOCK_ROWS][row % BLOCK_ROWS] = "masked" if is_masked[row] else str(values[row])
    return list(map(mark_missing, blocks, missing_cells, strict=True))

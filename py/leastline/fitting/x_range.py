"""Selection of the points within a range of x.

The sums of a partly selected block are updated incrementally, so a drag costs only the points that enter or
leave the range.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from leastline.core.tasks import Task, map_with_progress
from leastline.table.decimal_array import DecimalArray
from leastline.table.float_array import FloatArray
from leastline.table.numeric_array import NumericArray

from .moments import BlockSums
from .points import BLOCK_COLUMNS, PointBlock, Points, XRange

# Relative. A transformed x that equals a limit in theory can differ from it by a few ulps.
_ROUNDING_TOLERANCE = Fraction(1, 2**50)
_CHUNK_SIZE = 64


class _SortedBlock:
    """The points of a block in ascending order of x, with the sums of the most recently requested slice."""

    def __init__(self, block: PointBlock) -> None:
        self.columns = {name: getattr(block, name) for name in BLOCK_COLUMNS}
        self.raw = block.raw
        present_rows = set(range(len(block))) - block.x.missing_cells.keys()
        self.rows = sorted(present_rows, key=block.x.mantissas.__getitem__)
        self.x, self.y = (
            DecimalArray(
                map(column.mantissas.__getitem__, self.rows), column.exponent, divisor=column.divisor
            )
            for column in (block.x, block.y)
        )
        self._last_sums: dict[int, tuple[int, int, BlockSums]] = {}  # by degree: start, stop and sums

    def _compute_sums(self, start: int, stop: int, degree: int) -> BlockSums:
        return BlockSums.from_columns(self.x, self.y, None, degree, slice(start, stop))

    def get_sums(self, start: int, stop: int, degree: int) -> BlockSums:
        """Return the sums of the slice `start:stop`, by updating those of the previous slice."""
        last_start, last_stop, sums = self._last_sums.get(degree) or (
            start,
            stop,
            self._compute_sums(start, stop, degree),
        )
        for begin, end in ((start, last_start), (last_stop, stop)):
            if begin != end:
                difference = self._compute_sums(min(begin, end), max(begin, end), degree)
                sums = sums.add(difference, 1 if begin < end else -1)
        self._last_sums[degree] = start, stop, sums
        return sums

    @cached_property
    def _chunk_y_bounds(self) -> tuple[list[int], list[int]]:
        starts = range(0, len(self.rows), _CHUNK_SIZE)
        chunks = [self.y.mantissas[start : start + _CHUNK_SIZE] for start in starts]
        return list(map(min, chunks)), list(map(max, chunks))

    def get_y_bounds(self, start: int, stop: int) -> tuple[int, int]:
        """Return the minimum and maximum mantissa of y in the slice `start:stop`."""
        start_chunk, stop_chunk = -(-start // _CHUNK_SIZE), stop // _CHUNK_SIZE
        ys, (minima, maxima) = self.y.mantissas, self._chunk_y_bounds
        edge_ys = (
            ys[start : min(start_chunk * _CHUNK_SIZE, stop)] + ys[max(stop_chunk * _CHUNK_SIZE, start) : stop]
        )
        return min([*edge_ys, *minima[start_chunk:stop_chunk]]), max(
            [*edge_ys, *maxima[start_chunk:stop_chunk]]
        )


class _BlockSlice(PointBlock):
    """A slice of a `_SortedBlock`. Its columns are in table order, and are built on first access."""

    def __init__(self, sorted_block: _SortedBlock, start: int, stop: int) -> None:
        self._sorted_block, self._start, self._stop = sorted_block, start, stop
        self._derived_blocks = {}

    def __len__(self) -> int:
        return self._stop - self._start

    @cached_property
    def _rows(self) -> Sequence[int]:
        return sorted(self._sorted_block.rows[self._start : self._stop])

    def __getattr__(self, name: str) -> Any:
        if name == "raw":
            return {key: column.take(self._rows) for key, column in self._sorted_block.raw.items()}
        if name not in BLOCK_COLUMNS:
            raise AttributeError(name)
        column = self._sorted_block.columns[name]
        if isinstance(column, NumericArray):
            column = column.take(self._rows)
        elif column is not None:
            column = [column[row] for row in self._rows]
        setattr(self, name, column)
        return column

    def get_source_column(self, axis: str) -> NumericArray:
        column: NumericArray = self._sorted_block.columns[axis]
        return column

    def get_mantissa_bounds(self, axis: str) -> tuple[int, int, Fraction]:
        block, start, stop = self._sorted_block, self._start, self._stop
        if axis == "x":
            return block.x.mantissas[start], block.x.mantissas[stop - 1], block.x.unit
        return *block.get_y_bounds(start, stop), block.y.unit

    def get_sums(self, degree: int) -> BlockSums:
        return self._sorted_block.get_sums(self._start, self._stop, degree)


_SORTED_BLOCKS: WeakKeyDictionary[PointBlock, _SortedBlock] = WeakKeyDictionary()


def select_range(points: Points, x_range: XRange) -> Task[Points]:
    """Return the points with x in `x_range`, limits included.

    If the range has an open end, a block with a missing x is kept whole, so that the fit reports that point.
    """

    @lru_cache
    def compute_thresholds(exponent: int, divisor: int, is_rounded: bool) -> tuple[float, float]:
        (low, high), unit = x_range, Fraction(10) ** exponent / divisor
        tolerance = _ROUNDING_TOLERANCE if is_rounded else 0
        return (
            -math.inf if low is None else math.ceil((low - abs(low) * tolerance) / unit),
            math.inf if high is None else math.floor((high + abs(high) * tolerance) / unit),
        )

    def slice_block(block: PointBlock) -> PointBlock | None:
        x = block.x
        low, high = compute_thresholds(x.exponent, x.divisor, isinstance(x, FloatArray))
        minimum, maximum = x.mantissa_bounds
        if None in x_range if x.missing_cells else low <= minimum and maximum <= high:
            return block
        if maximum < low or high < minimum:
            return None
        sorted_block = _SORTED_BLOCKS.get(block) or _SORTED_BLOCKS.setdefault(block, _SortedBlock(block))
        start, stop = bisect_left(sorted_block.x.mantissas, low), bisect_right(sorted_block.x.mantissas, high)
        return _BlockSlice(sorted_block, start, stop) if start < stop else None

    slices = zip(
        points.blocks_by_index, (yield from map_with_progress(slice_block, points.blocks)), strict=True
    )
    return Points(
        {index: block for index, block in slices if block}, points.excluded, points.describe_row, points
    )

"""Coordinate buffers for drawing, and the mapping between buffer indices, pixels and rows."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from leastline.core.tasks import Task, map_with_progress
from leastline.document.analysis import Analysis, collect_points
from leastline.document.document import Document
from leastline.fitting.points import PointBlock, Points
from leastline.table.block import RowPosition

from .marks import concatenate_arrays
from .view import Frame, Pixel

type Buffers = tuple[array[float], array[float]]
_buffer_cache: WeakKeyDictionary[Points, tuple[Buffers, ...]] = WeakKeyDictionary()


def prepare_for_drawing(document: Document) -> Task[Analysis]:
    """Return the points of `document` with their floats cached, so that drawing them does not block."""
    analysis = yield from collect_points(document)
    blocks = [block for series in analysis.series_analyses for block in series.points.unrestricted.blocks]
    yield from map_with_progress(lambda block: (block.x.floats, block.y.floats), blocks)
    return analysis


def get_coordinate_buffers(points: Points) -> tuple[Buffers, ...]:
    """Return the (xs, ys) of the included points and the (xs, ys) of the excluded points."""
    if points not in _buffer_cache:
        _buffer_cache[points] = tuple(
            (concatenate_arrays(b.x.floats for b in group), concatenate_arrays(b.y.floats for b in group))
            for group in (points.blocks, points.excluded.values())
        )
    return _buffer_cache[points]


def get_row_at_index(points: Points, index: int, excluded: bool = False) -> RowPosition:
    """Return the row at `index` in a buffer from `get_coordinate_buffers`."""
    for block_index, block in (points.excluded if excluded else points.blocks_by_index).items():
        if index < len(block):
            return block.get_row(block_index, index)
        index -= len(block)
    raise IndexError(index)


def locate_row(points: Points, row: RowPosition) -> tuple[PointBlock, int] | None:
    """Return the block of `row` and its index there. A row of replicates resolves to the first replicate."""
    for group in (points.blocks_by_index, points.excluded):
        if block := group.get(row.block_index):
            for index in range(
                bisect_left(block.row_indices, row.row_index), bisect_right(block.row_indices, row.row_index)
            ):
                if row.reading_column in (None, block.get_row(row.block_index, index).reading_column):
                    return block, index
    return None


def locate_complete_point(points: Points, row: RowPosition) -> tuple[PointBlock, int] | None:
    """Return the location of `row`, inside or outside the fitted range, or None if it lacks x or y."""
    block, index = locate_row(points.unrestricted, row) or (None, 0)
    if not block or index in block.x.missing_cells or index in block.y.missing_cells:
        return None
    return block, index


def get_row_pixel(points: Points, frame: Frame, row: RowPosition) -> Pixel | None:
    block, index = locate_complete_point(points, row) or (None, 0)
    return frame.to_pixel(block.x.floats[index], block.y.floats[index]) if block else None


def get_residual_pixel(
    points: Points, residuals_by_block: Mapping[int, Sequence[float]], frame: Frame, row: RowPosition
) -> Pixel | None:
    """Return the pixel of `row` in a residual plot, or None if the point is not fitted."""
    block, index = locate_row(points, row) or (None, 0)
    if not (block and residuals_by_block and block is points.blocks_by_index.get(row.block_index)):
        return None
    return frame.to_pixel(block.x.floats[index], residuals_by_block[row.block_index][index])


def find_adjacent_row(points: Points, row: RowPosition | None, step: int) -> RowPosition | None:
    """Return the next (`step` 1) or previous (`step` -1) point in table order.

    If `row` is None, return the first or the last point.
    """
    groups = (points.unrestricted.blocks_by_index, points.excluded)
    for index in sorted({*groups[0], *points.excluded})[::step]:
        if row is None or (index - row.block_index) * step >= 0:
            blocks = (group[index] for group in groups if index in group)
            rows = sorted(block.get_row(index, i) for block in blocks for i in range(len(block)))[::step]
            if adjacent := next(
                (
                    candidate
                    for candidate in rows
                    if row is None or (candidate > row if step > 0 else candidate < row)
                ),
                None,
            ):
                return adjacent
    return None

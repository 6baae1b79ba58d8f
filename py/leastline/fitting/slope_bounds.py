"""The lines of minimum and maximum slope that pass through every error bar, in exact arithmetic.

The error bars of a point span a box. A rising line intersects the box if it passes above the lower right
corner and below the upper left corner. Each pair of boxes therefore bounds the slope, and Newton's method
moves from one violated pair to the next until the line is feasible. Falling lines are found by negating x.
"""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import repeat
from operator import add, mul, neg, sub
from typing import NamedTuple

from leastline.core.errors import Undefined
from leastline.core.tasks import Task, map_with_progress
from leastline.table.block import RowPosition
from leastline.table.numeric_array import NumericArray, find_common_unit

from .points import PointBlock, Points

type ErrorBarGetter = Callable[[PointBlock, str], NumericArray | None]  # half lengths along an axis
_ORIGIN_ROW = RowPosition(-1, 0)  # of the box that constrains a line to the origin
# Each conflicting row takes several passes over the points.
_MAX_CONFLICTING_ROWS = 12
_MAX_SEARCH_POINTS = 2000


class Line(NamedTuple):
    slope: Fraction
    intercept: Fraction


class SlopeBounds(NamedTuple):
    lines: Sequence[Line] = ()  # of minimum and of maximum slope; empty if no line is feasible
    conflicting_rows: Sequence[RowPosition] = ()  # the points that make every line infeasible
    is_conflict_complete: bool = False  # a line is feasible without `conflicting_rows`
    endpoint_lines: Sequence[Line] = ()  # the bounds from the first and last error bars alone


class _Boxes(NamedTuple):
    """The boxes of one block, as parallel columns."""

    rows: Sequence[RowPosition]
    left: Sequence[int]
    right: Sequence[int]
    bottom: Sequence[int]
    top: Sequence[int]

    def reverse_x(self) -> _Boxes:
        return self._replace(left=list(map(neg, self.right)), right=list(map(neg, self.left)))

    def exclude(self, rows: Collection[RowPosition]) -> _Boxes:
        indices = [i for i, row in enumerate(self.rows) if row not in rows]
        return _Boxes._make([column[i] for i in indices] for column in self)


class _Corner(NamedTuple):
    scaled_intercept: int  # of the line through the corner, multiplied by the run of its slope
    x: int
    y: int
    row: RowPosition


def _find_binding_corners(boxes: Sequence[_Boxes], rise: int, run: int) -> Task[tuple[_Corner, _Corner]]:
    """Return the corners that bound the intercept from below and from above, at the slope `rise`/`run`."""

    def find_extreme_corner(
        select: Callable[[list[int]], int], xs: Sequence[int], ys: Sequence[int], rows: Sequence[RowPosition]
    ) -> _Corner:
        intercepts = list(map(sub, map(mul, ys, repeat(run)), map(mul, xs, repeat(rise)), strict=True))
        i = intercepts.index(select(intercepts))
        return _Corner(intercepts[i], xs[i], ys[i], rows[i])

    lower_corners = yield from map_with_progress(
        lambda block: find_extreme_corner(max, block.right, block.bottom, block.rows), boxes
    )
    upper_corners = yield from map_with_progress(
        lambda block: find_extreme_corner(min, block.left, block.top, block.rows), boxes
    )
    return max(lower_corners), min(upper_corners)


def _find_extreme_line(
    boxes: Sequence[_Boxes], maximize: bool, conflicts: set[RowPosition]
) -> Task[Line | None]:
    """Return the feasible line of maximum or minimum nonnegative slope.

    If there is none, add the rows that prove it to `conflicts` and return None.
    """
    rise, run = (1, 0) if maximize else (0, 1)
    previous_pair: tuple[RowPosition, ...] = ()
    while True:
        lower, upper = yield from _find_binding_corners(boxes, rise, run)
        if lower.scaled_intercept <= upper.scaled_intercept:
            if not run:
                raise Undefined("A vertical line passes through every error bar, so none is the steepest.")
            return Line(Fraction(rise, run), Fraction(lower.scaled_intercept, run))
        rise, run, pair = upper.y - lower.y, upper.x - lower.x, (lower.row, upper.row)
        if maximize and (run <= 0 or rise < 0):
            conflicts.update(pair, previous_pair)
            return None
        rise, run, previous_pair = abs(rise), abs(run), pair


def _find_bounding_lines(boxes: Sequence[_Boxes], conflicts: set[RowPosition]) -> Task[list[Line]]:
    """Return the feasible lines of minimum and maximum slope, or an empty list."""
    lines = []
    for sign, oriented_boxes in ((1, boxes), (-1, (yield from map_with_progress(_Boxes.reverse_x, boxes)))):
        if steepest := (yield from _find_extreme_line(oriented_boxes, True, conflicts)):
            shallowest = yield from _find_extreme_line(oriented_boxes, False, conflicts)
            lines += [Line(sign * line.slope, line.intercept) for line in (steepest, shallowest) if line]
    return [min(lines), max(lines)] if lines else []


def _is_feasible_without(
    boxes: Sequence[_Boxes], rows: Collection[RowPosition], conflicts: set[RowPosition]
) -> Task[bool]:
    remaining = yield from map_with_progress(lambda block: block.exclude(rows), boxes)
    try:
        return bool(
            (yield from _find_bounding_lines([block for block in remaining if block.rows], conflicts))
        )
    except Undefined:
        return True


def _find_conflicting_rows(
    boxes: Sequence[_Boxes], conflicts: set[RowPosition], residuals: dict[RowPosition, Fraction]
) -> Task[tuple[list[RowPosition], bool]]:
    """Return rows to exclude, and whether a line is feasible without them.

    The search is greedy: it excludes a row that restores feasibility, or else that of the largest residual.
    """
    excluded: list[RowPosition] = []
    while len(excluded) < _MAX_CONFLICTING_ROWS:
        candidates = sorted(conflicts - {_ORIGIN_ROW}, key=lambda row: (-abs(residuals[row]), row))
        for row in candidates:
            if (yield from _is_feasible_without(boxes, [*excluded, row], set())):
                return sorted([*excluded, row]), True
        excluded.append(candidates[0])
        yield from _is_feasible_without(boxes, excluded, conflicts := set())
    return sorted(excluded), False


def _build_boxes(points: Points, get_error_bars: ErrorBarGetter) -> Task[tuple[list[_Boxes], list[Fraction]]]:
    """Return the boxes in integer coordinates, and the units of x and y."""
    error_bars = yield from map_with_progress(
        lambda block: [get_error_bars(block, axis) for axis in "xy"], points.blocks
    )
    if not any(bars and bars.mantissa_bounds[1] > 0 for pair in error_bars for bars in pair):
        raise Undefined("The steepest and shallowest lines need error bars.")

    def find_missing_bars(block: PointBlock) -> list[int]:
        return sorted(
            {i for axis in "xy" if (bars := get_error_bars(block, axis)) for i in bars.missing_cells}
        )

    yield from points.reject_invalid(
        find_missing_bars, "The steepest and shallowest lines need an error bar, which is missing"
    )
    columns = {
        block_index: list(zip((block.x, block.y), pair, strict=True))
        for (block_index, block), pair in zip(points.blocks_by_index.items(), error_bars, strict=True)
    }
    units = [
        find_common_unit(column for axes in columns.values() for column in axes[axis] if column)
        for axis in (0, 1)
    ]

    def build_block_boxes(block_index: int) -> _Boxes:
        edges = []
        for (values, bars), unit in zip(columns[block_index], units, strict=True):
            centres = list(values.scale_mantissas(int(values.unit / unit)))
            half_lengths = (
                [max(length, 0) for length in bars.scale_mantissas(int(bars.unit / unit))]
                if bars
                else [0] * len(centres)
            )
            edges += [list(map(operation, centres, half_lengths, strict=True)) for operation in (sub, add)]
        block = points.blocks_by_index[block_index]
        return _Boxes([block.get_row(block_index, i) for i in range(len(block))], *edges)

    return (yield from map_with_progress(build_block_boxes, list(columns))), units


def _get_endpoint_boxes(boxes: Sequence[_Boxes]) -> Task[_Boxes]:
    """Return the boxes at the minimum and maximum x. Replicates merge into their bounding box."""
    doubled_xs = yield from map_with_progress(
        lambda block: list(map(add, block.left, block.right, strict=True)), boxes
    )
    endpoints = []
    for end_x in (min(map(min, doubled_xs)), max(map(max, doubled_xs))):
        replicates = (
            [column[i] for column in block]
            for block, xs in zip(boxes, doubled_xs, strict=True)
            if end_x in xs
            for i, x in enumerate(xs)
            if x == end_x
        )
        rows, left, right, bottom, top = zip(*replicates, strict=True)
        endpoints.append((rows[0], min(left), max(right), min(bottom), max(top)))
    return _Boxes._make(zip(*endpoints, strict=True))


def find_slope_bounds(
    points: Points,
    get_error_bars: ErrorBarGetter,
    fitted_line: tuple[Fraction, Fraction],
    through_origin: bool,
) -> Task[SlopeBounds]:
    """Return the bounding lines, or the points that make every line infeasible.

    The slope and intercept in `fitted_line` only rank the conflicting points.
    """
    boxes, (x_unit, y_unit) = yield from _build_boxes(points, get_error_bars)
    origin = [_Boxes([_ORIGIN_ROW], [0], [0], [0], [0])] if through_origin else []

    def rescale_lines(lines: Sequence[Line]) -> list[Line]:
        return [Line(slope * y_unit / x_unit, intercept * y_unit) for slope, intercept in lines]

    conflicts: set[RowPosition] = set()
    if lines := (yield from _find_bounding_lines(boxes + origin, conflicts)):
        return SlopeBounds(rescale_lines(lines))
    try:
        endpoint_lines = yield from _find_bounding_lines(
            [(yield from _get_endpoint_boxes(boxes)), *origin], set()
        )
    except Undefined:
        endpoint_lines = []
    conflicting_rows, is_complete = sorted(conflicts - {_ORIGIN_ROW}), False
    if points.n <= _MAX_SEARCH_POINTS:
        m, b = fitted_line
        residuals = {row: y - m * x - b for row, x, y in points}
        conflicting_rows, is_complete = yield from _find_conflicting_rows(
            boxes + origin, conflicts, residuals
        )
    return SlopeBounds((), conflicting_rows, is_complete, rescale_lines(endpoint_lines))

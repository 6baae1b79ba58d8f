"""The points of a fit, held in blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

from leastline.core.errors import Undefined
from leastline.core.number_format import format_number
from leastline.core.tasks import Task, map_with_progress
from leastline.table.block import RowPosition
from leastline.table.float_array import FloatArray
from leastline.table.numeric_array import NumericArray

from .moments import BlockSums, Moments

BLOCK_COLUMNS = ("row_indices", "replicate_columns", "x", "y", "x_error", "y_error", "weights")
type XRange = tuple[Fraction | None, Fraction | None]  # None for an open end
_MAX_LISTED_POINTS = 3
_MAX_DERIVED_BLOCKS = 4


class InvalidPointsError(Undefined):
    """The fit is undefined because of `rows`, and excluding them would restore it."""

    def __init__(self, message: str, rows: Sequence[RowPosition]) -> None:
        super().__init__(message)
        self.rows = rows


class PointBlock:
    """The points from the complete rows of one table block.

    `row_indices` has the index of each point's row in that block. A row with replicates of y has one point
    for each, and `replicate_columns` then has the column of each point. `raw` has the columns before any
    axis transform.
    """

    def __init__(
        self,
        row_indices: Sequence[int],
        x: NumericArray,
        y: NumericArray,
        x_error: NumericArray | None = None,
        y_error: NumericArray | None = None,
        weights: NumericArray | None = None,
        raw: Mapping[str, NumericArray] | None = None,
        replicate_columns: Sequence[int] | None = None,
    ) -> None:
        self.row_indices, self.replicate_columns = row_indices, replicate_columns
        self.raw = raw or {"x": x, "y": y}
        self.x, self.y = x, y
        self.x_error, self.y_error = x_error, y_error
        self.weights = weights
        self._sums_by_degree: dict[int, BlockSums] = {}
        self._derived_blocks: dict[str, PointBlock] = {}

    def __len__(self) -> int:
        return len(self.row_indices)

    def get_row(self, block_index: int, point_index: int) -> RowPosition:
        """Return the table position of a point, where `block_index` is the index of this block."""
        column = self.replicate_columns[point_index] if self.replicate_columns else None
        return RowPosition(block_index, self.row_indices[point_index], column)

    def derive(self, cache_key: str, compute_columns: Callable[[], dict[str, Any]]) -> PointBlock:
        """Return this block with the columns from `compute_columns` replaced.

        The result is cached, so that an edit to another block does not recompute it.
        """
        if cache_key not in self._derived_blocks:
            if len(self._derived_blocks) >= _MAX_DERIVED_BLOCKS:
                self._derived_blocks.clear()
            columns = {name: getattr(self, name) for name in BLOCK_COLUMNS} | compute_columns()
            self._derived_blocks[cache_key] = PointBlock(**columns, raw=self.raw)
        return self._derived_blocks[cache_key]

    @property
    def float_weights(self) -> Sequence[float]:
        return self.weights.floats if self.weights else [1.0] * len(self)

    def get_source_column(self, axis: str) -> NumericArray:
        """Return the column of `axis`. A slice returns that of its whole block, without copying."""
        column: NumericArray = getattr(self, axis)
        return column

    def get_mantissa_bounds(self, axis: str) -> tuple[int, int, Fraction]:
        """Return the minimum and maximum mantissa of `axis`, and their unit."""
        column = self.get_source_column(axis)
        return *column.mantissa_bounds, column.unit

    def get_sums(self, degree: int) -> BlockSums:
        if degree not in self._sums_by_degree:
            self._sums_by_degree[degree] = BlockSums.from_columns(self.x, self.y, self.weights, degree)
        return self._sums_by_degree[degree]


class Points:
    """The included points by block index, and the excluded points, which are drawn but not fitted."""

    def __init__(
        self,
        blocks: dict[int, PointBlock] | None = None,
        excluded: dict[int, PointBlock] | None = None,
        describe_row: Callable[[RowPosition], str] = str,
        unrestricted: Points | None = None,
    ) -> None:
        self.blocks_by_index = blocks or {}
        self.blocks = list(self.blocks_by_index.values())
        self.excluded = excluded or {}
        self.describe_row, self._unrestricted = describe_row, unrestricted
        self.n = sum(map(len, self.blocks))

    @property
    def unrestricted(self) -> Points:
        """The points before the range of x was applied."""
        return self._unrestricted or self

    def _compute_bounds(self, axis: str) -> tuple[Fraction, Fraction]:
        # Mantissas are grouped by unit, since fractions are slow to compare.
        by_unit: dict[tuple[int, int], list[int]] = {}
        for block in self.blocks:
            *bounds, unit = block.get_mantissa_bounds(axis)
            by_unit.setdefault((unit.numerator, unit.denominator), []).extend(bounds)
        values = [
            select(bounds) * Fraction(*unit) for unit, bounds in by_unit.items() for select in (min, max)
        ]
        return min(values), max(values)

    @cached_property
    def x_bounds(self) -> tuple[Fraction, Fraction]:
        return self._compute_bounds("x")

    @cached_property
    def y_bounds(self) -> tuple[Fraction, Fraction]:
        return self._compute_bounds("y")

    @property
    def is_rounded(self) -> bool:
        """Whether any coordinates were computed in floating point."""
        return any(
            isinstance(block.get_source_column(axis), FloatArray) for block in self.blocks for axis in "xy"
        )

    @property
    def is_weighted(self) -> bool:
        return any(block.weights for block in self.blocks)

    def has_column(self, role: str) -> bool:
        """Return whether the optional column `role`, "x_error" or "y_error", is present."""
        return any(getattr(block, role) is not None for block in self.blocks)

    def __iter__(self) -> Iterator[tuple[RowPosition, Fraction, Fraction]]:
        for block_index, block in self.blocks_by_index.items():
            for i in range(len(block)):
                yield block.get_row(block_index, i), block.x[i], block.y[i]

    def compute_moments(self, degree: int = 1) -> Task[Moments]:
        block_sums = yield from map_with_progress(lambda block: block.get_sums(degree), self.blocks)
        return Moments.from_block_sums(block_sums)

    def map_blocks(self, transform: Callable[[PointBlock], PointBlock]) -> Task[Points]:
        blocks = yield from map_with_progress(transform, self.blocks)
        return Points(
            dict(zip(self.blocks_by_index, blocks, strict=True)),
            self.excluded,
            self.describe_row,
            self._unrestricted,
        )

    def remove_weights(self) -> Task[Points]:
        return self.map_blocks(
            lambda block: block.derive("unweighted", lambda: {"weights": None}) if block.weights else block
        )

    def reject_invalid(self, find_invalid: Callable[[PointBlock], Iterable[int]], message: str) -> Task[None]:
        """Raise `InvalidPointsError` if `find_invalid` returns any indices. The points follow `message`."""

        def find_invalid_rows(block_index: int) -> list[RowPosition]:
            block = self.blocks_by_index[block_index]
            return [block.get_row(block_index, i) for i in find_invalid(block)]

        rows_by_block = yield from map_with_progress(find_invalid_rows, list(self.blocks_by_index))
        if rows := list(chain.from_iterable(rows_by_block)):
            listing = ", ".join(map(self.describe_row, rows[:_MAX_LISTED_POINTS]))
            if len(rows) > _MAX_LISTED_POINTS:
                listing += f" and {len(rows) - _MAX_LISTED_POINTS:,} more"
            advice = "exclude or correct them" if len(rows) > 1 else "exclude or correct it"
            raise InvalidPointsError(f"{message} at {listing}: {advice}.", rows)

    def require_values(self, axis: str, message: str) -> Task[None]:
        """Reject the points at which the transform of `axis` is undefined."""
        return self.reject_invalid(
            lambda block: (
                sorted(getattr(block, axis).missing_cells)
                if block.get_source_column(axis).missing_cells
                else ()
            ),
            message,
        )

    def require_positive(self, role: str, requirement: str, allow_negative: bool = False) -> Task[None]:
        """Reject the points at which the column `role` is zero, missing or negative."""

        def find_nonpositive(block: PointBlock) -> list[int]:
            column: NumericArray = getattr(block, role)
            if column.mantissa_bounds[0] > 0:
                return []
            return [
                i
                for i, value in enumerate(column.mantissas)
                if value == 0 or (value < 0 and not allow_negative)
            ]

        return self.reject_invalid(find_nonpositive, f"{requirement}, which fails")


def require_distinct_x(points: Points, min_count: int = 2, model_name: str = "A line") -> None:
    """Raise `Undefined` unless there are `min_count` points and at least two distinct x values."""
    if points.n == 0:
        cause = "Every point is excluded" if points.excluded else "There are no points yet"
        raise Undefined(f"{cause}, so there is no line.")
    if points.n == 1 and min_count == 2:
        raise Undefined("One point is not enough: any number of lines pass through it, so add another.")
    if points.n < min_count:
        raise Undefined(f"{model_name} needs at least {min_count} points, and there are only {points.n}.")
    low, high = points.x_bounds
    if low == high:
        raise Undefined(
            f"Every x is the same: the points lie on the vertical line x = {format_number(low, 17)}, "
            "whose slope is undefined."
        )

"""Extraction of the current series' points from the table, cached for each block."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.core.tasks import Task
from leastline.fitting.points import PointBlock, Points
from leastline.table.block import Block
from leastline.table.decimal_array import DecimalArray
from leastline.table.table import Table

from .document import ERROR_ROLES, Document
from .error_units import ErrorScale, build_uniform_errors, get_error_scales

if TYPE_CHECKING:  # imported on first use, to shorten start-up
    from .transformed_columns import ColumnTransform


def _convert_to_time_unit(seconds: DecimalArray, origin: Fraction, scale: int) -> DecimalArray:
    """Return (seconds − origin) / scale, exactly."""
    start = DecimalArray.from_fractions([origin])
    exponent = min(seconds.exponent, start.exponent)
    offset = start.mantissas[0] * 10 ** (start.exponent - exponent)
    mantissas = [value - offset for value in seconds.scale_mantissas(10 ** (seconds.exponent - exponent))]
    return DecimalArray(mantissas, exponent, divisor=scale)


def _interleave_replicates(
    block: Block, rows_by_y: Mapping[int, Sequence[int]]
) -> tuple[Sequence[int], Sequence[int] | None, DecimalArray | None]:
    """Return each point's row index and, if there are several y columns, its column and y, in row order."""
    if len(rows_by_y) == 1:
        return next(iter(rows_by_y.values())), None, None
    row_indexes = list(chain.from_iterable(rows_by_y.values()))
    columns = list(chain.from_iterable([y] * len(rows) for y, rows in rows_by_y.items()))
    ys = reduce(DecimalArray.concatenate, (block.get_column(y).take(rows) for y, rows in rows_by_y.items()))
    order = sorted(range(len(row_indexes)), key=row_indexes.__getitem__)
    return sorted(row_indexes), list(map(columns.__getitem__, order)), ys.take(order)


class _PointSpec(NamedTuple):
    """Everything but its cells that determines a block's points, and so the key of its point cache."""

    role_columns: Mapping[str, int]
    time_scale: tuple[Fraction, int] | None
    error_scales: Mapping[str, ErrorScale]  # by axis
    uniform_errors: Mapping[str, str]  # by axis
    transform: ColumnTransform | None
    row_selection: object  # only compared: the replicates, the exclusion columns and the row group

    @classmethod
    def from_document(cls, document: Document) -> _PointSpec:
        table, selection, transform = document.table, document.table.selection, None
        if document.formulas:
            from .transformed_columns import ColumnTransform

            transform = ColumnTransform.from_document(document)
        exclusion_columns = list(map(table.find_exclusion_column, (selection.x, *selection.ys)))
        return cls(
            document.role_columns,
            document.time_scale if table.x_column.is_time else None,
            get_error_scales(document),
            {axis: text for axis, role in ERROR_ROLES.items() if (text := document.get_uniform_error(role))},
            transform,
            (selection.replicates, exclusion_columns, table.current_series.group),
        )

    def build_points(self, block: Block, rows_by_y: Mapping[int, Sequence[int]]) -> PointBlock:
        row_indexes, replicate_columns, ys = _interleave_replicates(block, rows_by_y)

        def get_column(index: int) -> DecimalArray:
            uses_all_rows = len(row_indexes) == len(block) and not replicate_columns
            return block.get_column(index) if uses_all_rows else block.get_column(index).take(row_indexes)

        columns = {role: ys if ys and role == "y" else get_column(i) for role, i in self.role_columns.items()}
        if self.time_scale:
            columns["x"] = _convert_to_time_unit(columns["x"], *self.time_scale)
        for axis, scale in self.error_scales.items():
            columns[ERROR_ROLES[axis]] = scale.apply(columns[ERROR_ROLES[axis]], columns[axis])
        for axis, text in self.uniform_errors.items():
            columns[ERROR_ROLES[axis]] = build_uniform_errors(text, columns[axis])
        arguments: Mapping[str, Any] = (
            self.transform.apply(columns, get_column) if self.transform else columns
        )
        return PointBlock(row_indexes, **arguments, replicate_columns=replicate_columns)


def _extract_block_points(table: Table, block: Block, spec: _PointSpec) -> list[PointBlock | None]:
    """Return the included points of `block` and its excluded ones; None where there are none."""
    included_rows, excluded_rows = {}, {}
    for y in table.selection.ys:
        rows, excluded = table.get_complete_rows(block, y), table.get_excluded_rows(block, y)
        excluded_rows[y] = [row for row in rows if row in excluded] if excluded else []
        included_rows[y] = [row for row in rows if row not in excluded] if excluded_rows[y] else rows
    point_blocks = [
        spec.build_points(block, rows) if any(rows.values()) else None
        for rows in (included_rows, excluded_rows)
    ]
    if included := point_blocks[0]:
        # Caching the bounds here spreads their cost over the task's steps.
        _ = included.x.mantissa_bounds, included.y.mantissa_bounds
    return point_blocks


def extract_points(document: Document) -> Task[Points]:
    """Return the points of the current series. There are none if an axis formula is invalid."""
    if any(formula.parse_error for formula in document.formulas.values()):
        return Points()
    table, spec = document.table, _PointSpec.from_document(document)
    included, excluded, equal_spec = {}, {}, spec
    for index, block in enumerate(table.blocks):
        cached_spec, point_blocks = block.point_cache.get(table.current, (None, None))
        if cached_spec is equal_spec or cached_spec == spec:
            equal_spec = cached_spec  # most blocks hold this same object, so `is` will do for them
        else:
            point_blocks = _extract_block_points(table, block, spec)
            block.point_cache[table.current] = spec, point_blocks
            yield index / len(table.blocks)
        included_block, excluded_block = point_blocks
        if included_block:
            included[index] = included_block
        if excluded_block:
            excluded[index] = excluded_block
    points = Points(included, excluded, table.describe_row)
    if x_range := document.fit_range:
        from leastline.fitting.x_range import select_range

        return (yield from select_range(points, x_range))
    return points

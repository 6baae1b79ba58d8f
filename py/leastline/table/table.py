"""The table, and the series that select columns and rows from it."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from .block import Block, RowPosition
from .column import Column
from .decimal_array import DecimalArray
from .source import Chunk, Source


class ColumnSelection(NamedTuple):
    """The column index for each role in one series."""

    x: int = 0
    y: int = 1
    x_error: int | None = None
    y_error: int | None = None
    replicates: tuple[int, ...] = ()  # further columns of y

    @property
    def axes(self) -> tuple[int, int]:
        return self.x, self.y

    @property
    def ys(self) -> tuple[int, ...]:
        return self.y, *self.replicates

    @property
    def column_indexes(self) -> list[int]:
        """The distinct columns that have a role."""
        indexes = dict.fromkeys((self.x, *self.ys, self.x_error, self.y_error))
        return [index for index in indexes if index is not None]

    def get_axis(self, axis: str) -> int:
        return self.x if axis == "x" else self.y

    def get_column(self, role: str) -> int | None:
        """Return the column for `role`: x, y, x_error or y_error."""
        index: int | None = getattr(self, role)
        return index

    def assign_roles(self, columns_by_role: Mapping[str, Any]) -> ColumnSelection:
        return self._replace(**columns_by_role)


class RowFilter(NamedTuple):
    """Keeps the rows whose cell in `column` is `value`."""

    column: int
    value: str


class RowGroup(NamedTuple):
    """The rows that have `code` in `code_column`."""

    code_column: int
    code: int
    value: str = ""  # the source's text for these rows, which survives renaming the series


class Series(NamedTuple):
    """A selection of columns over a group of rows, or over all rows if `group` is None."""

    name: str = ""  # empty for the only series of a table that was never split
    selection: ColumnSelection = ColumnSelection()
    group: RowGroup | None = None
    style_index: int = 0  # selects the colour and marker
    hidden: bool = False

    def assign_roles(self, columns_by_role: Mapping[str, Any]) -> Series:
        return self._replace(selection=self.selection.assign_roles(columns_by_role))


class Table(NamedTuple):
    """Columns and rows with at least one series.

    Either no series has a row group, or all have one and they share a column selection. The "listed" rows
    are the visible rows of the current series, and a "position" is an index among them.
    """

    columns: tuple[Column, ...] = (Column("x"), Column("y"))
    blocks: tuple[Block, ...] = ()
    series: tuple[Series, ...] = (Series(),)
    current: int = 0  # index into `series`
    row_filter: RowFilter | None = None
    date_origin: Fraction = Fraction(0)  # the date at x = 0, in seconds since 1970
    source: Source | None = None
    renamed: frozenset[int] = frozenset()  # the columns that the user has named

    @property
    def current_series(self) -> Series:
        return self.series[self.current]

    @property
    def selection(self) -> ColumnSelection:
        return self.series[self.current].selection

    def replace_selection(self, selection: ColumnSelection) -> Table:
        """Return the table with `selection` set on the current series, or on every row group."""
        series = tuple(
            series._replace(selection=selection) if index == self.current or series.group else series
            for index, series in enumerate(self.series)
        )
        return self._replace(series=series)

    def select_series(self, index: int) -> Table:
        return self if index == self.current else self._replace(current=index)

    @property
    def visible_series(self) -> dict[int, Series]:
        return {index: series for index, series in enumerate(self.series) if not series.hidden}

    @property
    def has_named_series(self) -> bool:
        """Whether the table was split into series, even if only one remains."""
        return len(self.series) > 1 or bool(self.series[0].name)

    @property
    def chunks(self) -> list[Chunk]:
        """The source lines of each block. A block of added rows has none."""
        return [block.chunk for block in self.blocks if block.chunk]

    @property
    def code_column(self) -> int | None:
        """The column that holds each row's group code, if the series are row groups."""
        group = self.current_series.group
        return group.code_column if group else None

    @property
    def has_series_in_columns(self) -> bool:
        return len(self.series) > 1 and not self.current_series.group

    @property
    def shares_x(self) -> bool:
        """Whether an x cell of the current series belongs to several points."""
        x_columns = [series.selection.x for series in self.series if not series.group]
        return bool(self.selection.replicates) or x_columns.count(self.selection.x) > 1

    def get_listed_rows(self, block: Block) -> Sequence[int]:
        """Return the indexes of the visible rows of `block` that belong to the current series."""
        if group := self.current_series.group:
            return block.group_rows_by_code(group.code_column).get(group.code, ())
        return block.visible_rows

    def _count_listed_rows(self, blocks: Sequence[Block]) -> Iterator[int]:
        if self.current_series.group:
            return map(len, map(self.get_listed_rows, blocks))
        return map(attrgetter("visible_count"), blocks)

    @property
    def listed_count(self) -> int:
        return sum(self._count_listed_rows(self.blocks))

    @property
    def row_count(self) -> int:
        """The number of visible rows in all series."""
        return sum(map(attrgetter("visible_count"), self.blocks))

    @property
    def x_column(self) -> Column:
        return self.columns[self.selection.x]

    @property
    def y_column(self) -> Column:
        return self.columns[self.selection.y]

    def find_error_column(self, index: int) -> int | None:
        """Return the column that holds the uncertainties or weights of column `index`."""
        return next((i for i, column in enumerate(self.columns) if column.uncertainty_of == index), None)

    def find_exclusion_column(self, index: int) -> int | None:
        """Return the column of flags that exclude single cells of column `index`."""
        return next((i for i, column in enumerate(self.columns) if column.excludes_in == index), None)

    def iter_rows(self, position: int) -> Iterator[RowPosition]:
        """Yield the listed rows from `position` onwards."""
        for block_index, row_count in enumerate(self._count_listed_rows(self.blocks)):
            if position < row_count:
                rows = self.get_listed_rows(self.blocks[block_index])[max(position, 0) :]
                yield from (RowPosition(block_index, row_index) for row_index in rows)
            position -= row_count

    def get_row(self, position: int) -> RowPosition | None:
        return next(self.iter_rows(position), None) if position >= 0 else None

    def get_position(self, row: RowPosition) -> int:
        offset = sum(self._count_listed_rows(self.blocks[: row.block_index]))
        return offset + bisect_left(self.get_listed_rows(self.blocks[row.block_index]), row.row_index)

    def is_listed(self, row: RowPosition) -> bool:
        """Return whether `row`, which may be from an earlier table, is in the current series."""
        if row.block_index >= len(self.blocks):
            return False
        reading_columns = self.selection.ys if self.selection.replicates else ()
        rows = self.get_listed_rows(self.blocks[row.block_index])
        return row.row_index in rows and row.reading_column in (None, *reading_columns)

    def get_excluded_rows(self, block: Block, y: int) -> frozenset[int]:
        """Return the rows of `block` whose point in column `y` is excluded.

        A flag on the y cell overrides one on the x cell, which overrides the row's own state.
        """
        excluded = block.excluded
        for flags in self._get_exclusion_flags(block, y):
            flagged = frozenset(range(len(block))).difference(flags.missing_cells)
            excluded = excluded - flagged | {row_index for row_index in flagged if flags.mantissas[row_index]}
        return excluded

    def _get_exclusion_flags(self, block: Block, y: int) -> list[DecimalArray]:
        """Return the exclusion flags that `block` has for x and for column `y`, in that order."""
        indexes = map(self.find_exclusion_column, (self.selection.x, y))
        return [block.columns[index] for index in indexes if index is not None and index in block.columns]

    def is_excluded(self, row: RowPosition) -> bool:
        """Return whether the reading at `row` is excluded; for a whole row, whether all its readings are."""

        def is_reading_excluded(y: int) -> bool:
            for flags in reversed(self._get_exclusion_flags(block, y)):
                if row.row_index not in flags.missing_cells:
                    return bool(flags.mantissas[row.row_index])
            return row.row_index in block.excluded

        block = self.blocks[row.block_index]
        return all(map(is_reading_excluded, self.get_reading_columns(row)))

    def get_reading_columns(self, row: RowPosition) -> tuple[int, ...]:
        """Return the y columns that `row` refers to: that of its reading, or else all of the series'."""
        return self.selection.ys if row.reading_column is None else (row.reading_column,)

    def get_complete_rows(self, block: Block, y: int | None = None) -> Sequence[int]:
        """Return the listed rows of `block` that have an x and a value in column `y` (default: y)."""
        x_values = block.get_column(self.selection.x)
        y_values = block.get_column(self.selection.y if y is None else y)
        rows, incomplete = self.get_listed_rows(block), {*x_values.missing_cells, *y_values.missing_cells}
        return [row_index for row_index in rows if row_index not in incomplete] if incomplete else rows

    def format_cell(self, block: Block, row_index: int, column: int) -> str:
        values = block.columns.get(column)
        if values is None:
            return ""
        if self.columns[column].is_time and row_index not in values.missing_cells:
            return self.columns[column].format_time(values[row_index])
        return values.format_cell(row_index)

    def format_coordinates(self, row: RowPosition) -> str:
        block, columns = self.blocks[row.block_index], (self.selection.x, self.get_reading_columns(row)[0])
        cells = (self.format_cell(block, row.row_index, column) or "?" for column in columns)
        return f"({', '.join(cells)})"

    def get_source_line(self, row: RowPosition) -> int:
        """Return the line number of `row` in the original text, or 0 if it has none."""
        line = self.blocks[row.block_index].lines[row.row_index]
        return self.source.get_original_line(line) if self.source else line

    def describe_row(self, row: RowPosition) -> str:
        line = self.get_source_line(row)
        return f"the point {self.format_coordinates(row)}" + (f" on line {line}" if line else "")

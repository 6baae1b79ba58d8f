"""Blocks of consecutive rows, the unit of storage, caching and editing."""

from collections.abc import Mapping, Sequence
from itertools import count, groupby
from typing import Any, NamedTuple

from .decimal_array import DecimalArray
from .source import Chunk, SkippedLine

serial_numbers = count(1)


class Edits(NamedTuple):
    """The user's changes to source rows, keyed by line number for replaying after a reparse."""

    typed: frozenset[tuple[int, int]] = frozenset()  # (line, column) of each overwritten cell
    toggled: frozenset[int] = frozenset()  # lines whose exclusion was inverted
    removed: frozenset[int] = frozenset()


class Block:
    """An immutable run of up to a few thousand rows. `columns` holds only the columns that are loaded."""

    def __init__(
        self,
        columns: Mapping[int, DecimalArray],
        lines: Sequence[int],
        excluded: frozenset[int] = frozenset(),
        filtered_rows: frozenset[int] = frozenset(),
        chunk: Chunk | None = None,
        skipped: tuple[SkippedLine, ...] = (),
        summary_rows: Mapping[int, str] | None = None,
        edits: Edits = Edits(),
    ) -> None:
        self.columns = columns
        self.lines = lines  # each row's line number in the source; 0 for a row that the user added
        self.excluded = excluded
        self.filtered_rows = filtered_rows  # rejected by the table's row filter
        self.chunk = chunk
        self.skipped = skipped
        self.summary_rows = summary_rows or {}  # rows that are not data, such as totals, with the reason
        self.unlisted_rows = filtered_rows.union(summary_rows) if summary_rows else filtered_rows
        self.visible_count = len(lines) - len(self.unlisted_rows)
        self.edits = edits
        self.serial = next(serial_numbers)
        self.point_cache: dict[int, tuple[Any, Any]] = {}  # series index → (cache key, points)
        self._rows_by_code: dict[int, Mapping[int, Sequence[int]]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def visible_rows(self) -> Sequence[int]:
        rows = range(len(self))
        return [row for row in rows if row not in self.unlisted_rows] if self.unlisted_rows else rows

    def group_rows_by_code(self, column: int) -> Mapping[int, Sequence[int]]:
        """Return the visible rows, keyed by their value in the integer column `column`."""
        if column not in self._rows_by_code:
            codes, rows = self.get_column(column), self.visible_rows
            rows = [row for row in rows if row not in codes.missing_cells] if codes.missing_cells else rows
            get_code = codes.mantissas.__getitem__
            self._rows_by_code[column] = {
                code: list(group) for code, group in groupby(sorted(rows, key=get_code), get_code)
            }
        return self._rows_by_code[column]

    @property
    def byte_size(self) -> int:
        """An estimate of the memory that the block holds."""
        return 2000 + sum(values.byte_size for values in self.columns.values())

    def get_column(self, index: int) -> DecimalArray:
        """Return the values of column `index`, all missing if it is not loaded."""
        return self.columns[index] if index in self.columns else DecimalArray.create_blank(len(self))

    def replace(self, **changes: Any) -> Block:
        names = ("columns", "lines", "excluded", "filtered_rows", "chunk", "skipped", "summary_rows", "edits")
        return Block(**{name: getattr(self, name) for name in names} | changes)

    def take(self, rows: Sequence[int]) -> Block:
        """Return a block of `rows`, in that order."""

        def renumber_rows(subset: frozenset[int]) -> frozenset[int]:
            return frozenset(new for new, old in enumerate(rows) if old in subset) if subset else subset

        return self.replace(
            columns={index: values.take(rows) for index, values in self.columns.items()},
            lines=[self.lines[row] for row in rows],
            excluded=renumber_rows(self.excluded),
            filtered_rows=renumber_rows(self.filtered_rows),
            summary_rows=self.summary_rows
            and {new: self.summary_rows[old] for new, old in enumerate(rows) if old in self.summary_rows},
        )


class RowPosition(NamedTuple):
    """The address of a row, or of one replicate reading in it."""

    block_index: int
    row_index: int
    reading_column: int | None = None  # None refers to the whole row

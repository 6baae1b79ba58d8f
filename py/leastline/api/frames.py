"""`Frame`: the columns of a data frame, a dictionary or separate sequences."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import check_columns
from leastline.reader.selection import find_column
from leastline.table.block import Block
from leastline.table.table import RowFilter, Table

from .containers import get_named_columns, is_frame, is_library_instance
from .exact_values import split_into_blocks
from .input_column import InputColumn, format_column_name, format_group_label, require_aligned

_DEFAULT_INDEX_NAME = "index"


def is_tabular(source: Any) -> bool:
    return isinstance(source, Mapping) or is_frame(source) or is_library_instance(source, "pandas", "Series")


class Frame:
    """Aligned input columns. Those at `index_columns` are the levels of a pandas index.

    If the frame `has_integer_names`, an integer key is a column's name and never its position.
    """

    def __init__(
        self,
        columns: Sequence[InputColumn] = (),
        index_columns: Collection[int] = (),
        has_integer_names: bool = False,
    ) -> None:
        check_columns(len(columns))
        require_aligned(columns)
        self.columns, self.index_columns, self.has_integer_names = columns, index_columns, has_integer_names

    @classmethod
    def from_source(cls, source: Any) -> Frame:
        """Return the columns of `source` and then its index levels, so that positions are unchanged."""
        if is_library_instance(source, "pandas", "Series"):
            source = source.to_frame("y" if source.name is None else source.name)
        named_columns = get_named_columns(source)
        columns = [InputColumn(values, format_column_name(key)) for key, values in named_columns]
        if not (columns and len(columns[0])):
            raise LeastlineError("The table has no rows.")
        level_names = source.index.names if is_library_instance(source, "pandas", "DataFrame") else ()
        for level, key in enumerate(level_names):
            name = format_column_name(_DEFAULT_INDEX_NAME if key is None else key)
            if all(name != column.name for column in columns):
                columns.append(InputColumn(source.index.get_level_values(level), name))
        has_integer_names = any(isinstance(key, Integral) for key, _ in named_columns)
        return cls(columns, range(len(named_columns), len(columns)), has_integer_names)

    def add_columns(self, keys: Sequence[Any]) -> Frame:
        """Return the frame with each of `keys` that is a new `InputColumn` appended."""
        added = dict.fromkeys(key for key in keys if isinstance(key, InputColumn) and key not in self.columns)
        return Frame([*self.columns, *added], self.index_columns, self.has_integer_names)

    @property
    def empty_table(self) -> Table:
        return Table(tuple(input_column.column for input_column in self.columns))

    def find_column_index(self, key: Any) -> int:
        """Return the index of the column that `key` is, names, or numbers from 1."""
        if isinstance(key, InputColumn):
            return self.columns.index(key)
        name = format_column_name(key)
        if (
            self.has_integer_names
            and name.isdecimal()
            and all(name != column.name for column in self.columns)
        ):
            raise LeastlineError(
                f"No column is named {key}. The columns have integer names, so integers are not positions."
            )
        return find_column(
            self.empty_table, name if self.has_integer_names or isinstance(key, tuple) else key
        )

    def is_row_label(self, index: int) -> bool:
        """Return whether a column is an unnamed index without times, which may merely count the rows."""
        column = self.columns[index].column
        return index in self.index_columns and column.name == _DEFAULT_INDEX_NAME and not column.is_time

    def build_table(self, where: tuple[Any, Any] | None) -> Table:
        """Return a table whose rows have no cells yet, filtered by the (column, value) pair `where`."""
        blocks = tuple(Block({}, [0] * len(rows)) for rows in split_into_blocks(range(len(self.columns[0]))))
        if not where:
            return self.empty_table._replace(blocks=blocks)
        key, value = where
        index = self.find_column_index(key)
        column = self.columns[index]
        filter_label = InputColumn([value], "where").labels[0] or format_group_label(value)
        if filter_label not in column.labels:
            raise LeastlineError(f"No row has {quote_text(filter_label)} in {quote_text(column.name)}.")
        blocks = tuple(
            block.replace(
                filtered_rows=frozenset(i for i, label in enumerate(labels) if label != filter_label)
            )
            for block, labels in zip(blocks, split_into_blocks(column.labels), strict=True)
        )
        return self.empty_table._replace(blocks=blocks, row_filter=RowFilter(index, filter_label))

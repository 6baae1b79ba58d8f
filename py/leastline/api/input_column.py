"""A column passed in by the caller, which is converted to exact decimals on first use."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Number
from typing import Any

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import MAX_LABEL
from leastline.document.document import Document
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

from .containers import get_named_columns, has_zoned_dtype, is_frame, is_library_instance, unwrap_sequence
from .dates import convert_time_block, get_time_kind, has_zone, is_missing
from .exact_values import convert_block, format_value_error, split_into_blocks, to_fraction

_ARRAY_KINDS = {"M": "date", "m": "duration"}


def format_group_label(value: Any) -> str:
    """Return `value` as a group label, so that 20 and 20.0 have the same one."""
    return str(value).removesuffix(".0") if isinstance(value, Number) else str(value)


def format_column_name(key: Any) -> str:
    text = " ".join(map(str, key)) if isinstance(key, tuple) else str(key)
    return " ".join(text.split())[:MAX_LABEL]


class InputColumn:
    def __init__(self, values: Any, name: str) -> None:
        self.name = name
        self.index = values.index if is_library_instance(values, "pandas", "Series") else None
        self.cells = unwrap_sequence(values, name)
        self._has_zoned_dtype = has_zoned_dtype(values)

    @classmethod
    def from_values(cls, values: Any, default_name: str) -> InputColumn:
        """Return `values` as a column, under its own name if it is a named Series or a one-column frame."""
        if isinstance(values, InputColumn):
            return values
        if is_frame(values):
            columns = get_named_columns(values)
            if len(columns) != 1:
                raise LeastlineError(f"{default_name} has {len(columns)} columns: pass one column.")
            values = columns[0][1]
        series_name = getattr(values, "name", None)
        return cls(
            values, (isinstance(series_name, str | tuple) and format_column_name(series_name)) or default_name
        )

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def kind(self) -> str:
        if not isinstance(self.cells, list):
            return _ARRAY_KINDS.get(self.cells.dtype.kind, "number")
        first = next((cell for cell in self.cells if not is_missing(cell)), None)
        if first is None:
            return "empty"
        is_number = not isinstance(first, bool) and isinstance(first, Number)
        return get_time_kind(first) or ("number" if is_number else "text")

    @property
    def column(self) -> Column:
        return Column(self.name, self.kind, spelling="zoned" if self.is_zoned else "")

    @cached_property
    def is_zoned(self) -> bool:
        if self.kind != "date" or not isinstance(self.cells, list):
            return self._has_zoned_dtype
        zone_flags = {has_zone(cell) for cell in self.cells if get_time_kind(cell) and cell == cell}
        if len(zone_flags) > 1:
            raise LeastlineError(
                f"In {quote_text(self.name)}, some times have a time zone and some have none."
            )
        return zone_flags.pop()

    @cached_property
    def blocks(self) -> list[DecimalArray]:
        if not isinstance(self.cells, list):
            from .numpy_blocks import convert_array

            return convert_array(self.cells, self.name)
        if self.column.is_time:
            return [convert_time_block(block, self.kind) for block in split_into_blocks(self.cells)]
        return [convert_block(block, self.name) for block in split_into_blocks(self.cells)]

    @cached_property
    def labels(self) -> list[str | None]:
        """The group label of each cell, or None where the cell is missing."""
        if self.column.is_time:
            return [
                None if i in block.missing_cells else Column(self.name, self.kind).format_time(block[i])
                for block in self.blocks
                for i in range(len(block))
            ]
        is_integer_array = not isinstance(self.cells, list) and self.cells.dtype.kind in "iu"
        cells = self.cells.tolist() if is_integer_array else self.cells
        return [
            cell if type(cell) is str else None if is_missing(cell) else format_group_label(cell)
            for cell in cells
        ]

    def format_cell_error(self, row: int, text: str) -> str:
        message = format_value_error(
            f"{self.name}[{row}]", text, self.kind if self.column.is_time else "number"
        )
        return f"{message} Convert the column to numbers or dates first." if self.kind == "text" else message


def require_aligned(columns: Sequence[InputColumn]) -> None:
    """Raise unless `columns` have equal lengths and pandas indexes, since rows are paired by position."""
    for other in columns[1:]:
        if len(other) != len(first := columns[0]):
            raise LeastlineError(
                f"The sequences differ in length: {first.name} has {len(first)} values "
                f"and {other.name} has {len(other)}."
            )
    indexed = [column for column in columns if column.index is not None]
    for other in indexed[1:]:
        if not indexed[0].index.equals(other.index):  # type: ignore[union-attr]
            raise LeastlineError(
                f"{quote_text(indexed[0].name)} and {quote_text(other.name)} have different indexes. "
                "Pair them by label with .align(…, join='inner'), or by position with .to_numpy()."
            )


def to_axis_units(input_column: InputColumn, document: Document) -> list[Fraction | None]:
    """Return dates or durations in the time unit of x, with None for missing cells."""
    if document.fit_settings.x_as:
        raise LeastlineError(
            f"The plotted x is a formula, so it takes a number and not a {input_column.kind}."
        )
    kind = document.table.x_column.kind
    if input_column.kind != kind:
        x_type = f"{kind}s" if document.table.x_column.is_time else "numbers"
        raise LeastlineError(f"The fit's x is in {x_type}, so it cannot take a {input_column.kind}.")
    is_zoned = document.table.x_column.spelling == "zoned"
    if input_column.is_zoned != is_zoned:
        mismatch = "a time zone, and these have none" if is_zoned else "no time zone, and these have one"
        raise LeastlineError(f"The fitted times have {mismatch}.")
    origin, scale = document.time_scale
    return [
        None if i in block.missing_cells else (block[i] - origin) / scale
        for block in input_column.blocks
        for i in range(len(block))
    ]


def to_exact_x(value: Any, name: str, document: Document) -> Fraction:
    """Return `value`, a number, date or duration, in the units of x."""
    input_column = InputColumn([value], name)
    if input_column.column.is_time and (x := to_axis_units(input_column, document)[0]) is not None:
        return x
    return to_fraction(value, name)

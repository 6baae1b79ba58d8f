"""Relations between column names, such as the quantity shared by “Run 1: Position” and “Run 2: Position”."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from leastline.core.units import split_label

from .column import Column
from .table import Table

_NUMBERED_NAME = re.compile(
    r"(?P<before>.*?)[ _#.(-]*(?P<tag>(?<![\d,])(?<!\d\.)\d{1,2}(?![\d.,])|(?<=[ _])(?:II+|IV|[A-La-l])\b)"
    r"(?P<ordinal>(?:st|nd|rd|th)\b)?\)?(?P<after>\D*)"
)
_PLACEHOLDER_NAME = re.compile(r"(?:Column|Unnamed:) \d+")
_MAX_LIST_LENGTH = 40  # characters


class ColumnName(NamedTuple):
    quantity: str
    tag: str  # distinguishes columns of one quantity: “2” in “OD 2”, or the text before a colon
    unit: str

    @classmethod
    def from_column(cls, column: Column) -> ColumnName:
        name, unit = column.quantity
        tag, colon, quantity = name.partition(": ")
        if colon:
            return cls(quantity, tag, unit)
        match = _NUMBERED_NAME.fullmatch(name)
        # A leading number, as in “2 M”, is a value and not a tag.
        if not match or (match["after"] and not (match["before"] or match["ordinal"])):
            return cls(name, "", unit)
        return cls(f"{match['before']}{match['after']}".strip(), match["tag"], unit)


def is_nameless(column: Column) -> bool:
    return bool(_PLACEHOLDER_NAME.fullmatch(column.name))


def get_common_label(columns: Sequence[Column], default: str) -> str:
    """Return the label of an axis that plots all `columns`; `default` names it if they have no short name."""
    columns = list(dict.fromkeys([column for column in columns if not is_nameless(column)] or columns))
    if len(columns) == 1:
        return columns[0].label
    names = list(map(ColumnName.from_column, columns))
    quantities, units = {name.quantity for name in names}, {name.unit for name in names} - {""}
    name_list = ", ".join(dict.fromkeys(split_label(column.name).name for column in columns))
    label = names[0].quantity if len(quantities) == 1 else name_list
    if label in ("", "Column") or (len(quantities) > 1 and len(label) > _MAX_LIST_LENGTH):
        label = default
    return f"{label} ({units.pop()})" if len(units) == 1 and not columns[0].is_time else label


def find_column_family(table: Table, index: int) -> dict[int, ColumnName]:
    """Return the numeric columns whose names differ from that of column `index` only in tag or unit."""
    width = table.source.width if table.source else len(table.columns)
    quantity = ColumnName.from_column(table.columns[index]).quantity
    return {
        i: name
        for i, column in enumerate(table.columns[:width])
        if column.is_numeric and column.uncertainty_of is None and not is_nameless(column)
        if (name := ColumnName.from_column(column)).quantity == quantity
    }


def find_counterpart_column(table: Table, column: int, reference: int) -> int:
    """Return the member of `column`'s family that is in the same run as `reference`, or else `column`."""
    family, tag = find_column_family(table, column), ColumnName.from_column(table.columns[reference]).tag
    if reference in family or len(family) < 2:
        return column
    if len(matches := [index for index, name in family.items() if name.tag == tag]) == 1:
        return matches[0]
    # Untagged runs stand side by side, each with its columns in the same order.
    if all(second - first > 1 for first, second in pairwise(family)):
        return max((index for index in family if index < reference), default=column)
    return column


def find_series_x(table: Table, y: int) -> int:
    """Return the x column for column `y`: that of the series that has it, or else that of its run."""
    for series in table.series if table.has_named_series else ():
        if y in series.selection.ys:
            return series.selection.x
    return find_counterpart_column(table, table.selection.x, y)

"""Creating series from columns, and adding, hiding, renaming and copying series."""

from collections.abc import Mapping, Sequence
from itertools import count, pairwise
from typing import Any

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.sequences import replace_item
from leastline.core.tasks import Task
from leastline.core.units import split_label
from leastline.reader.selection import load_columns, update_date_origin, validate_selection
from leastline.table.column import Column
from leastline.table.column_names import ColumnName, get_common_label
from leastline.table.edits import normalize_name, update_column
from leastline.table.table import ColumnSelection, Series, Table

from .grouping import (
    check_series_count,
    find_unused_style,
    get_grouping_column,
    group_by_column,
    reset_series,
)


def keep_single_y(table: Table) -> Table:
    """Drop the replicates and the series in other columns. Row groups are kept."""
    table = table if table.current_series.group else reset_series(table)
    return table.replace_selection(table.selection._replace(replicates=()))


def add_series(table: Table) -> Task[Table]:
    """Append an empty series and make it current: a row group, unless the others are in columns."""
    check_series_count(len(table.series) + 1, "That would be")
    if not table.row_count:
        raise LeastlineError("Add the first series' points first.")
    if not table.has_named_series:
        table = yield from group_by_column(table, None)
    names = {series.name for series in table.series}
    name = next(name for number in count(len(table.series) + 1) if (name := f"Series {number}") not in names)
    selection, group = table.selection, table.current_series.group
    if group:
        code = max(series.group.code for series in table.series if series.group) + 1
        group = group._replace(code=code, value=name)
    else:
        selection = ColumnSelection(selection.x, len(table.columns), selection.x_error)
        table = table._replace(columns=(*table.columns, Column(name, unit=table.y_column.quantity.unit)))
    new_series = Series(name, selection, group, find_unused_style(table.series))
    return table._replace(series=(*table.series, new_series), current=len(table.series))


def _require_same_unit(columns: Sequence[Column]) -> None:
    for first, second in pairwise(columns):
        units = {first.quantity.unit, second.quantity.unit} - {""}
        if first.kind != second.kind or len(units) > 1:
            raise LeastlineError(
                f"{quote_text(first.label)} and {quote_text(second.label)} are not in the same unit."
            )


def _validate_series_columns(table: Table, x: int, ys: Sequence[int]) -> None:
    columns = [x, *ys]
    for index in columns:
        if columns.count(index) > 1:
            raise LeastlineError(f"{quote_text(table.columns[index].name)} is chosen twice.")
    for y in ys:
        if not table.columns[y].is_numeric:
            raise LeastlineError(f"{quote_text(table.columns[y].name)} does not hold numbers.")
        validate_selection(table.replace_selection(table.selection._replace(y=y)))
    _require_same_unit([table.columns[y] for y in ys])
    if len(ys) > 1 and any(table.find_error_column(y) is not None for y in ys):
        raise LeastlineError(
            "Columns that have their own uncertainties can be series, but not repeats of one y."
        )


def _choose_error_column(table: Table, column: int, role: str) -> int | None:
    """Return the errors linked to `column`, or else the selected ones if they are linked to no column."""
    linked, selected = table.find_error_column(column), table.selection.get_column(role)
    if linked is None and selected is not None and table.columns[selected].uncertainty_of is None:
        return selected
    return linked


def _generate_series_names(table: Table, selections: Sequence[ColumnSelection]) -> list[str]:
    """Return a distinct name for each selection, preferring “Run 1” to “Run 1: Position”."""
    names = [ColumnName.from_column(table.columns[selection.y]) for selection in selections]
    quantities, tags = {name.quantity for name in names}, [name.tag for name in names]
    if len(quantities) == 1 and len(set(tags)) == len(tags) and min(map(len, tags)) > 2:
        return tags
    y_columns = ([table.columns[y] for y in selection.ys] for selection in selections)
    labels = [split_label(get_common_label(columns, "y")).name for columns in y_columns]
    if len(set(labels)) == len(labels):
        return labels
    return [f"{label} {number}" for number, label in enumerate(labels, 1)]


def _load_series_columns(table: Table) -> Task[Table]:
    columns = dict.fromkeys(index for series in table.series for index in series.selection.column_indexes)
    return load_columns(table, list(columns))


def define_column_series(table: Table, column_lists: Sequence[Sequence[int]]) -> Task[Table]:
    """Create a series from each `[x, y, *replicates]` in `column_lists`. A single one keeps row groups."""
    check_series_count(len(column_lists), "Those columns would make")
    for x, *ys in column_lists:
        _validate_series_columns(table, x, ys)
    x_columns = [table.columns[x] for x, *_ in column_lists]
    if len({column.kind for column in x_columns}) > 1:
        _require_same_unit(x_columns)
    selections = [
        ColumnSelection(
            x,
            y,
            _choose_error_column(table, x, "x_error"),
            _choose_error_column(table, y, "y_error"),
            tuple(replicates),
        )
        for x, y, *replicates in column_lists
    ]
    if len(selections) == 1:
        table = keep_single_y(table).replace_selection(selections[0])
    else:
        names = _generate_series_names(table, selections)
        series = (Series(names[i], selection, style_index=i) for i, selection in enumerate(selections))
        table = table._replace(series=tuple(series), current=0)
    return (yield from update_date_origin((yield from _load_series_columns(table))))


def _update_series(table: Table, index: int, **changes: Any) -> Table:
    return table._replace(series=replace_item(table.series, index, table.series[index]._replace(**changes)))


def set_series_hidden(table: Table, index: int, hidden: bool) -> Table:
    """Hide or show series `index`. Hiding the current series makes the next visible one current."""
    others = [i for i in table.visible_series if i != index]
    if hidden and not others:
        raise LeastlineError("This is the only series that is shown.")
    if hidden and index == table.current:
        table = table.select_series(next((i for i in others if i > index), others[-1]))
    return _update_series(table, index, hidden=hidden)


def rename_current_series(table: Table, name: str) -> Table:
    name = normalize_name(name)
    if any(series.name == name for index, series in enumerate(table.series) if index != table.current):
        raise LeastlineError(f"Another series is named {quote_text(name)}.")
    return _update_series(table, table.current, name=name) if name and table.has_named_series else table


def remap_selection(selection: ColumnSelection, column_map: Mapping[int, int]) -> ColumnSelection:
    """Map the columns of `selection`. `column_map` must have x and every y; unmapped errors are dropped."""
    x, y, *replicates = (column_map[index] for index in (selection.x, *selection.ys))
    x_error, y_error = (
        None if i is None else column_map.get(i) for i in (selection.x_error, selection.y_error)
    )
    return ColumnSelection(x, y, x_error, y_error, tuple(replicates))


def copy_series(old: Table, new: Table, column_map: Mapping[int, int]) -> Task[Table]:
    """Recreate in `new` each series of `old` whose columns are in `column_map` (old index → new index)."""
    for old_index, new_index in column_map.items():
        if (flagged := old.columns[old_index].excludes_in) is not None:
            new = update_column(new, new_index, excludes_in=column_map.get(flagged, len(new.columns)))
    numeric_map = {
        old_index: index for old_index, index in column_map.items() if new.columns[index].is_numeric
    }
    copies = [
        series._replace(selection=remap_selection(series.selection, numeric_map))
        for series in (old.series if old.has_series_in_columns else old.series[:1])
        if {series.selection.x, *series.selection.ys} <= numeric_map.keys()
    ]
    if len(copies) > 1 or (copies and copies[0].selection.replicates):
        new = yield from define_column_series(
            new, [[copy.selection.x, *copy.selection.ys] for copy in copies]
        )
    if len(copies) > 1:
        visible = [index for index, series in enumerate(copies) if not series.hidden] or [0]
        current = next(
            (index for index in visible if copies[index].name == old.current_series.name), visible[0]
        )
        new = _update_series(new._replace(series=tuple(copies), current=current), current, hidden=False)
        return (yield from _load_series_columns(new))
    column = get_grouping_column(old)
    if (old.code_column if column is None else column) in column_map:
        return (yield from group_by_column(new, None if column is None else column_map[column], old))
    return new

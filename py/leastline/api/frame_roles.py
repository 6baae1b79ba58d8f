"""The default x, y and error bar columns of a frame, chosen by the reader's rules for a file."""

from collections import Counter
from collections.abc import Collection, Mapping

from leastline.core.errors import LeastlineError, quote_text
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.reader.roles.defaults import ColumnSample, rank_columns
from leastline.reader.roles.uncertainties import link_axis_uncertainties, link_uncertainties
from leastline.reader.selection import resolve_selection, validate_selection
from leastline.table.column import Column
from leastline.table.column_names import find_counterpart_column
from leastline.table.table import ColumnSelection, Table

from .frames import Frame
from .input_column import InputColumn

_SAMPLE_ROW_COUNT = 40


def _sample_column(input_column: InputColumn, column: Column) -> ColumnSample:
    """Return the first cells of `input_column`. Text that spells numbers or dates counts as those."""
    head = InputColumn(input_column.cells[:_SAMPLE_ROW_COUNT], input_column.name)
    cells = [label or "" for label in head.labels]
    filled_cells = list(filter(None, cells))
    if column.kind == "text":
        for kind, count in Counter(map(classify_cell, filled_cells)).items():
            if 2 * count > len(filled_cells) and kind in NUMERIC_KINDS:
                column = column._replace(kind=kind)
    return ColumnSample(column, cells)


def _find_uncertainty_columns(frame: Frame, axes: tuple[int, int] | None = None) -> dict[int, Column]:
    """Return, by index, the non-negative columns that are named as another's uncertainties or weights.

    With `axes`, generic names such as `sy` refer to those columns.
    """
    candidates = [
        column._replace(kind="text") if frame.is_row_label(i) else column
        for i, column in enumerate(frame.empty_table.columns)
    ]
    columns = link_uncertainties(candidates, ())
    return {
        i: column
        for i, column in enumerate(link_axis_uncertainties(columns, *axes) if axes else columns)
        if column.uncertainty_of is not None
        and all(block.mantissa_bounds[0] >= 0 for block in frame.columns[i].blocks)
    }


def _rank_columns(frame: Frame, axes: Mapping[str, int], reserved: Collection[int | None]) -> list[int]:
    """Return the candidates for the axes that are not in `axes`, best first."""
    uncertainty_columns = _find_uncertainty_columns(frame)
    samples = [
        _sample_column(input_column, uncertainty_columns.get(i, input_column.column))
        for i, input_column in enumerate(frame.columns)
    ]
    numeric_columns = [i for i, sample in enumerate(samples) if sample.column.is_numeric]
    index_columns = [i for i in numeric_columns if i in frame.index_columns and i not in reserved]
    data_columns = [i for i in numeric_columns if i not in frame.index_columns]
    # The index comes first, as it would in an exported file.
    candidates = [i for i in index_columns + data_columns if i not in reserved and not frame.is_row_label(i)]
    ranking = [candidates[i] for i in rank_columns([samples[i] for i in candidates])]
    if "x" in axes:
        return ranking
    needs_index = len({*data_columns, *axes.values()}) < 2
    x_indexes = [i for i in index_columns if needs_index or samples[i].column.is_time]
    return list(dict.fromkeys(x_indexes[:1] + ranking))


def _select_axes(frame: Frame, axes: Mapping[str, int], reserved: Collection[int | None]) -> ColumnSelection:
    """Return the columns of x and y: those in `axes`, and defaults that are not `reserved` for the rest."""
    if len(axes) == 2:
        return ColumnSelection().assign_roles(axes)
    table, positions = frame.empty_table, {axis: index + 1 for axis, index in axes.items()}
    selection = resolve_selection(table, _rank_columns(frame, axes, reserved), positions)
    for axis, index in axes.items():
        other_axis = "y" if axis == "x" else "x"
        counterpart = find_counterpart_column(table, selection.get_axis(other_axis), index)
        selection = selection.assign_roles({other_axis: counterpart})
    for column in (frame.columns[i] for i in selection.axes if i not in axes.values()):
        if column.kind == "text":
            raise LeastlineError(
                f"{quote_text(column.name)} holds text: convert it to numbers or dates, or name both x and y."
            )
    return selection


def assign_frame_roles(
    frame: Frame, table: Table, roles: Mapping[str, int], y_columns: Collection[int], group_column: int | None
) -> Table:
    """Return `table` with `roles` selected, and a default column for each axis that `roles` lacks."""
    axes = {axis: roles[axis] for axis in "xy" if axis in roles}
    reserved = {*roles.values(), *y_columns, table.row_filter and table.row_filter.column, group_column}
    x, y = _select_axes(frame, axes, reserved - set(axes.values())).axes
    if group_column in (x, y):
        raise LeastlineError(
            f"{quote_text(table.columns[group_column].name)} would be both an axis and the groups."
        )
    selection = table.selection.assign_roles({**roles, "x": x, "y": y})
    # A text column may spell numbers. A cell that does not is reported when the cells are loaded.
    used_columns = {*selection.column_indexes, *y_columns}
    columns = tuple(
        column._replace(kind="number") if i in used_columns and not column.is_numeric else column
        for i, column in enumerate(table.columns)
    )
    table = table._replace(columns=columns).replace_selection(selection)
    validate_selection(table)
    return table


def attach_error_bars(
    frame: Frame, table: Table, explicit_columns: Collection[int], series_columns: Collection[int]
) -> Table:
    """Return `table` with uncertainty columns as error bars, except on `explicit_columns`.

    The caller has set the errors of `explicit_columns`. If the selected y errors are named after one of
    `series_columns`, each of the others gets its own uncertainty column too.
    """
    selection, columns = table.selection, list(table.columns)
    # Without axes, a bare sy belongs to no series, so that all of them share it.
    y_errors = None if selection.y_error is None else _find_uncertainty_columns(frame).get(selection.y_error)
    required_for = series_columns if y_errors and y_errors.uncertainty_of in series_columns else ()
    for i, column in _find_uncertainty_columns(frame, selection.axes).items():
        # Inferred error bars must not drop a point, so they need a complete column.
        is_inferred = (
            column.uncertainty_of not in explicit_columns
            and i not in (*explicit_columns, *selection.column_indexes)
            and not any(block.missing_cells for block in frame.columns[i].blocks)
        )
        if not column.is_weight and (is_inferred or column.uncertainty_of in required_for):
            columns[i] = column
    table = table._replace(columns=tuple(columns))
    error_roles = {
        role: table.find_error_column(axis_column)
        for role, axis_column in (("x_error", selection.x), ("y_error", selection.y))
        if axis_column not in explicit_columns
    }
    return table.replace_selection(selection.assign_roles(error_roles))

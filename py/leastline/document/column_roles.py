"""Assignment of columns to roles, and of the errors, labels and formulas that move with a column."""

from collections.abc import Collection, Mapping, Sequence

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task
from leastline.fitting.options import ERROR_KINDS
from leastline.reader.selection import (
    apply_row_filter,
    have_default_axes_changed,
    load_columns,
    select_columns,
)
from leastline.table.column import Column
from leastline.table.column_names import find_counterpart_column, find_series_x
from leastline.table.edits import rename_column, update_column
from leastline.table.table import ColumnSelection, RowFilter, Series, Table

from .axis_limits import reset_axis_limits
from .axis_transforms import load_used_columns, remap_formulas
from .document import ERROR_ROLES, Document
from .grouping import group_by_column, regroup_rows, reset_series
from .grouping_candidates import list_quantity_columns
from .series import define_column_series, keep_single_y, remap_selection

ERROR_KIND_SETTINGS = {"x_error": "x_errors", "y_error": "y_errors"}


def _link_error_column(table: Table, errors: int, owner: int, is_weight: bool) -> Table:
    """Record that column `errors`, and no other, holds the errors of column `owner`."""
    if (previous := table.find_error_column(owner)) is not None:
        table = update_column(table, previous, uncertainty_of=None)
    return update_column(table, errors, uncertainty_of=owner, is_weight=is_weight)


def _link_errors_in_use(document: Document) -> Table:
    """Link each error column in use to its axis's column. Relative weights stay unlinked."""
    table, columns = document.table, document.role_columns
    for axis, role in ERROR_ROLES.items():
        is_weight = document.get_setting(ERROR_KIND_SETTINGS[role]) == "column"
        if role in columns and (document.model.error_columns or not is_weight):
            table = _link_error_column(table, columns[role], columns[axis], is_weight)
    return table


def _is_unlinked(table: Table, errors: int | None) -> bool:
    """Return whether `errors` is a column that belongs to the rows, rather than to another column."""
    return errors is not None and table.columns[errors].uncertainty_of is None


def _assign_error_column(document: Document, role: str, index: int | None) -> Document:
    """Select column `index` for `role` without loading it. A linked column also sets the kind of error."""
    table = document.table
    document = document.replace_table(table.replace_selection(table.selection.assign_roles({role: index})))
    if index is None or _is_unlinked(table, index):
        return document
    return set_error_kind(document, role, "column" if table.columns[index].is_weight else "sigma")


def set_error_kind(document: Document, role: str, kind: str) -> Document:
    """Set whether the errors in `role` are uncertainties ("sigma") or weights ("column"), for all models."""
    is_weighting = role == "y_error" and document.fit_settings.weighting in ERROR_KINDS
    document = document.replace_settings(weighting=kind) if is_weighting else document
    return document.replace_settings(**{ERROR_KIND_SETTINGS[role]: kind})


def _load_selection(document: Document, previous: ColumnSelection) -> Task[Document]:
    """Load and validate the document's selection, which has replaced `previous`."""
    table = document.table
    return document.replace_table(
        (yield from select_columns(table.replace_selection(previous), table.selection))
    )


def _move_axis_settings(document: Document, previous: ColumnSelection) -> Document:
    """Move labels and uniform uncertainties to the axis that has their column; on a swap, formulas too."""
    selection = document.table.selection
    old = document.replace_table(document.table.replace_selection(previous))
    old_axes = {previous.x: "x", previous.y: "y"}
    for axis in "xy":
        if (old_axis := old_axes.get(selection.get_axis(axis))) != axis:
            settings = {
                f"{axis}_{name}": old.get_setting(f"{old_axis}_{name}") if old_axis else ""
                for name in ("label", "uncertainty")
            }
            document = reset_axis_limits(document, axis).replace_settings(
                **settings, **{f"{axis}_as_label": ""}
            )
    if previous.axes != (selection.y, selection.x):
        return document
    return remap_formulas(
        old, document.without_constraints.replace_settings(x_as="", y_as=""), {"x": "y", "y": "x"}
    )


def _share_unlinked_errors(table: Table, series: Series, selection: ColumnSelection) -> Series:
    """Give `series` the unlinked error columns of `selection`, on each axis that has no linked one."""
    shared = {
        role: selection.get_column(role)
        for axis, role in ERROR_ROLES.items()
        if _is_unlinked(table, selection.get_column(role))
        and table.find_error_column(series.selection.get_axis(axis)) is None
    }
    return series.assign_roles(shared)


def _apply_selection_to_series(table: Table, selection: ColumnSelection) -> Table:
    """Set `selection` on the current series, and make the corresponding change to the others.

    A new y leaves a single y column. A new x applies to every series, which takes it from its own run.
    """
    previous = table.selection
    is_swap = previous.axes == (selection.y, selection.x)

    def update_series(series: Series) -> Series:
        x, y, x_error, y_error, _ = series.selection
        if previous.axes == selection.axes:
            return _share_unlinked_errors(table, series, selection)
        if is_swap:
            return series.assign_roles({"x": y, "y": x, "x_error": y_error, "y_error": x_error})
        x = selection.x if x == previous.x else find_counterpart_column(table, selection.x, y)
        return series.assign_roles({"x": x, "x_error": table.find_error_column(x)})

    if previous.axes != selection.axes:
        if is_swap and table.shares_x:
            raise LeastlineError("Several columns are y, and only one can be x. Choose a single y first.")
        is_x_a_y = any(selection.x in series.selection.ys for series in table.series)
        if (selection.y != previous.y or is_x_a_y) and not (is_swap and table.has_series_in_columns):
            table, selection = keep_single_y(table), selection._replace(replicates=())
    return table._replace(series=tuple(map(update_series, table.series))).replace_selection(selection)


def set_selection(document: Document, selection: ColumnSelection) -> Task[Document]:
    """Select other columns. An axis whose column changes takes the errors linked to the new one."""
    previous = document.table.selection
    table = _apply_selection_to_series(_link_errors_in_use(document), selection)
    document = _move_axis_settings(document.replace_table(table), previous)
    if selection.y != previous.y:
        document = document.replace_settings(sample_weight=None)  # it was in the previous y's unit
    for axis, role in ERROR_ROLES.items():
        column, old_errors = selection.get_axis(axis), previous.get_column(role)
        keeps_errors = _is_unlinked(table, old_errors) and old_errors != column
        if column != previous.get_axis(axis) and not keeps_errors:
            errors = table.find_error_column(column)
            document = _assign_error_column(document, role, None if errors in selection.axes else errors)
    return (yield from load_used_columns((yield from _load_selection(document, previous))))


def set_row_filter(document: Document, row_filter: RowFilter | None) -> Task[Document]:
    table = _link_errors_in_use(document)
    if row_filter != table.row_filter:
        table = yield from regroup_rows((yield from apply_row_filter(table, row_filter)))
    return document.replace_table(table)


def _require_equal_xs(table: Table, ys: Sequence[int]) -> Task[None]:
    """Raise unless the runs that the columns `ys` belong to all have the same x values."""
    xs = list(dict.fromkeys(find_series_x(table, y) for y in ys))
    blocks = (yield from load_columns(table, xs)).blocks if len(xs) > 1 else ()
    for index, block in enumerate(blocks):
        arrays = (block.get_column(x).reduce() for x in xs)
        if len({(values.mantissas, values.exponent) for values in arrays}) > 1:
            raise LeastlineError(
                "These runs have different xs, so they can be series, but not repeats of one y."
            )
        yield index / len(blocks)


def set_y_columns(document: Document, column_lists: Sequence[Sequence[int]]) -> Task[Document]:
    """Create a series from each `[x, y, *replicates]` in `column_lists`."""
    for _, *ys in column_lists:
        yield from _require_equal_xs(document.table, ys)
    table = yield from define_column_series(_link_errors_in_use(document), column_lists)
    return (
        yield from load_used_columns(
            _move_axis_settings(document.replace_table(table), document.table.selection)
        )
    )


def move_axes_off_column(document: Document, column: int) -> Task[Document]:
    """Replace `column`, which filters or groups the rows, on its axis with an unused column, if any."""
    table, selection = document.table, document.table.selection
    kept = selection.y if column == selection.x else selection.x
    unused = [
        i for i in list_quantity_columns(table) if i not in (column, kept) and table.columns[i].kind != "date"
    ]
    if column not in (selection.x, *selection.ys) or not unused:
        return document
    x, y = sorted((kept, unused[0])) if column == selection.x else (kept, unused[0])
    return (yield from set_selection(document, selection._replace(x=x, y=y)))


def set_grouping_column(document: Document, column: int) -> Task[Document]:
    """Create a series for each value of `column`."""
    document = yield from move_axes_off_column(document.replace_table(reset_series(document.table)), column)
    table = document.table
    if column in (table.selection.x, *table.selection.ys):
        raise LeastlineError(
            f"Beside {quote_text(table.columns[column].name)}, there are no two columns to fit."
        )
    return document.replace_table((yield from group_by_column(table, column)))


def swap_axes(document: Document) -> Task[Document]:
    selection = document.table.selection
    return set_selection(document, selection._replace(x=selection.y, y=selection.x))


def assign_role(document: Document, role: str, index: int | None) -> Task[Document]:
    """Select column `index` for `role`. The other axis's column swaps the axes, unless dates become y."""
    table, changes = document.table, {role: index}
    if index is not None and role in ERROR_ROLES:
        other_axis, previous = "y" if role == "x" else "x", table.selection.get_axis(role)
        if table.selection.get_axis(other_axis) == index:
            candidates = [previous, *(i for i, column in enumerate(table.columns) if column.kind == "number")]
            usable = (
                i for i in candidates if i != index and (role == "y" or table.columns[i].kind != "date")
            )
            changes[other_axis] = next(usable, previous)
        elif role == "y":
            changes["x"] = find_series_x(table, index)
        if role == "y" and index == previous:  # selecting the current y again drops any other y columns
            document = document.replace_table(keep_single_y(table))
    return set_selection(document, document.table.selection.assign_roles(changes))


def add_error_column(document: Document, role: str) -> Document:
    """Append an empty column for the user to type errors into, and select it for `role`."""
    table, axis = document.table, role.removesuffix("_error")
    name = "Weight" if document.get_setting(ERROR_KIND_SETTINGS[role]) == "column" else "σ"
    table = table._replace(columns=(*table.columns, Column(f"{name} of {axis}")))
    return _assign_error_column(document.replace_table(table), role, len(table.columns) - 1)


def _ensure_error_columns(document: Document, roles: Collection[str]) -> Task[Document]:
    """Select the linked errors for each of `roles` that has none. Add a column if none is left to choose."""
    previous = document.table.selection
    for axis, role in ERROR_ROLES.items():
        if role not in roles or document.has_errors(role):
            continue
        table, selection = document.table, document.table.selection
        used = (*selection.axes, selection.x_error, selection.y_error)
        unused = [i for i, column in enumerate(table.columns) if column.kind == "number" and i not in used]
        if (linked := table.find_error_column(selection.get_axis(axis))) in unused:
            document = _assign_error_column(document, role, linked)
        elif not any(_is_unlinked(table, index) for index in unused):
            document = add_error_column(document, role)
    return (
        document if document.table.selection == previous else (yield from _load_selection(document, previous))
    )


def set_model(document: Document, name: str) -> Task[Document]:
    if name != document.fit_settings.model:  # a parameter of the same name has another meaning there
        document = document.without_constraints.replace_settings(model=name)
    return _ensure_error_columns(document, dict(document.model.error_columns))


def _restore_y_uncertainties(document: Document) -> Task[Document]:
    """Select y's linked or uniform uncertainties again, after a column of weights has displaced them."""
    table = document.table
    linked = table.find_error_column(table.selection.y)
    if not document.fit_settings.y_uncertainty and (linked is None or table.columns[linked].is_weight):
        return document
    table = yield from select_columns(table, table.selection._replace(y_error=linked))
    return document.replace_table(table).replace_settings(y_errors="sigma")


def set_error_bars(
    document: Document, axis: str, column: int | None = None, uniform: str = ""
) -> Task[Document]:
    """Take the error bars of `axis` from `column` or from a `uniform` size. With neither, remove them."""
    role, weighting = ERROR_ROLES[axis], document.fit_settings.weighting
    document = document.replace_settings(
        **{f"{axis}_uncertainty": uniform, ERROR_KIND_SETTINGS[role]: "sigma"}
    )
    keeps_weighting = weighting == "sigma" and (column is not None or uniform)
    if axis == "y" and weighting in ERROR_KINDS and not keeps_weighting:
        document = document.replace_settings(weighting="none", sample_weight=None)
    table = document.table
    return document.replace_table(
        (yield from select_columns(table, table.selection.assign_roles({role: column})))
    )


def set_weighting(document: Document, weighting: str) -> Task[Document]:
    had_weight_column = document.fit_settings.weighting == "column"
    document = document.replace_settings(weighting=weighting, sample_weight=None)
    if had_weight_column and weighting != "column":
        document = yield from _restore_y_uncertainties(document)
    if weighting not in ERROR_KINDS:
        return document
    document = yield from _ensure_error_columns(set_error_kind(document, "y_error", weighting), ["y_error"])
    return set_error_kind(document, "y_error", weighting)  # a linked column may have set the other kind


def copy_selection(old: Table, new: Table, column_map: Mapping[int, int]) -> Task[Table]:
    """Copy the column names, error links, roles and filter of `old` to `new`, through `column_map`."""
    for index in old.renamed & column_map.keys():
        new = rename_column(new, column_map[index], old.columns[index].name)
    numeric_map = {
        old_index: index for old_index, index in column_map.items() if new.columns[index].is_numeric
    }
    for old_index, new_index in numeric_map.items():
        column = old.columns[old_index]
        if column.uncertainty_of in numeric_map:
            new = _link_error_column(new, new_index, numeric_map[column.uncertainty_of], column.is_weight)
    selection = new.selection
    has_same_axes = numeric_map.keys() >= set(old.selection.axes) and not have_default_axes_changed(old, new)
    if has_same_axes and new.columns[numeric_map[old.selection.y]].kind != "date":
        selection = remap_selection(old.selection._replace(replicates=()), numeric_map)
    new = yield from select_columns(new, selection)
    if old.row_filter and old.row_filter.column in column_map:
        row_filter = old.row_filter._replace(column=column_map[old.row_filter.column])
        if row_filter.value in new.columns[row_filter.column].groups:
            new = yield from apply_row_filter(new, row_filter)
    return new
